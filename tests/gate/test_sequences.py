"""Orders of events that must not run the motor, one by one."""

from contextlib import ExitStack
from functools import partial

import pytest

from sharkboard.game.commands import MarkEaten, Pause, RaiseDoubt, Resume, RunShark, Spare, Start, Stop
from sharkboard.game.events import Notice
from sharkboard.power.interlock import Conditions, Consent, Demand, Interlock
from sharkboard.runtime.service import Service
from sharkboard.services import terminal
from sharkboard.simulator.electrics import Fault
from tests.gate.table import open_table
from tools.games.playing import of_kind, step_for, step_until


class Bench:
    def __init__(self, table, events):
        self.table, self.events, self.loop = table, events, table.loop
        self.rig, self.game = table.loop.rig, table.loop.game

    def play(self, **options):
        self.loop.submit(Start((), options))
        step_until(self.loop, lambda: self.rig.motor_on, 10)
        step_for(self.loop, 0.5)

    def until_it_rests(self):
        self.play(pace="gentle")
        step_until(self.loop, lambda: not self.rig.motor_on, 10)

    def last_on(self, seconds=30):
        """Seconds from now until the motor was last on, or None if it never was."""
        began, last = self.loop.now, None
        while self.loop.now < began + seconds:
            self.loop.step()
            last = self.loop.now - began if self.rig.motor_on else last
        return last

    def press(self):
        self.loop.submit(lambda snapshot: self.table.button.press(snapshot, snapshot.now))

    def launch_from(self, name, launch):
        self.table.terminal._clock = self.rig.now
        self.loop.submit(launch)
        step_for(self.loop, 0.1)
        self.loop.submit(lambda snapshot: self.table.terminal.bind(snapshot, name))

    def attend(self, name, seconds):
        for _ in range(seconds):
            step_for(self.loop, 1)
            self.table.terminal.heartbeat(name)

    @property
    def notices(self):
        return [notice.kind for notice in of_kind(self.events, Notice)]


@pytest.fixture
def build():
    with ExitStack() as stack:
        yield lambda **parts: Bench(*stack.enter_context(open_table(**parts)))


@pytest.fixture
def bench(build):
    return build()


@pytest.mark.parametrize("halt", [Stop(), Pause()])
@pytest.mark.parametrize("paused", [False, True])
def test_a_halt_voids_a_start_that_arrived_before_it_however_long_that_waits(bench, halt, paused):
    if paused:
        bench.play()
        bench.loop.submit(Pause())
        step_for(bench.loop, 3)
    arrived = bench.rig.now()
    bench.press()
    bench.loop.submit(halt)
    step_for(bench.loop, 1)
    late = bench.loop.submit(Resume() if bench.game.phase == "paused" else RunShark(5), arrived)
    assert bench.last_on() is None
    assert late.exception().kind == "stopped"


def test_a_start_just_after_the_answer_to_a_stop_is_obeyed(bench):
    bench.loop.submit(Stop())
    bench.loop.step()
    bench.loop.submit(RunShark(2))
    assert bench.last_on()


def test_a_press_just_after_a_run_has_ended_starts_nothing(bench):
    bench.loop.submit(RunShark(1))
    step_until(bench.loop, lambda: bench.rig.motor_on)
    step_until(bench.loop, lambda: not bench.rig.motor_on)
    step_for(bench.loop, 0.1)
    bench.press()
    assert bench.last_on() is None


def test_a_camera_that_is_too_slow_stops_a_held_shark_for_good_and_is_named(bench):
    bench.play()
    bench.rig.vision_seconds = 0.32
    step_for(bench.loop, 0.35)
    bench.rig.electrics.fault = Fault.SLIPPING
    assert (bench.last_on() or 0) < 0.5
    assert (bench.game.pause_reason, bench.notices) == ("camera_slow", ["camera_slow"])


@pytest.mark.parametrize(("loss", "reason"), [("camera_lost", "camera_lost"), ("covered", "board_lost")])
def test_a_short_loss_of_the_picture_stops_the_shark_for_good(bench, loss, reason):
    bench.play()
    setattr(bench.rig, loss, True)
    assert bench.last_on(0.7) < 0.5
    setattr(bench.rig, loss, False)
    assert bench.last_on() is None
    assert bench.game.pause_reason == reason


@pytest.mark.parametrize(("loss", "reason"), [("camera_lost", "camera_lost"), ("covered", None)])
def test_a_doubt_outlasts_heads_over_the_board_but_not_a_lost_camera(bench, loss, reason):
    bench.play()
    bench.loop.submit(RaiseDoubt("red"))
    setattr(bench.rig, loss, True)
    step_for(bench.loop, 3)
    setattr(bench.rig, loss, False)
    assert (bench.last_on(8) is None, bench.game.pause_reason) == (reason is not None, reason)


@pytest.mark.parametrize("camera", [True, False])
@pytest.mark.parametrize("moment", ["countdown", "rest"])
def test_after_a_freeze_it_takes_a_new_word_and_a_new_countdown(build, camera, moment):
    bench = build(camera=camera)
    if moment == "rest":
        bench.until_it_rests()
    else:
        bench.loop.submit(Start())
        step_until(bench.loop, lambda: bench.game.interlock.count == 1)
    bench.rig.t += 3
    assert bench.last_on() is None
    assert bench.game.pause_reason == "lease_lapsed"
    bench.loop.submit(Resume())
    assert bench.last_on(2.9) is None
    assert bench.last_on(2)


@pytest.mark.parametrize("moment", ["rest", "doubt", "countdown", "stale frame"])
def test_a_reset_of_the_pico_is_named_whenever_it_comes(bench, moment):
    if moment == "rest":
        bench.until_it_rests()
    elif moment == "countdown":
        bench.loop.submit(Start())
        step_for(bench.loop, 1)
    else:
        bench.play()
        bench.rig.camera_lost = moment == "stale frame"
        if moment == "doubt":
            bench.loop.submit(RaiseDoubt("red"))
        step_for(bench.loop, 0.38)
    bench.rig.pico.reset()
    bench.rig.camera_lost = False
    assert bench.last_on() is None
    assert (bench.game.phase, "pico_reset" in bench.notices) == ("paused", True)


def test_a_trip_at_the_end_of_a_run_is_told_then_and_spares_the_next_game(bench):
    bench.loop.submit(RunShark(2))
    step_until(bench.loop, lambda: bench.rig.motor_on)
    step_for(bench.loop, 1.97)
    bench.rig.pico.overload()
    step_for(bench.loop, 1)
    assert bench.notices == ["stall"]
    bench.play()
    step_for(bench.loop, 5)
    assert (bench.rig.motor_on, bench.notices) == (True, ["stall"])


def test_a_corrected_game_is_not_resumed_while_packing_away(bench):
    bench.play()
    bench.loop.submit(MarkEaten(("red", "blue")))
    step_until(bench.loop, lambda: bench.game.phase == "over")
    bench.table.shutdown._power_off = lambda: None
    bench.loop.submit(bench.table.shutdown.begin)
    step_for(bench.loop, 1)
    bench.loop.submit(partial(bench.table.history.correct, ruling=Spare("red")))
    bench.loop.submit(partial(bench.table.history.correct, ruling=Spare("blue")))
    step_until(bench.loop, lambda: bench.game.can_resume, 1)
    resume = bench.loop.submit(Resume())
    assert bench.last_on() is None
    assert resume.exception().kind == "packing_away"


@pytest.mark.parametrize("moment", ["rest", "doubt"])
@pytest.mark.slow
def test_the_shark_waits_for_as_long_as_a_hand_is_in_view(bench, moment):
    if moment == "rest":
        bench.until_it_rests()
    else:
        bench.play()
        bench.loop.submit(RaiseDoubt("red"))
    bench.rig.hands = True
    assert bench.last_on(120) is None
    assert bench.game.pause_reason == "hands"


def test_a_rest_does_not_end_under_an_arm_that_hides_the_board(build):
    unhidden, bench = build(), build()
    unhidden.until_it_rests()
    step_until(unhidden.loop, lambda: unhidden.rig.motor_on, 10)
    bench.until_it_rests()
    step_until(bench.loop, lambda: bench.loop.now > unhidden.loop.now - 0.25)
    bench.rig.covered = True
    assert bench.last_on(0.5) is None
    bench.rig.covered = False
    assert bench.last_on(0.5)


@pytest.mark.parametrize("cause", ["rest", "doubt", "fits"])
def test_with_no_camera_only_a_gentle_rest_ends_by_itself(build, cause):
    bench = build(camera=False)
    bench.play(pace="gentle" if cause == "rest" else "normal")
    if cause == "doubt":
        bench.loop.submit(RaiseDoubt("red"))
    elif cause == "fits":
        bench.rig.electrics.fault = Fault.ERRATIC
    step_until(bench.loop, lambda: not bench.rig.motor_on, 30)
    bench.rig.electrics.fault = None
    restarted = bench.last_on(12) is not None
    expected = {"rest": (True, None), "doubt": (False, "doubt"), "fits": (False, "erratic")}
    assert (restarted, bench.game.pause_reason) == expected[cause]


def test_a_rest_ends_once_the_hand_is_gone(bench):
    bench.until_it_rests()
    bench.rig.hands = True
    assert bench.last_on(12) is None
    assert "hands_off" in bench.notices
    bench.rig.hands = False
    assert bench.last_on(2)


def test_a_run_ends_when_its_terminal_falls_silent(bench):
    bench.launch_from("one", RunShark(30))
    bench.attend("one", 8)
    assert bench.last_on() == pytest.approx(terminal.SILENCE_SECONDS, abs=0.1)
    assert bench.game.stop_reason == "terminal_gone"


@pytest.mark.parametrize(("name", "stops"), [("one", True), ("another", False)])
def test_a_run_ends_at_once_when_its_own_terminal_leaves(bench, name, stops):
    bench.launch_from("one", RunShark(30))
    bench.attend("one", 8)
    bench.table.terminal.heartbeat(name, leaving=True)
    bench.table.terminal.heartbeat(name)
    step_for(bench.loop, 0.1)
    assert (bench.rig.motor_on, bench.game.stop_reason) == (not stops, "terminal_gone" if stops else None)


def test_another_terminal_keeps_no_run_going(bench):
    bench.launch_from("one", RunShark(30))
    bench.attend("one", 5)
    bench.attend("another", 3)
    assert (bench.rig.motor_on, bench.game.stop_reason) == (False, "terminal_gone")


@pytest.mark.parametrize(("comes_back", "reason"), [(True, "terminal_gone"), (False, None)])
def test_a_game_that_is_resumed_ends_with_its_terminal_only_if_that_came_back(bench, comes_back, reason):
    bench.launch_from("one", Start())
    step_for(bench.loop, 3)
    bench.loop.submit(Resume())
    bench.attend("one" if comes_back else "another", 6)
    assert bench.rig.motor_on
    step_for(bench.loop, 3)
    assert bench.game.pause_reason == reason


class Broken(Service):
    def __init__(self, orders):
        self.orders = orders

    def step(self, snapshot, events):
        return self.orders() if snapshot.now > 2 else ()


def test_an_exception_in_a_service_or_a_job_stops_the_motor_and_the_daemon_lives(bench, caplog):
    bench.play()
    failed = bench.loop.submit(lambda snapshot: 1 / 0)
    assert bench.last_on(1) is None
    assert (failed.exception().kind, bench.game.pause_reason) == ("failure", "failure")
    bench.loop.submit(Resume())
    assert bench.last_on(12)
    bench.loop.services.append(Broken(lambda: {}["missing"]))
    assert bench.last_on() is None
    assert bench.notices == ["failure", "failure"]
    assert "KeyError in Broken" in bench.loop.failure.text
    assert len(caplog.records) == 2


def test_a_service_cannot_start_the_shark_by_itself(bench):
    bench.loop.services.append(Broken(lambda: [RunShark(5)]))
    assert bench.last_on() is None


@pytest.mark.parametrize("before", [Demand.NONE, Demand.STANDBY, Demand.WAIT])
@pytest.mark.parametrize("demand", [Demand.RUN, Demand.REST])
def test_the_interlock_lets_nothing_past_the_countdown(before, demand):
    interlock = Interlock()
    interlock.sense(Conditions(0))
    assert not interlock.request(Demand.COUNT)
    interlock.accept(Consent(0))
    interlock.request(before)
    interlock.sense(Conditions(0.9))
    assert (interlock.request(demand), interlock.motor_on) == (False, False)
