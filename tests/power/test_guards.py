import pytest

from sharkboard.power.alerts import Alert
from sharkboard.power.causes import finding_for
from sharkboard.power.progress import Position
from sharkboard.power.supervisor import Supervisor
from sharkboard.power.values import History, Reading
from sharkboard.settings.power import MeterSettings, MotorSettings, PowerSettings

SPACES = 24
SPEED = 1 / 50
"""Laps a second."""


class Guarded:
    def __init__(self, volts=2.9, **limits):
        settings = PowerSettings(
            motor=MotorSettings(kind="gpio", **limits), meter=MeterSettings(kind="mcp3008")
        )
        self.supervisor, self.t = Supervisor(settings, History()), 0.0
        self.mouth, self.volts = 0.0, volts
        self.hold(False, 2, 0.0)

    def hold(self, on, seconds, amps, speed=None):
        """The first notice, if any comes."""
        self.supervisor.switch(self.t, on, 0)
        for _ in range(round(seconds * 50)):
            self.t += 0.02
            self.mouth += 0.02 * SPACES * (speed or 0)
            position = None if speed is None else Position(self.mouth % SPACES, SPACES)
            if notices := self.supervisor.step(self.t, Reading(self.volts, amps), position, 0):
                return notices[0]
        return None

    def learn(self, amps):
        assert self.hold(True, 10, amps, SPEED) is None
        assert self.hold(False, 2, 0.0) is None
        return self

    def fits(self, amps=(0.2, 0.0), speeds=(None, None)):
        for _ in range(4):
            if notice := self.hold(True, 2, amps[0], speeds[0]) or self.hold(True, 0.6, amps[1], speeds[1]):
                return notice
        return None


def test_a_stall_is_named_within_half_a_second_and_inrush_is_not():
    shark = Guarded()
    assert (shark.hold(True, 0.25, 2.0) or shark.hold(True, 1, 0.2)) is None
    assert shark.supervisor.fault is None
    assert shark.hold(True, 0.3, 1.2) is Alert.STALL
    assert Guarded().hold(True, 0.46, 1.2) is Alert.STALL


def test_the_stall_limit_is_learned_from_this_shark_or_set():
    assert Guarded().hold(True, 2, 0.5) is None
    assert Guarded().learn(0.15).hold(True, 2, 0.5) is Alert.STALL
    assert Guarded().learn(0.6).hold(True, 2, 0.9) is None
    assert Guarded(stall_amps=1.5).learn(0.15).hold(True, 2, 1.2) is None


@pytest.mark.parametrize("usual_amps", [None, 0.15, 0.25])
@pytest.mark.parametrize(
    ("resting", "volts", "amps"), [(3.1, 2.85, 0.73), (2.4, 2.08, 0.53), (2.3, 1.87, 0.48)]
)
def test_a_weak_motor_stalls_at_less_current_as_its_cells_tire(usual_amps, resting, volts, amps):
    shark = Guarded(3.1).learn(usual_amps) if usual_amps else Guarded(3.1)
    shark.volts = resting
    assert (shark.hold(False, 2, 0.0) or shark.hold(True, 2, 0.34) or shark.hold(False, 2, 0.0)) is None
    shark.volts = volts
    assert shark.hold(True, 0.46, amps) is Alert.STALL
    assert shark.supervisor.watchdog.refusal is None


def test_a_run_that_ended_in_a_fault_teaches_nothing():
    shark = Guarded()
    assert (shark.hold(True, 5, 0.6) or shark.hold(True, 1, 1.5)) is Alert.STALL
    shark.hold(False, 1, 0.0)
    assert shark.supervisor.logbook.normal.amps is None


def test_the_camera_sees_a_slipping_wheel_also_in_short_runs():
    assert Guarded().hold(True, 3.6, 0.2, speed=0.0) is Alert.NOT_MOVING
    assert Guarded().learn(0.2).hold(True, 2.4, 0.2, speed=0.0) is Alert.NOT_MOVING
    gentle = Guarded().learn(0.2)
    assert (gentle.hold(True, 1.2, 0.2, 0.0) or gentle.hold(False, 3, 0.0, 0.0)) is None
    assert gentle.hold(True, 1.2, 0.2, 0.0) is Alert.NOT_MOVING


def test_a_hidden_shark_and_a_late_camera_are_no_fault():
    shark = Guarded().learn(0.2)
    assert shark.hold(True, 10, 0.2, speed=None) is None
    for _ in range(10):
        assert shark.hold(False, 1, 0.0, SPEED / 2) is None
        assert shark.hold(False, 2, 0.0, 0.0) is None
        assert shark.hold(True, 0.6, 0.2, 0.0) is None


def test_no_current_is_an_open_circuit_even_with_an_offset_in_the_converter():
    shark = Guarded()
    assert shark.hold(False, 5, 0.06) is None
    assert shark.hold(True, 1.5, 0.06) is Alert.OPEN_CIRCUIT


@pytest.mark.parametrize(("amps", "speed"), [(0.2, None), (0.0, SPEED)])
def test_running_while_off_raises_one_alarm_that_lasts_as_long_as_its_cause(amps, speed):
    shark = Guarded()
    assert shark.hold(False, 6, amps, speed) is Alert.RUNAWAY
    shark.supervisor.rearm()
    assert shark.hold(False, 10, amps, speed) is None
    assert shark.supervisor.refusal is Alert.RUNAWAY
    shark.hold(False, 3.3, 0.0, 0.0)
    assert shark.supervisor.refusal is None


def test_pushing_the_shark_back_by_hand_is_no_alarm():
    assert Guarded().hold(False, 3, 0.0, speed=10 * SPEED) is None


@pytest.mark.parametrize("fits", [{}, {"amps": (0.2, 0.2), "speeds": (SPEED, 0.0)}], ids=["amps", "camera"])
def test_b5_erratic_running_gets_one_off_and_on_and_then_a_stop(fits):
    shark = Guarded().learn(0.2)
    assert shark.fits(**fits) is Alert.ERRATIC
    shark.hold(False, 3, 0.0)
    shark.supervisor.rearm(by_person=False)
    assert shark.fits(**fits) is Alert.ERRATIC_AGAIN
    shark.supervisor.rearm()
    assert shark.hold(True, 130, 0.2, SPEED) is None
    assert shark.fits(**fits) is Alert.ERRATIC


def test_a_blinking_slip_ring_is_not_erratic():
    shark = Guarded()
    for _ in range(40):
        assert (shark.hold(True, 0.4, 0.2) or shark.hold(True, 0.04, 0.0)) is None


def test_the_longest_run_counts_across_rests():
    shark = Guarded(longest_run_seconds=10)
    assert (shark.hold(True, 6, 0.2) or shark.hold(False, 20, 0.0) or shark.hold(True, 3.9, 0.2)) is None
    assert shark.hold(True, 0.2, 0.2) is Alert.OVERTIME


@pytest.mark.parametrize("burst", [0.06, 0.12, 0.2, 0.3])
@pytest.mark.parametrize("rest", [0.2, 7])
def test_a_held_shark_that_is_driven_in_bursts_gets_the_time_for_inrush_only_once(burst, rest):
    shark, driven = Guarded().learn(0.2), burst
    while not (notice := shark.hold(True, burst, 1.2)):
        assert driven < 0.45
        shark.hold(False, rest, 0.0)
        shark.supervisor.rearm(by_person=False)
        driven += burst
    assert notice is Alert.STALL


def test_a_meter_that_answers_late_does_not_clear_the_evidence_of_a_stall():
    shark = Guarded()
    bursts = [
        shark.hold(True, 0.06, 0.0) or shark.hold(True, 0.06, 1.2) or shark.hold(False, 0.2, 0.0)
        for _ in range(8)
    ]
    assert Alert.STALL in bursts


def test_a_meter_that_falls_silent_is_named_once_and_refuses_a_start():
    shark = Guarded()
    alerts = [shark.supervisor.step(shark.t + 0.03 * step, None, None, 0) for step in range(250)]
    assert alerts == [[]] * 7 + [[Alert.METER_LOST]] + [[]] * 242
    assert shark.supervisor.refusal is Alert.METER_LOST


def test_the_inrush_of_many_short_runs_is_no_stall():
    shark = Guarded().learn(0.2)
    for _ in range(50):
        assert (shark.hold(True, 0.14, 1.2) or shark.hold(True, 0.04, 0.3)) is None
        shark.hold(False, 0.2, 0.0)


def test_a_shark_that_is_put_back_during_the_countdown_owes_no_ground():
    shark = Guarded(still_seconds=1).learn(0.2)
    shark.supervisor.rearm()
    shark.hold(False, 1, 0.0, -0.45 / SPACES)
    assert shark.hold(True, 3, 0.2, 0.8 * SPEED) is None


def test_every_alert_that_can_end_a_run_has_a_finding():
    assert {finding_for(alert).verdict for alert in Alert if alert.stops} == {"fault"}
