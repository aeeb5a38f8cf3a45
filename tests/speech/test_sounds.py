"""Effects, and other ways to say things."""

from itertools import pairwise
from types import SimpleNamespace
from typing import get_args

import numpy as np
import pytest

from sharkboard.game.events import (
    Doubt,
    Eaten,
    Lasted,
    Moved,
    Paused,
    Record,
    Roll,
    Standing,
    Winner,
    Withdrawn,
)
from sharkboard.game.fate.shoal import Fish
from sharkboard.game.phase import Phase
from sharkboard.protocol.audio import SAMPLE_RATE
from sharkboard.protocol.languages import language_codes
from sharkboard.speech.announcer import Announcer
from sharkboard.speech.effects import Effect, effect_clip
from sharkboard.speech.language import load_language
from sharkboard.speech.phrasebook import Phrasebook
from sharkboard.speech.suspense import gaps_ahead
from sharkboard.speech.voice import Voice
from sharkvision.sighting import Shark, Sighting, Track

TICK = 0.02


class Room:
    """An announcer, and a speaker that notes when each effect begins and ends."""

    def __init__(self, code="en", sounds=True, recorded=()):
        language = load_language(code)
        own = {words: np.ones(SAMPLE_RATE, np.int16) for words in recorded}
        self.announcer = Announcer(Phrasebook(language, sounds=sounds), Voice(language, own), self)
        self.now, self.effects, self.said = 0.0, [], []

    def play(self, samples):
        pass

    def play_effect(self, samples):
        name = next((effect for effect in get_args(Effect) if effect_clip(effect) is samples), "end")
        self.effects.append((self.now, name))

    def run(self, seconds, *events, phase=Phase.PLAYING, **gaps):
        """The effects that began or were ended meanwhile."""
        before = len(self.effects)
        for _ in range(round(seconds / TICK)):
            if said := self.announcer.step(self.now, events, phase, gaps):
                self.said.append(said)
            self.now, events = self.now + TICK, ()
        return [name for _, name in self.effects[before:]]


def roll(*colours):
    return Roll(0, colours, colours, "pi")


def test_the_gap_is_to_living_fish_in_the_sharks_way_also_across_the_start_line():
    fish = (Fish("red", 1.5), Fish("blue", 23.2), Fish("green", 0.5, missing=True), Fish("yellow", 20.5))
    scene = SimpleNamespace(track=Track(24, {}), last=Sighting(0, Shark(23.0, 0.4, 3)), placed=fish)
    assert gaps_ahead(scene, ("red", "green", "yellow")) == {"red": 2.5}
    scene.last = Sighting(0)
    assert gaps_ahead(scene, ("red",)) == {}


def test_the_pulse_quickens_as_the_shark_nears_the_nearest_fish():
    beats = [Room().run(10, red=gap, blue=8).count("pulse") for gap in (3.5, 2.9, 1.5, 0.5, 0)]
    assert beats[0] == 0
    assert all(quick > 1.3 * slow for slow, quick in pairwise(beats))


@pytest.mark.parametrize(
    ("least", "after", "shoved", "cheers"),
    [(0.3, 1.3, False, 1), (1.2, 2.2, False, 0), (0.3, 1.3, True, 0), (-0.6, 0.4, False, 0)],
)
def test_only_a_fish_that_gets_clear_of_the_mouth_is_cheered(least, after, shoved, cheers):
    room = Room()
    room.run(1, red=least)
    assert room.run(2, Moved(0, "red", 1, shoved), red=after).count("cheer") == cheers
    assert "cheer" not in room.run(2, red=after)


def test_a_call_ends_an_effect_at_once_and_none_begins_under_it():
    room = Room()
    room.run(1, red=0.3)
    assert room.run(0.2, Moved(0, "red", 1), red=1.3) == ["cheer"]
    thrown = room.now
    assert room.run(0.8, roll("red", "blue"), red=0.1) == ["end"]
    assert room.said[-1].t == room.effects[-1][0] == thrown


@pytest.mark.parametrize(
    ("halt", "phase"), [(Paused(0, "asked"), Phase.PAUSED), (Doubt(0, "blue"), Phase.DOUBT)]
)
def test_all_effects_fall_silent_in_a_pause_or_a_doubt(halt, phase):
    room = Room()
    room.run(1, red=0.3, blue=0.3)
    assert room.run(0.1, Eaten(0, "green", 0), Moved(0, "red", 1), red=1.3, blue=0.3)[-1] == "chomp"
    assert room.run(TICK, halt, phase=phase, blue=0.3) == ["end"]
    assert room.run(1, Eaten(0, "yellow", 0, "people"), phase=phase, blue=0.3) == []
    assert room.run(8, phase=phase, blue=0.3) == []


def test_the_fanfare_follows_the_winners_name_and_a_withdrawn_verdict_ends_it():
    room = Room()
    assert room.run(1, Winner(0, "red"), phase=Phase.OVER) == []
    assert room.run(1, phase=Phase.OVER) == ["fanfare"]
    assert room.announcer.free(room.now)
    assert room.announcer.speaking(room.now)
    assert room.run(TICK, phase=Phase.PAUSED) == ["end"]
    assert room.run(TICK, Winner(0, "red"), phase=Phase.OVER) == []
    assert room.run(8, Withdrawn(0), phase=Phase.OVER) == []


@pytest.mark.parametrize("code", language_codes())
def test_bites_are_told_in_several_ways_with_a_chomp_and_the_next_call_is_no_later(code):
    on, off = Room(code), Room(code, sounds=False)
    for room in (on, off):
        for fish in ("red", "red", "red", "blue"):
            room.run(4, Eaten(0, fish, 0), roll("green", "green"))
    assert [said.t for said in on.said] == [said.t for said in off.said]
    assert [name for _, name in on.effects] == ["chomp"] * 4
    assert len({said.words for said in on.said[:6:2]}) == 3
    assert (off.effects, len({said.words for said in off.said[:6:2]})) == ([], 1)


@pytest.mark.parametrize("code", ["en", "da"])
@pytest.mark.parametrize(
    ("result", "kept"),
    [(Lasted(0, ("red",), 42), " 42 "), (Record(0, 42, True), "!"), (Standing(0, {"red": 2}, 2, "red"), "!")],
)
def test_the_end_of_a_match_or_of_survival_is_told_in_other_words_the_next_time(code, result, kept):
    room = Room(code)
    for _ in range(2):
        room.run(10, result)
    first, second = (said.words for said in room.said)
    assert first != second
    assert kept in second


def test_a_recorded_phrase_never_gives_way_to_a_synthetic_one_and_its_chomp_comes_after():
    room = Room(recorded=["The red fish is eaten!"])
    assert [room.run(3, Eaten(0, "red", 0)) for _ in range(3)] == [["chomp"]] * 3
    assert {said.words for said in room.said} == {"The red fish is eaten!"}
    assert room.effects[0][0] > 1


@pytest.mark.parametrize("effect", get_args(Effect))
def test_an_effect_has_no_click_and_is_not_much_louder_than_words(effect):
    wave = effect_clip(effect) / 32768
    assert wave[0] == wave[-1] == 0
    assert 0.05 < wave.std() < 0.17
