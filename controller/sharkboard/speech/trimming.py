"""Finds the spoken words in a phone's recording, which may also hold a tap, a thump or a rustle.

Loudness cannot tell them apart, since a thump on the table is often louder than a child. So the recording is
split into bursts of sound, and each is judged by its shape. A voice has a pitch, and swells. Noise has no
pitch, and a knock that rings only dies away from its first instant.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from sharkboard.game.commands import RefusedError
from sharkboard.protocol.audio import SAMPLE_RATE, Samples

Floats = NDArray[np.float64]
STEP = SAMPLE_RATE // 50  # samples; the lengths below count these steps of 20 ms
SILENT = 0.005  # of full scale
RUMBLE_HERTZ = 200
PITCH_HERTZ = (70, 600)
MIN_PERIODICITY, MIN_PITCHED_STEPS = 0.4, 3
AUDIBLE = 1 / 10  # of the loudest step of the voice
MAX_GAP_STEPS = 8  # before a consonant that stands apart, as the k of "pink"
MARGIN_STEPS = 3


def trim_to_speech(clip: Samples) -> Samples:
    """The part of the clip that holds the voice. Raises RefusedError if there is none."""
    level, periodicity = _measure(np.pad(clip / 32768, (STEP, 5 * STEP)))
    if sliding_window_view(level, 4).min(axis=1).max() < SILENT:
        raise RefusedError("sound_silent", "The recording is silent. Record it again, closer to the phone.")
    bursts = _bursts(level)
    voices = [burst for burst in bursts if _has_pitch(periodicity[burst]) and not _is_knock(level[burst])]
    if not voices:
        raise RefusedError("sound_no_word", "No word could be heard, only noise. Say it again, closer.")
    loudest = max(level[burst].max() for burst in voices)
    spoken = np.concatenate([burst[level[burst] >= AUDIBLE * loudest] for burst in voices])
    # Beside the voice lie its consonants, which are weaker, and short syllables, which look like knocks.
    beside = [
        burst
        for burst in bursts
        if spoken[0] - MAX_GAP_STEPS <= burst[-1] and burst[0] <= spoken[-1] + MAX_GAP_STEPS
        if level[burst].max() <= loudest or _has_pitch(periodicity[burst])
    ]
    kept = np.concatenate([burst[level[burst] >= AUDIBLE * loudest] for burst in beside])
    return clip[max(kept[0] - MARGIN_STEPS, 0) * STEP : (kept[-1] + 1 + MARGIN_STEPS) * STEP]


def _measure(sound: Floats) -> tuple[Floats, Floats]:
    """For each step, without rumble: the level, and how nearly the sound repeats at some pitch, up to 1."""
    size = 2 * STEP
    taper = np.hanning(size)
    power = np.abs(np.fft.rfft(sliding_window_view(sound, size)[::STEP] * taper, 2 * size)) ** 2
    power[:, np.fft.rfftfreq(2 * size, 1 / SAMPLE_RATE) < RUMBLE_HERTZ] = 0
    # Dividing by the taper's own autocorrelation undoes its fading of the longer lags.
    lags = SAMPLE_RATE // PITCH_HERTZ[0]
    likeness = np.fft.irfft(power)[:, :lags] / np.correlate(taper, taper, "full")[size - 1 :][:lags]
    energy = np.maximum(likeness[:, 0], 1e-12)
    return np.sqrt(energy), likeness[:, SAMPLE_RATE // PITCH_HERTZ[1] :].max(axis=1) / energy


def _bursts(level: Floats) -> list[NDArray[np.intp]]:
    """The steps of each stretch that stands out from the room."""
    room = np.percentile(level[level > SILENT / 100], 10)
    loud = np.flatnonzero(level > np.clip(3 * room, SILENT / 2, 4 * SILENT))
    return np.split(loud, np.flatnonzero(np.diff(loud) > 1) + 1) if loud.size else []


def _has_pitch(periodicity: Floats) -> bool:
    return bool(np.count_nonzero(periodicity >= MIN_PERIODICITY) >= MIN_PITCHED_STEPS)


def _is_knock(level: Floats) -> bool:
    peak = level.argmax()
    sudden = np.count_nonzero(level[:peak] > AUDIBLE * level[peak]) <= 1
    tail = level[peak + 1 :][level[peak + 1 :] > AUDIBLE * level[peak]]
    dies_away = np.all(tail[1:] < 0.95 * tail[:-1])
    return bool(sudden and dies_away)
