"""Runs a log through the watchdog of live play.

The watchdog is too slow for every row of a long log, so steady rows reach it as the means of pools. It still
gets each row round a change of load, and round any row that is low enough to bring the next alert.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from sharkboard.power.alerts import Alert
from sharkboard.power.cells import CELLS
from sharkboard.power.ledger import outline, usual_ohms
from sharkboard.power.level import SPARSE_SLOTS
from sharkboard.power.values import FLOWING_AMPS, PackRecord, PackState, Reading, Value
from sharkboard.power.watchdog import RESTING_LOW_VOLTS, Watchdog
from sharkboard.settings.power import BatterySettings

Floats = np.ndarray[Any, Any]
FIGURES = 200
"""The charge is noted each time that the log has grown by 1/FIGURES, so no later row affects where."""
UNPOOLED_ROWS, POOLS = 10_000, 4000
"""After UNPOOLED_ROWS, rows far from an alert are averaged in groups of 1/POOLS of the log so far."""
MIN_GAP_SECONDS = 600


class LogOutcome(Value):
    warn_at: float | None
    stop_at: float | None
    charge: list[tuple[float, float]]
    pack: PackRecord
    wrong_type: bool
    """Its volts are more than cells of this chemistry have."""


def gaps(steps: Floats) -> Floats:
    """Marks the time steps that are so much longer than the others that they are gaps in the log."""
    return steps > max(10 * np.percentile(steps, 90), MIN_GAP_SECONDS) if steps.size else steps > 0


def replay_log(seconds: Floats, volts: Floats, amps: Floats, settings: BatterySettings) -> LogOutcome:
    """Where `amps` are NaN, the motor counts as running."""
    loaded = ~(amps < FLOWING_AMPS)
    watched, running = _clocks(seconds, loaded)
    watchdog, warn_at, stop_at = Watchdog(settings), None, None
    noted_row = single_until = 0
    charge: list[tuple[float, float]] = []
    ohms: list[float | None] = []
    curve: list[tuple[float, float]] = []
    for first, row, lowest, mean_volts, mean_amps in _pools(watched, loaded, volts, amps):
        t, on = seconds.item(row), loaded.item(row)
        if stop_at is None and lowest <= _next_alert_volts(watchdog, settings, on):
            single_until = _settled(watched, row)
        readings = [(row, mean_volts, mean_amps)]
        if first < single_until:
            readings = [(one, volts.item(one), amps.item(one)) for one in range(first, row + 1)]
        for one, its_volts, its_amps in readings:
            reading = Reading(its_volts, its_amps if its_amps >= 0 else None)
            for alert in watchdog.step(watched.item(one), reading, on):
                if alert is Alert.BATTERY_LOW and warn_at is None:
                    warn_at = seconds.item(one)
                elif alert.stops and stop_at is None:
                    stop_at = seconds.item(one)
        if (
            not charge
            or row - noted_row >= row / FIGURES
            or t - charge[-1][0] >= (t - charge[0][0]) / FIGURES > 0
        ):
            charge.append((t, watchdog.status().percent or 0.0))
            noted_row = row
        if on and running[row] >= len(curve) * running[-1] / FIGURES:
            curve.append((running[row], mean_volts))
            ohms.append(watchdog.pack.ohms)

    drawn = _filled(amps, watched)[:-1] @ np.diff(running)
    pack = PackRecord(
        name="",
        chemistry=settings.chemistry,
        minutes=running[-1] / 60,
        games=int(running[-1] / settings.game_seconds),
        mah=drawn / 3.6 or None,
        ohms=usual_ohms(ohms),
        curve=outline(curve),
    )
    wrong_type = bool((volts > CELLS[settings.chemistry].max_volts).sum() >= min(SPARSE_SLOTS, len(volts)))
    return LogOutcome(warn_at=warn_at, stop_at=stop_at, charge=charge, pack=pack, wrong_type=wrong_type)


def _clocks(seconds: Floats, loaded: Floats) -> tuple[Floats, Floats]:
    """At each row, the seconds so far without the gaps, and those of them under load."""
    steps = np.diff(seconds)
    steps[gaps(steps)] = np.median(steps) if steps.size else 0
    return np.cumsum(np.r_[0, steps]), np.cumsum(np.r_[0, steps * loaded[:-1]])


def _filled(amps: Floats, seconds: Floats) -> Floats:
    unknown = np.isnan(amps)
    if unknown.all() or not unknown.any():
        return np.where(unknown, 0, amps)
    return np.interp(seconds, seconds[~unknown], amps[~unknown])


def _next_alert_volts(watchdog: Watchdog, settings: BatterySettings, loaded: bool) -> float:
    """Rows above this cannot bring the next alert. A mean must not hide one that can."""
    if watchdog.pack.worn is not PackState.GOOD:
        return settings.stop_volts
    return max(watchdog.low_volts, settings.stop_volts if loaded else RESTING_LOW_VOLTS)


def _settled(seconds: Floats, row: int) -> int:
    """The first row at which `row` no longer counts in the watchdog's level."""
    return max(row + SPARSE_SLOTS + 1, int(seconds.searchsorted(seconds[row] + 1, "right")))


def _pools(
    seconds: Floats, loaded: Floats, volts: Floats, amps: Floats
) -> Iterator[tuple[int, int, float, float, float]]:
    """Each pool's first and last row, its lowest volts, and its mean volts and amps."""
    rows = len(seconds)
    starts = np.zeros(rows, bool)
    starts[:UNPOOLED_ROWS] = True
    starts[np.expm1(np.arange(POOLS * np.log(rows)) / POOLS).astype(int)] = True
    for change in (np.flatnonzero(np.diff(loaded)) + 1).tolist():
        starts[change : _settled(seconds, change) + 1] = True
    firsts = np.flatnonzero(starts)
    sizes = np.diff(firsts, append=rows)
    means = [np.add.reduceat(column, firsts) / sizes for column in (volts, amps)]
    columns = (firsts, firsts + sizes - 1, np.minimum.reduceat(volts, firsts), *means)
    return zip(*(column.data for column in columns), strict=True)  # Plain numbers, with no list of them.
