"""The loop with the real motor and meter classes, on the simulated table's clock."""

from dataclasses import replace
from itertools import pairwise

import cv2
import pytest

from sharkboard.game.commands import Pause, RaiseDoubt, RefusedError, Resume, RunShark, Spare, Start, Stop
from sharkboard.game.events import Countdown, Eaten, Notice, Said, Started
from sharkboard.game.phase import Phase
from sharkboard.protocol.problems import Problem
from sharkboard.simulator.electrics import Fault
from sharkboard.simulator.playing import play_out
from tests.daemon.night import night
from tools.games.playing import of_kind, simulated, step_for, step_until


def start(loop):
    loop.submit(Start())
    step_until(loop, lambda: loop.rig.electrics.pin_high, 10)


def kinds(events):
    return [notice.kind for notice in of_kind(events, Notice)]


@pytest.mark.parametrize("command", [Stop(), Pause()])
def test_stop_and_pause_drop_the_pin_without_waiting_for_a_step(command):
    with simulated() as (loop, _):
        start(loop)
        loop.submit(command)
        assert not loop.rig.electrics.pin_high
        step_for(loop, 10)
        assert not loop.rig.electrics.pin_high


def test_a_stop_whose_caller_gave_up_still_ends_the_game():
    with simulated() as (loop, _):
        start(loop)
        loop.submit(Stop()).cancel()
        loop.step()
        assert loop.game.phase is Phase.IDLE


def test_a_start_that_is_overtaken_by_stop_or_given_up_never_happens():
    with simulated() as (loop, events):
        overtaken = loop.submit(Start())
        loop.step()
        loop.submit(Stop())
        step_for(loop, 6)
        loop.submit(Start()).cancel()
        step_for(loop, 6)
        assert overtaken.exception().kind == "stopped"
        assert of_kind(events, Countdown) == []


@pytest.mark.slow
def test_game_follows_game():
    with simulated() as (loop, events):
        for fish in (("red", "blue"), ("yellow", "green", "blue")):
            play_out(loop, Start(fish))
            assert loop.game.chase.round.verdict.fish == loop.rig.table.verdict().winner
        assert [len(started.fish) for started in of_kind(events, Started)] == [2, 3]
        assert [event.t for event in events] == sorted(event.t for event in events)


def test_flat_cells_refuse_the_start_aloud():
    with simulated() as (loop, events):
        loop.rig.electrics.fault = Fault.FLAT_PACK
        step_for(loop, 20)
        events.clear()
        with pytest.raises(RefusedError, match="cells are spent"):
            play_out(loop, Start())
        assert "batteries are flat" in of_kind(events, Said)[-1].words


def test_a_stall_pauses_until_a_person_resumes():
    with simulated() as (loop, events):
        start(loop)
        step_for(loop, 2)
        loop.rig.electrics.fault = Fault.STALL
        step_for(loop, 2)
        loop.rig.electrics.fault = None
        step_for(loop, 20)
        assert (loop.game.pause_reason, kinds(events)) == ("stall", ["stall"])
        assert not loop.rig.electrics.pin_high
        loop.submit(Resume())
        step_until(loop, lambda: loop.rig.electrics.pin_high, 5)


def test_b5_an_erratic_shark_is_switched_off_and_on_once():
    with simulated() as (loop, events):
        start(loop)
        loop.rig.electrics.fault = Fault.ERRATIC
        step_until(loop, lambda: loop.game.phase is Phase.PAUSED, 60)
        assert kinds(events) == ["erratic", "erratic_again"]
        assert [count.left for count in of_kind(events, Countdown)] == [3, 2, 1] * 2


def test_the_off_and_on_buys_no_more_motor_time():
    with simulated(motor={"kind": "gpio", "longest_run_seconds": 20}) as (loop, events):
        start(loop)
        electrics, ran = loop.rig.electrics, []
        loop.after_step.append(lambda: ran.append((loop.now, electrics.pin_high)))
        electrics.fault = Fault.ERRATIC
        step_until(loop, lambda: kinds(events) == ["erratic"], 20)
        electrics.fault = None
        step_until(loop, lambda: loop.game.pause_reason == "overtime", 60)
        seconds = sum(t - before for (before, _), (t, high) in pairwise(ran) if high)
        assert seconds == pytest.approx(20, abs=0.5)


@pytest.mark.slow
def test_b4_a_table_left_after_a_game_reminds_once_about_the_cells():
    with night() as table:
        loop, events = table.loop, table.events
        start(loop)
        loop.submit(Stop())
        step_for(loop, 14 * 60)
        assert kinds(events) == []
        step_for(loop, 17 * 60)
        assert kinds(events) == ["pack_away"]


def test_a_run_outside_play_drives_the_pin_for_its_time():
    with simulated() as (loop, _):
        loop.step()
        loop.submit(RunShark(2))
        step_until(loop, lambda: loop.rig.electrics.pin_high, 5)
        began = loop.now
        step_until(loop, lambda: not loop.rig.electrics.pin_high, 5)
        assert loop.now - began == pytest.approx(2, abs=0.1)


@pytest.mark.slow
def test_a_doubt_stops_the_shark_and_leaves_a_picture_from_above(tmp_path):
    with night(drawn=True, picture=tmp_path / "doubt.jpg") as table:
        start(loop := table.loop)
        loop.submit(RaiseDoubt("red"))
        loop.step()
        assert not loop.rig.electrics.pin_high
        table.wait(0.3)
        assert cv2.imread(str(tmp_path / "doubt.jpg")).std() > 20
        step_until(loop, lambda: loop.rig.electrics.pin_high, 15)
        assert "red" in loop.game.chase.round.alive


@pytest.mark.slow
def test_a_game_left_paused_stops_working_and_writing_and_then_goes_on(tmp_path, monkeypatch):
    monkeypatch.setattr("sharkboard.runtime.loop.LONG_PAUSE_SECONDS", 10)
    picture = tmp_path / "doubt.jpg"
    with night(drawn=True, fast_start=True, picture=picture) as table:
        loop, events = table.loop, table.events
        loop.rig._simulation = replace(loop.rig._simulation, answers=False)
        start(loop)
        loop.submit(RaiseDoubt("red"))
        loop.submit(Pause())
        step_for(loop, 12)
        picture.unlink()
        step_for(loop, 60)
        assert (loop.game.phase, loop.busy, picture.exists()) == (Phase.PAUSED, False, False)
        loop.submit(Spare())
        loop.submit(Resume())
        loop.step()
        assert loop.busy
        step_until(loop, lambda: loop.game.phase is Phase.OVER)
        assert {call.fish for call in of_kind(events, Eaten)} <= set(loop.rig.table.eaten)
        step_for(loop, 0.5)  # The table's own window for a draw.
        assert loop.game.chase.round.verdict.fish == loop.rig.table.verdict().winner


@pytest.mark.slow
def test_an_exception_in_vision_stops_the_motor_and_vision_begins_anew(monkeypatch):
    with night(drawn=True) as table:
        start(table.loop)
        monkeypatch.setattr(table.rig.frames._observer, "see", lambda frame: 1 / 0)
        table.wait(0.15)
        assert (table.rig.electrics.pin_high, table.problems) == (False, ["failure"])
        table.wait(3)
        assert table.ask("resume")["problems"] == []
        table.until(lambda: table.rig.electrics.pin_high, 10)


@pytest.mark.parametrize("reported", [True, False])
@pytest.mark.slow
def test_a_lap_does_not_run_without_frames(monkeypatch, reported):
    with night(drawn=True) as table:
        advance = table.rig.advance
        monkeypatch.setattr(table.rig, "advance", lambda busy: (advance(busy)[0], []))
        monkeypatch.setattr(table.rig, "ready_for", lambda *_: table.loop.now > 6)
        table.ask("setup", action="begin")
        table.ask("setup", action="next")
        if reported:  # A camera that is known to be away already has `next` refused.
            monkeypatch.setattr(table.rig, "camera_problem", lambda: Problem("camera_lost", "Unplugged."))
        table.wait(15)
        assert (of_kind(table.events, Countdown), table.status["setup"]["error_kind"]) == ([], "camera_lost")


@pytest.mark.slow
def test_a_corrected_game_is_not_taken_up_again_during_the_set_up():
    with night(drawn=True) as table:
        table.ask("play", players=2)
        table.until(lambda: table.game.phase == "playing")
        table.ask("eaten", fish="red")
        table.until(lambda: table.game.phase == "over")
        table.wait(3)  # With no motor, a shark that is still seen to swim would start a game.
        table.game.equipment = replace(table.game.equipment, motor=False)
        table.ask("setup", action="begin")
        table.ask("setup", action="next")
        table.ask("spare", fish="red")
        with pytest.raises(RefusedError, match="set-up is going on"):
            table.ask("resume")
