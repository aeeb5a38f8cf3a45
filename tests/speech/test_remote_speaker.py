"""A phone as the speaker, on the simulated table's clock."""

import json
from base64 import b64decode
from contextlib import contextmanager
from random import Random

import numpy as np
import pytest

from sharkboard.game.events import Countdown, Paused, Roll
from sharkboard.protocol.audio import SAMPLE_RATE, Output, SpeakerState
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.problems import Problem
from sharkboard.speech import remote
from sharkboard.speech.phrasebook import Line
from tests.daemon.night import night
from tools.games.playing import of_kind

PHONE = 7


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(remote, "HOLD_SECONDS", 0)


class Phone:
    """Asks at every step, and takes each cue whole."""

    def __init__(self, table, seat="mine", delay=0.0, loss=0.0):
        self.table, self.seat, self.delay, self.loss = table, seat, delay, loss
        self.online, self.stuck_at = True, None
        self.heard, self.sounds, self.playing, self._after, self._random = [], [], None, None, Random(0)
        table.loop.announcer.remote.clock = lambda: table.loop.now
        table.call(lambda: table.api.answer("use_speaker", {"seat": seat}, table.api.now(), PHONE))
        table.loop.after_step.append(self._step)

    def _step(self):
        api, now = self.table.api, self.table.loop.now
        if not self.online:
            return
        if self.playing and now >= self.playing[0] and self.playing[1]["words"] != self.stuck_at:
            cue, self.playing = self.playing[1], None
            self.heard.append(cue["words"])
            api.ask("speaker_played", seat=self.seat, cue=cue["id"])
        cues = api.ask("speaker_cues", seat=self.seat, after=self._after)["cues"]
        for cue in cues if self._random.random() >= self.loss else ():
            self._after, sound = cue["id"], b64decode(cue["sound"])
            if cue["kind"] == "hush":
                self.playing = None
            elif cue["kind"] == "words":
                assert self.playing is None, "words came over words"
                self.sounds.append(sound)
                self.playing = now + self.delay + len(sound) / 2 / SAMPLE_RATE, cue


class SlowPhone:
    """Takes pieces as the page does, at the share of 1.5 Mbit/s that the camera and a picture leave."""

    BITS_A_SECOND = 350_000

    def __init__(self, table):
        self.table, self.heard, self.began, self.sound = table, [], {}, []
        self._cues, self._come_at, self._ends_at, self._last = [], 0.0, 0.0, None
        self._asked = {"after": None, "received": 0}
        table.loop.announcer.remote.clock = lambda: table.loop.now
        table.ask("use_speaker", seat="mine")
        table.loop.after_step.append(self._step)

    def _step(self):
        api, now = self.table.api, self.table.loop.now
        if self._last and now >= self._ends_at:
            self.heard.append(self._last["words"])
            api.ask("speaker_played", seat="mine", cue=self._last["id"])
            self._last = None
        if now >= self._come_at:
            for cue in self._cues:
                self._play(cue, now)
            self._cues = api.ask("speaker_cues", seat="mine", **self._asked)["cues"]
            self._come_at = now + 8 * len(json.dumps(self._cues)) / self.BITS_A_SECOND

    def _play(self, cue, now):
        roots = np.frombuffer(b64decode(cue["sound"]), np.int8) / 127
        if cue["id"] != self._asked["after"]:
            self.sound, self._ends_at, self.began[cue["words"]] = [], now, now
        self.sound += list(32768 * roots * abs(roots))
        self._asked = {"after": cue["id"], "received": len(self.sound)}
        self._ends_at = max(self._ends_at, now) + len(roots) / SAMPLE_RATE
        self._last = cue if cue["kind"] == "words" and not cue["more"] else None


class Card:
    state = SpeakerState(Output("usb", "USB", "usb"))

    def __init__(self):
        self.sounds = []

    def play(self, samples):
        self.sounds.append(samples.tobytes())

    def play_effect(self, samples):
        pass

    def choose(self, wanted, volume):
        pass


@contextmanager
def watched(**table):
    """Also gives the times at which the motor's pin was high."""
    with night(**table) as table:
        on = []
        table.loop.after_step.append(lambda: table.rig.electrics.pin_high and on.append(table.loop.now))
        yield table, on


@pytest.mark.slow
def test_a_phone_gets_the_very_sound_that_the_card_would_and_the_card_is_silent():
    with night(2) as table:
        table.loop.announcer.speaker = card = Card()
        table.play()
    with night(2) as table:
        table.loop.announcer.speaker = silent = Card()
        phone = Phone(table)
        table.play()
    assert len(card.sounds) > 20
    assert (phone.sounds, silent.sounds) == (card.sounds, [])


@pytest.mark.slow
def test_on_a_slow_network_that_loses_replies_each_line_comes_once_and_the_throws_wait():
    with watched() as (table, on):
        phone, early = Phone(table, delay=0.7, loss=0.3), []
        table.loop.listeners.append(lambda event: isinstance(event, Roll) and early.append(phone.playing))
        table.ask("play")
        table.until(lambda: on)
        assert phone.heard == ["Three", "Two", "One"]
        table.until(lambda: table.game.phase == "over")
        table.until_quiet()
        assert phone.heard == table.said
        assert len(early) > 5
        assert not any(early)
        assert not of_kind(table.events, Paused)


@pytest.mark.parametrize("card", [None, Card()])
@pytest.mark.parametrize("count", ["Three", "Two", "One"])
def test_the_motor_never_starts_on_a_count_that_was_not_played(count, card):
    with watched() as (table, on):
        table.loop.announcer.speaker = card
        Phone(table).stuck_at = count
        table.ask("play")
        table.wait(40)
        assert (on, table.status["pause_reason"]) == ([], "speaker_lost")


def test_the_countdown_does_not_run_out_of_patience_with_a_phone():
    with watched() as (table, on):
        Phone(table).stuck_at = "One"
        table.loop.announcer.remote.clock = lambda: 0.0  # So that it is never given up.
        table.ask("play")
        table.wait(40)
        assert (on, table.game.phase) == ([], "countdown")


@pytest.mark.parametrize("seat", ["other", None])
def test_a_change_of_speaker_does_not_let_the_last_count_pass_for_played(seat):
    with watched() as (table, on):
        phone = Phone(table)
        phone.stuck_at = "One"
        table.ask("play")
        table.until(lambda: len(of_kind(table.events, Countdown)) == 3)
        table.wait(1.5)
        phone.online = False
        assert table.ask("use_speaker", seat=seat)["phase"] == "paused"
        with pytest.raises(SharkboardError, match="Another speaker has been chosen"):
            table.api.ask("speaker_played", seat="mine", cue=phone.playing[1]["id"])
        table.wait(20)
        assert on == []


def test_only_the_words_own_cue_confirms_them():
    with watched() as (table, on):
        phone = Phone(table)
        phone.stuck_at = "One"
        table.ask("play")
        table.until(lambda: phone.playing)
        three = phone.playing[1]["id"]
        table.until(lambda: len(of_kind(table.events, Countdown)) == 3)
        table.api.ask("speaker_played", seat="mine", cue=three)
        table.wait(20)
        assert on == []


def test_a_flood_of_words_does_not_push_a_count_out():
    with night() as table:
        announcer, now = table.loop.announcer, table.loop.now
        for line in (announcer.phrasebook.line(Countdown(now, 1)), *(Line((str(n),)) for n in range(20))):
            announcer.say(now, line)
        table.until_quiet()
        assert table.said[0] == "One"


@pytest.mark.parametrize("settings", [{}, {"motor": {"kind": "none"}}])
def test_losing_the_only_speaker_pauses_until_it_is_back_and_a_person_resumes(settings):
    with watched(**settings) as (table, on):
        phone = Phone(table)
        table.ask("play")
        table.until(lambda: of_kind(table.events, Roll))
        phone.online = False
        table.until(lambda: table.game.phase == "paused", remote.LOST_SECONDS + 0.2)
        assert (table.status["pause_reason"], table.status["speaker"]) == ("speaker_lost", None)
        assert [problem["kind"] for problem in table.status["problems"]] == ["speaker_lost"]
        with pytest.raises(SharkboardError, match="does not answer"):
            table.ask("resume")
        on.clear()
        phone.online, phone.playing = True, None
        table.wait(5)
        assert (on, table.game.phase, table.status["problems"]) == ([], "paused", [])
        table.ask("resume")
        table.until(lambda: table.game.phase == "playing")


def in_play(table, card=None):
    table.loop.announcer.speaker = card
    phone = Phone(table)
    table.ask("play")
    table.until(lambda: of_kind(table.events, Roll))
    return phone


def test_a_sound_card_takes_over_from_a_lost_phone_and_hands_back_with_no_pause():
    with night() as table:
        phone = in_play(table, card := Card())
        phone.online = False
        table.until(lambda: card.sounds, 2 * remote.LOST_SECONDS)
        assert (table.status["speaker"]["socket"], table.problems) == ("usb", [])
        phone.online, phone.playing = True, None
        table.wait(1)
        assert (table.status["speaker"]["socket"], of_kind(table.events, Paused)) == ("phone", [])


def test_a_pis_own_socket_does_not_take_over_since_nothing_may_be_plugged_in():
    with night() as table:
        (card := Card()).state = SpeakerState(
            Output("jack", "Jack", "jack"), (), Problem("speaker_built_in", "")
        )
        in_play(table, card).online = False
        table.wait(2 * remote.LOST_SECONDS)
        assert (table.status["pause_reason"], table.problems[0]) == ("speaker_lost", "speaker_lost")


@pytest.mark.parametrize(("card", "phase"), [(Card(), "playing"), (None, "paused")])
def test_an_unpaired_phone_is_the_speaker_no_more(card, phase):
    with night() as table:
        in_play(table, card).online = False
        table.api.release_phone(PHONE + 1)
        table.wait(0.2)
        assert table.status["speaker"]["socket"] == "phone"
        table.api.release_phone(PHONE)
        table.wait(0.2)
        assert (table.status["speaker"] is None, table.game.phase, table.problems) == (not card, phase, [])


@pytest.mark.slow
def test_words_that_a_reload_cut_off_are_played_again_and_the_game_goes_on():
    with night() as table:
        phone = in_play(table)
        table.until(lambda: phone.playing)
        table.wait(0.2)
        phone.online, phone.playing, phone._after = False, None, None
        table.wait(2)
        phone.online = True
        table.until(lambda: table.game.phase != "playing")
        table.until_quiet()
        assert (phone.heard, of_kind(table.events, Paused)) == (table.said, [])


@pytest.mark.slow
def test_a_person_can_go_on_without_a_lost_speaker():
    with night() as table:
        Phone(table).online = False
        table.wait(5)
        with pytest.raises(SharkboardError, match="does not answer"):
            table.ask("play")
        table.ask("use_speaker")
        assert table.play()


def test_the_page_that_was_the_speaker_is_it_again_after_a_restart():
    with night() as table:
        table.api.ask("speaker_cues", seat="from before", after="an old cue")
        table.loop.step()
        assert table.status["speaker"]["socket"] == "phone"


def test_on_slow_wifi_a_doubt_keeps_the_phone_as_the_speaker():
    with night(motor={"kind": "none"}) as table:
        phone = SlowPhone(table)
        table.ask("play")
        table.until(lambda: of_kind(table.events, Roll))
        table.ask("doubt", fish="red")
        table.until(lambda: "Look from above" in "".join(phone.heard), 12)
        assert not of_kind(table.events, Paused)


def test_on_slow_wifi_the_longest_line_begins_soon_and_sounds_as_on_a_card():
    with night() as table:
        announcer = table.loop.announcer
        announcer.speaker = card = Card()
        announcer.say(table.loop.now, line := announcer.phrasebook.introduction("192.168.1.7:8080", "123456"))
        table.until_quiet()
        phone = SlowPhone(table)
        table.wait(0.2)
        announcer.say(asked := table.loop.now, line)
        table.until(lambda: phone.heard, 30)
        assert (phone.began[line.shown] - asked < 1.2, table.status["speaker"]["socket"]) == (True, "phone")
    (whole,) = (np.frombuffer(sound, np.int16) for sound in card.sounds)
    assert len(whole) > 10 * SAMPLE_RATE
    assert 20 * np.log10(np.std(whole) / np.std(whole - phone.sound)) > 35


def test_a_piece_that_is_lost_comes_again_and_stop_drops_the_rest():
    speaker = remote.RemoteSpeaker()
    speaker.choose("mine")
    speaker.play(np.arange(3 * remote.PIECE).astype(np.int16), "long")
    _hush, first = speaker.fetch("mine", None, 0, None)
    second, again = (speaker.fetch("mine", first["id"], remote.PIECE, None) for _ in range(2))
    assert second == again != [first]
    speaker.stop_speaking()
    assert [cue["kind"] for cue in speaker.fetch("mine", first["id"], 2 * remote.PIECE, None)] == ["hush"]
