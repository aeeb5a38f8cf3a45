"""How a shark's running changes over months, apart from what its cells do.

Lap time and current both depend on the pack's voltage, which falls by a third in each pack's life. Each is
taken to follow a power of the voltage, and is corrected to the voltage of the baseline: the shark's first
healthy runs. The powers begin as those of a small brushed motor. They are then fitted to the steps from week
to week, in which a change of cells moves the voltage at once and wear has had no time to act.

The baseline never follows the shark, or slow wear would always pass for usual.
"""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise
from math import log
from statistics import median
from typing import Literal

from sharkboard.power.values import Change, MotorRecord, Run, RunFigures, Week

Measure = Literal["amps", "lap_seconds"]
MEASURES: tuple[Measure, ...] = ("amps", "lap_seconds")
WORN, SLOW = 1.1, 1.12
"""The current and the lap time, as ratios to the baseline, that need a cause."""
BASELINE_WEEKS, BASELINE_RUNS_A_WEEK, TREND_WEEKS = 3, 5, 4
"""Baseline and trend span several weeks, since the room's warmth and the cloth differ between evenings."""
POWERS = {"amps": (0.0, 0.15, 0.5), "lap_seconds": (-1.6, -1.2, -0.9)}
"""The exponent of the voltage in each figure: the lowest, the likeliest and the highest."""
PRIOR_WEIGHT = 0.05
"""The likeliest power counts as much as a step of a quarter in the voltage."""


def medians(runs: Sequence[RunFigures]) -> dict[str, float | None]:
    known = {
        name: [value for run in runs if (value := getattr(run, name)) is not None]
        for name in RunFigures.model_fields
    }
    return {name: median(values) if values else None for name, values in known.items()}


def week_of(run: Run) -> date:
    day = date.fromtimestamp(run.at)
    return day - timedelta(day.weekday())


class Wear:
    def __init__(self, record: MotorRecord) -> None:
        self._record = record
        self._powers = {measure: _fit_power(record.weeks, measure) for measure in MEASURES}
        self._volts = medians(record.baseline)["volts"]
        self.baseline = RunFigures(**medians([self.corrected(run) for run in record.baseline]))

    def corrected(self, figures: RunFigures) -> RunFigures:
        """The figures as they would be at the baseline's voltage."""
        ratio = self._volts / figures.volts if self._volts and figures.volts else 1.0
        changes: dict[str, float] = {
            measure: value * ratio**power
            for measure, power in self._powers.items()
            if (value := getattr(figures, measure))
        }
        return figures.model_copy(update=changes)

    def change(self, figures: Sequence[RunFigures]) -> Change:
        """Ratios to the baseline. Runs with no voltage are left out, or tired cells would pass for wear."""
        now = medians([self.corrected(one) for one in figures if one.volts and self._volts])
        return Change(**{name: ratio(now[name], getattr(self.baseline, name)) for name in MEASURES})

    def trend(self) -> Change:
        weeks = self._record.weeks
        return self.change(weeks[-TREND_WEEKS:] if len(weeks) >= BASELINE_WEEKS else ())

    def with_run(self, run: Run, recent: Sequence[Run]) -> MotorRecord:
        """The record with one more faultless run. `recent` are the latest faultless runs, and end with it."""
        baseline, monday, change = self._record.baseline, week_of(run), self.change([run])
        healthy = len(baseline) < 3 or ((change.amps or 1) < WORN and (change.lap_seconds or 1) < SLOW)
        weeks = {week.monday: week for week in self._record.weeks}
        weeks[monday] = Week(
            monday=monday,
            runs=1 + (weeks[monday].runs if monday in weeks else 0),
            **medians([one for one in recent if week_of(one) == monday]),
        )
        return MotorRecord(
            since=self._record.since,
            baseline=(*baseline, run) if healthy and _baseline_needs(run, baseline) else baseline,
            weeks=tuple(weeks[day] for day in sorted(weeks)),
        )


def ratio(now: float | None, before: float | None) -> float | None:
    return now / before if now and before and now > 0 < before else None


def _baseline_needs(run: Run, baseline: Sequence[Run]) -> bool:
    """Whether the baseline has room for this run. Each figure counts apart, as a sensor may come later."""
    for measure in MEASURES:
        mondays = [week_of(one) for one in (*baseline, run) if getattr(one, measure)]
        has_room = len(set(mondays)) <= BASELINE_WEEKS and mondays.count(week_of(run)) <= BASELINE_RUNS_A_WEEK
        if getattr(run, measure) and has_room:
            return True
    return False


def _fit_power(weeks: Sequence[Week], measure: Measure) -> float:
    """Least squares on the logarithms' steps, drawn towards the likeliest power."""
    lowest, likeliest, highest = POWERS[measure]
    product, square = PRIOR_WEIGHT * likeliest, PRIOR_WEIGHT
    for before, after in pairwise(weeks):
        volts, figure = (
            ratio(after.volts, before.volts),
            ratio(getattr(after, measure), getattr(before, measure)),
        )
        if volts and figure:
            product, square = product + log(volts) * log(figure), square + log(volts) ** 2
    return min(max(product / square, lowest), highest)
