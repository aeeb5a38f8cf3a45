from dataclasses import replace
from typing import get_args, get_type_hints

import numpy as np
import pytest

from sharkboard.game.events import Reminder, Started
from sharkboard.power.alerts import Alert
from sharkboard.power.interlock import BOARD_LOST, CAMERA_LOST
from sharkboard.protocol.audio import SAMPLE_RATE
from sharkboard.protocol.languages import colour_named, language_codes
from sharkboard.speech.language import load_language
from sharkboard.speech.phrasebook import Phrasebook
from sharkboard.speech.voice import Voice
from sharkvision.colours import COLOURS


@pytest.mark.parametrize("code", language_codes())
def test_a_language_has_every_colour_and_phrase(code):
    language, english = load_language(code), load_language("en")
    assert tuple(language.colours) == COLOURS
    assert set(language.phrases) >= {
        *Alert,
        BOARD_LOST.kind,
        CAMERA_LOST.kind,
        *get_args(get_type_hints(Reminder)["kind"]),
    }
    assert {key: "{fish}" in words for key, words in language.phrases.items()} == {
        key: "{fish}" in words for key, words in english.phrases.items()
    }


@pytest.mark.parametrize("code", language_codes())
@pytest.mark.slow
def test_every_phrase_makes_sound_of_even_loudness_and_colours_are_quick(code):
    language = load_language(code)
    clips = {words: Voice(language).clip(words) / 32768 for words in language.everything(COLOURS).values()}
    decibels = [10 * np.log10(np.mean(clip**2)) for clip in clips.values()]
    assert max(decibels) - min(decibels) < 4
    assert all(np.abs(clip).max() < 0.96 for clip in clips.values())
    assert all(0.15 < len(clips[word]) / SAMPLE_RATE < 0.8 for word in language.colours.values())


def test_each_language_has_a_voice_of_its_own():
    danish, english = (Voice(load_language(code)).clip("orange") for code in ("da", "en"))
    assert abs(len(danish) - len(english)) > 100


@pytest.mark.parametrize("typed", ["blue", " BLUE ", "Blå", "blaa", "bla\u030a"])
def test_a_colour_may_be_typed_in_any_language(typed):
    assert colour_named(typed) == "blue"


def test_a_phrase_under_an_events_name_is_spoken_also_for_several_fish():
    language = replace(load_language("en"), phrases={"start": "Off we go."})
    assert Phrasebook(language).line(Started(0, ("red", "blue"))).parts == ("Off we go.",)
