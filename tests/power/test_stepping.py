"""The guards and the watchdog on a shark that rears, steps, drops and rests."""

import json
import math
from random import Random

import pytest

from sharkboard.power.alerts import Alert
from sharkboard.power.progress import Position
from sharkboard.settings.power import MeterSettings, MotorSettings, PowerSettings
from sharkboard.simulator.electrics import WIRED, Fault
from sharkboard.simulator.toy import Toy
from sharkvision.calibration import load_calibration
from tests.devices.filmed import FilmedElectrics
from tests.prelearned import calibration_file
from tools.games.recorded import judge, sightings_in

NO_METER = PowerSettings(motor=MotorSettings(kind="gpio"), meter=MeterSettings(kind="none"))


class Driven:
    def __init__(self, settings=WIRED, charge=1.0, steps=True, **toy):
        self.electrics = FilmedElectrics(settings=settings, charge=charge, toy=Toy(steps=steps, **toy))
        self.drive, self.now, self.error = self.electrics.drive(), 0.0, lambda t: 0.0
        self.hold(False, 1.5)
        self.drive.arm()

    def hold(self, wanted, seconds):
        """The notices. It ends at the first that stops the motor."""
        notices, end = [], self.now + seconds
        while self.now < end and not any(notice.stops for notice in notices):
            self.now += 1 / 15
            self.electrics.advance(self.now)
            mouth, spaces = self.electrics.position
            notices += self.drive.step(self.now, wanted, Position(mouth + self.error(self.now), spaces))
        return notices


@pytest.mark.parametrize("lap_seconds", [20, 55, 100])
@pytest.mark.parametrize("steps", [False, True])
def test_no_guard_trips_at_any_speed_with_jitter_or_between_rests(steps, lap_seconds):
    shark, random = Driven(steps=steps, lap_seconds=lap_seconds), Random(1)
    shark.error = lambda t: random.uniform(-0.06, 0.06)
    assert shark.hold(True, 30) == []
    for _ in range(15):
        assert shark.hold(False, random.uniform(0.2, 3)) + shark.hold(True, random.uniform(0.3, 2)) == []


@pytest.mark.parametrize("overshoot", [0.2, 0.45])
@pytest.mark.parametrize("turns", [0.0, 0.2, 0.4, 0.6, 0.8])
def test_a_tracker_that_runs_on_at_the_end_of_each_step_trips_nothing(turns, overshoot):
    shark = Driven()
    cam, advance = shark.electrics, shark.electrics.toy.gait.advance
    cam.turns = turns
    shark.error = lambda t: overshoot * (advance(cam.turns - 0.2) - advance(cam.turns - 0.6))
    assert shark.hold(True, 25) == []


def test_a_wobble_in_the_picture_that_costs_no_ground_is_not_erratic():
    shark = Driven(steps=False)
    shark.hold(True, 20)
    shark.error = lambda t: 0.25 * math.sin(4 * t)
    assert shark.hold(True, 20) == []


@pytest.mark.parametrize("before", [10, 10.6, 11.2, 11.8])
def test_a_held_shark_that_rears_on_the_spot_is_stopped(before):
    shark = Driven()
    shark.hold(True, before)
    shark.electrics.fault, shark.error = Fault.SLIPPING, lambda t: -0.3 * math.sin(1.4 * (t - held)) ** 2
    held = shark.now
    assert shark.hold(True, 4) == [Alert.NOT_MOVING]


@pytest.mark.parametrize("before", [10, 10.6, 11.2, 11.8])
def test_the_camera_alone_sees_it_run_away(before):
    shark = Driven(NO_METER)
    shark.hold(True, before)
    shark.electrics.fault = Fault.STUCK_ON
    assert shark.hold(False, 10) == [Alert.RUNAWAY]
    assert (shark.hold(False, 10), shark.drive.refusal) == ([], Alert.RUNAWAY)


def test_the_lap_time_does_not_depend_on_where_in_a_step_a_test_begins():
    shark, laps = Driven(), []
    for _ in range(6):
        shark.hold(True, 8)
        shark.hold(False, 1)
        laps.append(shark.drive.status().last_run.lap_seconds)
    assert max(laps) < 1.04 * min(laps)


def test_cells_are_not_called_spent_for_the_peak_of_the_cam():
    def used_up(steps):
        shark, notices = Driven(charge=0.1, steps=steps), []
        while not notices[1:]:
            shark.electrics.charge -= 0.004
            notices += shark.hold(True, 6) + shark.hold(False, 1)
        assert notices == [Alert.BATTERY_LOW, Alert.BATTERY_FLAT]
        return shark.electrics.charge

    assert used_up(steps=True) == pytest.approx(used_up(steps=False), abs=0.012)


@pytest.mark.film
def test_no_guard_trips_on_the_film_of_the_patent_s_shark_and_its_start_is_seen(shared):
    table = shared / "footage/rough/patent"
    calibration = load_calibration(calibration_file(table))
    truth = json.loads((table / "game3.json").read_text())
    found = judge(sightings_in(table / "game3.mp4", calibration), calibration.track, truth)
    assert (found["trips"], found["false_stops"]) == ([], 0)
    assert 0 < found["start_seen_after"] < 1.5
    assert abs(found["lap_error"]) < 0.05


def test_tired_cells_that_are_new_to_the_watchdog_survive_the_first_step():
    shark = Driven(charge=0.08)
    shark.electrics.turns = 0.3
    assert shark.hold(True, 10) == []


def test_the_cams_ripple_does_not_lift_the_limit_over_a_weak_motors_stall_on_tired_cells():
    shark = Driven(charge=0.15)
    assert shark.hold(True, 10) + shark.hold(False, 2) + shark.hold(True, 10) == []
    shark.electrics.measure = lambda: (2.08, 0.53)
    assert shark.hold(True, 0.4) == [Alert.STALL]
