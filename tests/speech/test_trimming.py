"""The word is found in a recording, whatever else is louder."""

import numpy as np
import pytest

from sharkboard.protocol.audio import SAMPLE_RATE
from sharkboard.protocol.errors import SharkboardError
from sharkboard.speech.language import load_language
from sharkboard.speech.trimming import trim_to_speech
from sharkboard.speech.voice import Voice

TIME = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
HISS = np.random.default_rng(0).normal(0, 0.3, len(TIME))
NOISES = {
    "thump": np.sin(2 * np.pi * 70 * TIME) * np.exp(-TIME / 0.15),
    "knock": np.sin(2 * np.pi * 320 * TIME) * np.exp(-TIME / 0.08),
    "clap": HISS * np.exp(-TIME / 0.05),
    "rustle": HISS,
}


def room_with(*sounds):
    """Each sound is given with the second at which it begins."""
    room = np.random.default_rng(1).normal(0, 30, 3 * SAMPLE_RATE)
    for seconds, sound in sounds:
        room[round(seconds * SAMPLE_RATE) :][: len(sound)] += sound
    return room.clip(-32767, 32767).astype(np.int16)


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("noise_at", [0.2, 2.3])
@pytest.mark.parametrize(("language", "text"), [("da", "rød"), ("da", "tre"), ("en", "pink")])
def test_a_noise_ten_times_as_loud_is_cut_away(language, text, noise, noise_at):
    word = Voice(load_language(language)).clip(text).astype(float)
    word *= 3000 / np.abs(word).max()
    kept = trim_to_speech(room_with((1.2, word), (noise_at, 30000 * NOISES[noise]))).astype(float)
    assert np.sum(kept**2) == pytest.approx(np.sum(word**2), rel=0.05)
    assert len(kept) < len(word) + SAMPLE_RATE / 4


@pytest.mark.parametrize("noise", NOISES)
def test_a_noise_alone_is_refused(noise):
    with pytest.raises(SharkboardError, match=r"No word|silent"):
        trim_to_speech(room_with((1, 30000 * NOISES[noise])))
