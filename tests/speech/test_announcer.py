import numpy as np
import pytest

from sharkboard.game import events as ev
from sharkboard.game.events import Doubt, Eaten, Paused, Reminder, Roll, Stopped, Turn, Winner
from sharkboard.protocol.audio import SAMPLE_RATE
from sharkboard.speech.announcer import Announcer
from sharkboard.speech.language import load_language
from sharkboard.speech.phrasebook import Phrasebook


class SecondLongVoice:
    def clip(self, words):
        return np.ones(SAMPLE_RATE, np.int16)


class Tape:
    def __init__(self):
        self.clips, self.cuts = [], 0

    def play(self, samples):
        self.clips.append(samples)

    def stop_speaking(self):
        self.cuts += 1


def roll(t, *colours, by="people"):
    return Roll(t, colours, colours, by)


def heard(*events, language="en", tape=None, voice=SecondLongVoice, **phrasebook):
    announcer = Announcer(Phrasebook(load_language(language), **phrasebook), voice(), tape)
    ticks = (tenth / 10 for tenth in range(200))
    said = (announcer.step(now, [event for event in events if event.t == now]) for now in ticks)
    return [line.words for line in said if line]


@pytest.mark.parametrize(("language", "words"), [("en", "red, red"), ("da", "rød, rød")])
def test_a_double_is_said_twice(language, words):
    tape = Tape()
    assert heard(roll(0, "red", "red"), language=language, tape=tape) == [words]
    assert np.count_nonzero(tape.clips[0]) == 2 * SAMPLE_RATE


def test_an_eaten_fish_goes_first_and_cuts_nothing_off():
    tape = Tape()
    spoken = heard(
        roll(0, "red", "blue"), roll(0.1, "green", "green", by="pi"), Eaten(0.2, "red", 0), tape=tape
    )
    assert spoken == ["red, blue", "The red fish is eaten!", "green, green"]
    assert tape.cuts == 0


def test_a_stale_call_of_real_dice_is_dropped_and_a_newer_one_replaces_it():
    assert heard(roll(0, "red", "red"), roll(0.1, "blue", "blue")) == ["red, red"]
    spoken = heard(roll(0, "red", "red"), roll(1.5, "blue", "blue"), roll(2, "green", "green"))
    assert spoken == ["red, red", "green, green"]


@pytest.mark.parametrize("halt", [Paused(2, "asked"), Doubt(2, "red"), Winner(2, "red")])
def test_no_dice_are_called_once_play_has_halted(halt):
    spoken = heard(roll(0, "red", "red"), roll(1.9, "blue", "blue", by="pi"), Turn(1.9, "red"), halt)
    assert len(spoken) == 2
    assert "blue, blue" not in spoken


def test_only_stop_cuts_a_word_off():
    tape = Tape()
    assert heard(roll(0, "red", "red"), Eaten(0.1, "red", 0), Stopped(0.2), tape=tape) == [
        "red, red",
        "Stop.",
    ]
    assert tape.cuts == 1


def test_reminders_are_spoken_only_if_the_family_turns_them_on():
    wrong = Reminder(0, "not_called", "blue")
    assert heard(wrong) == []
    assert heard(wrong, reminders=True) == ["Blue fish, wait for your colour."]


def test_with_no_motor_the_players_are_asked_to_switch_off():
    assert heard(Winner(0, "green"), language="da", motor=False) == ["Grøn fisk vinder! Sluk for hajen."]


def test_after_an_overruled_call_the_players_are_told_to_put_the_fish_back():
    assert "out of the mouth" in heard(Paused(0, "overruled"))[0]
    assert heard(Paused(0, "asked")) == ["Pause."]


def test_with_no_voice_the_words_still_come():
    assert heard(Eaten(0, "red", 0), Winner(0, "blue"), voice=lambda: None) == [
        "The red fish is eaten!",
        "The blue fish wins!",
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (Doubt(0.1, "red"), ev.Spared(0.2, "red", "people")),
        (Eaten(0.1, "red", 0), ev.Spared(0.2, "red", "people")),
        (ev.Spared(0.1, "red", "people"), Eaten(0.2, "red", 0)),
        (Winner(0.1, "red"), ev.Withdrawn(0.2)),
        (ev.Standing(0.1, {"red": 1}, 2, None), ev.Started(0.2, ("red",))),
        (ev.Withdrawn(0.1), Winner(0.1, "red")),
        (Paused(0.1, "asked"), ev.Resumed(0.2)),
        (Paused(0.1, "asked"), ev.Notice(0.2, "switch_on", "")),
        (Eaten(0.1, "red", 0), ev.Started(0.2, ("red",))),
        (ev.HeadStarts(0.1, {"red": 3}, False), ev.Started(0.2, ("red",))),
        (ev.Countdown(0.1, 3), Paused(0.2, "asked")),
        (ev.Notice(0.1, "switch_on", ""), ev.Started(0.2, ("red",))),
        (ev.Notice(0.1, "switch_on", ""), Doubt(0.2, "red")),
        (ev.Notice(0.1, "battery_flat", ""), ev.Notice(0.2, "battery_flat", "")),
    ],
    ids=lambda event: event.name,
)
def test_a_line_that_is_overtaken_while_it_waits_is_not_said(old, new):
    assert heard(roll(0, "red", "red"), old, new) == ["red, red", *heard(new)]


def test_a_shark_that_is_switched_on_in_a_long_line_gets_its_first_call_at_once():
    tape, ahead = Tape(), ev.HeadStarts(0, {"red": 9, "blue": 7, "green": 7}, False)
    assert heard(ahead, ev.Started(1, ("red",)), roll(1, "red", "blue"), tape=tape)[1:] == ["red, blue"]
    assert tape.cuts == 1


def test_a_game_that_is_ended_by_the_next_asks_nobody_to_switch_off():
    start = ev.Started(0, ("red",))
    assert heard(ev.Stopped(0), start, motor=False) == heard(start, motor=False)


def test_a_call_overtakes_none_about_another_fish_and_a_countdown_no_warning():
    assert len(heard(roll(0, "red", "red"), Eaten(0.1, "red", 0), Doubt(0.2, "blue"))) == 3
    spoken = heard(roll(0, "red", "red"), ev.Notice(0.1, "battery_low", ""), ev.Countdown(0.2, 3))
    assert spoken[1:] == ["Three", "The batteries are getting tired."]


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "Switch the shark off. If the fish is eaten, press the button."),
        ("da", "Sluk for hajen. Tryk på knappen, hvis fisken er spist."),
    ],
)
def test_the_press_that_a_doubt_asks_for_is_about_the_fish_and_not_the_switch(language, words):
    assert heard(Doubt(0, "red"), language=language, motor=False, button=True)[0].endswith(words)


def test_a_pause_asks_for_the_switch_again_once_people_have_been_told_to_switch_on():
    events = (Doubt(0, "red"), ev.Notice(5, "switch_on", ""), Paused(6, "asked"))
    assert "Switch the shark off." in heard(*events, motor=False)[-1]


def test_a_doubt_that_pauses_the_game_asks_for_the_switch_once():
    events = (Doubt(0, "red"), Paused(0, "doubt"), ev.Resumed(9), Paused(10, "asked"))
    assert ["Switch the shark off." in words for words in heard(*events, motor=False)] == [True, False, True]
