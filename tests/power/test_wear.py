"""Slow changes of the motor, on modelled years of play."""

import pytest

from sharkboard.power.causes import judge_run, judge_wear
from sharkboard.power.logbook import Logbook
from sharkboard.power.values import Change, History, PowerStatus, Run
from tools.power.years import START, WEEK_SECONDS, named_in


class Shark:
    """At 0.2 A and 3 V a lap takes 40 s. Its current does not depend on the voltage."""

    def __init__(self):
        self.logbook, self.at = Logbook(History()), START

    def test(self, load=1.0, leak=1.0, lap=1.0, volts=3.0, metered=True):
        """What `motor test` names."""
        self.at += 100
        lap_seconds = 40 * lap * 2.6 / (volts - 0.4 * load)
        meter = {"amps": 0.2 * load * leak, "volts": volts} if metered else {}
        run, normal = Run(at=self.at, seconds=8, lap_seconds=lap_seconds, **meter), self.logbook.normal
        self.logbook.add_run(run)
        return judge_run(run, normal, self.status, 8).fault

    @property
    def status(self):
        return PowerStatus.model_construct(trend=self.logbook.trend, latest=self.logbook.latest)

    def weeks(self, count, **a_week):
        """Each figure changes by its factor a week. Gives the last name."""
        for week in range(count):
            self.at += WEEK_SECONDS
            figures = {name: factor**week * (3 if name == "volts" else 1) for name, factor in a_week.items()}
            names = [self.test(**figures) for _ in range(10)]
        return names[-1]


@pytest.mark.parametrize(
    ("a_week", "name"),
    [
        ({}, None),
        ({"volts": 0.985}, None),
        ({"leak": 1.01}, "worn-motor"),
        ({"load": 1.01}, "drag"),
        ({"lap": 1.01}, "dirty-contacts"),
        ({"leak": 1.01, "volts": 0.99}, "worn-motor"),
        ({"lap": 1.01, "volts": 0.99}, "dirty-contacts"),
    ],
)
def test_each_slow_cause_gets_its_own_name(a_week, name):
    shark = Shark()
    assert shark.weeks(20, **a_week) == name
    assert getattr(judge_wear(shark.status), "fault", None) == name


@pytest.mark.parametrize("cause", ["leak", "load"])
def test_drag_and_wear_are_both_named_until_the_laps_can_tell(cause):
    assert Shark().weeks(14, **{cause: 1.01}) == "drag-or-worn-motor"


def test_with_no_camera_more_current_is_not_put_down_to_wear_alone():
    status = PowerStatus.model_construct(trend=Change(amps=1.3), latest=Change(amps=1.3))
    assert judge_wear(status).fault == "drag-or-worn-motor"


def test_cells_that_are_suddenly_weaker_are_no_fault_of_the_motor():
    shark = Shark()
    shark.weeks(4)
    assert shark.test(volts=2.4) == "tired-pack"
    assert shark.test(volts=2.4, lap=1.2) == "dirty-contacts"


def test_without_a_meter_tiring_cells_are_not_called_wear():
    shark = Shark()
    for week in range(20):
        shark.at += WEEK_SECONDS
        assert [shark.test(volts=3 - week / 40, metered=False) for _ in range(10)] == [None] * 10


def test_a_cleaning_counts_at_once():
    shark = Shark()
    assert shark.weeks(20, load=1.01) == "drag"
    assert shark.test() is None


def test_the_baseline_stays_until_the_owner_says_that_it_is_another_shark():
    shark = Shark()
    shark.weeks(4)
    for _ in range(12):
        shark.at += WEEK_SECONDS
        names = [shark.test(leak=1.2) for _ in range(10)]
    assert (names[-1], shark.logbook.wear.baseline.amps) == ("worn-motor", 0.2)
    shark.logbook.new_shark(shark.at)
    assert [shark.test(leak=1.2) for _ in range(10)] == [None] * 10
    assert [len(motor.weeks) for motor in shark.logbook.history.motors] == [16, 1]


def test_a_run_that_drags_does_not_join_the_baseline():
    shark = Shark()
    assert [shark.test(load=load) for load in (1, 1, 1, 1.6, 1.6)] == [None] * 3 + ["drag"] * 2
    assert len(shark.logbook.history.motors[-1].baseline) == 3


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_in_a_year_with_noise_and_changes_of_pack_wear_is_named_in_time_and_health_never(seed):
    """`python -m tools.power.years` plays 200 years of each kind."""
    assert list(named_in(seed, None)) == []
    growth, name = next(named_in(seed, "worn-motor"))
    assert growth < 1.25
    assert name in ("worn-motor", "drag-or-worn-motor")
