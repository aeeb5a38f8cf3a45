"""The ledger of packs, and what an earlier release or a backup adds to the records."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from statistics import median
from typing import TypeVar

from sharkboard.power.runs import faultless
from sharkboard.power.values import History, MotorRecord, PackRecord, Run, RunFigures
from sharkboard.power.wear import Wear
from sharkboard.settings.power import BatterySettings

CURVE_POINTS = 40
T = TypeVar("T")


def pack_record(history: History) -> PackRecord:
    """The entry of the cells in the holder."""
    pack, curve = history.pack, history.curve
    return PackRecord(
        name=pack.name,
        chemistry=pack.chemistry or history.chemistry,
        started=curve[0].at if curve else None,
        ended=curve[-1].at if curve else None,
        minutes=pack.loaded_seconds / 60,
        games=pack.games,
        mah=pack.drawn_mah or None,
        ohms=usual_ohms(sample.ohms for sample in curve) or pack.ohms,
        curve=outline([(sample.motor_seconds, sample.volts) for sample in curve]),
    )


def usual_ohms(readings: Iterable[float | None]) -> float | None:
    """Resistance rises as cells run down, so packs are compared by the median of their lives."""
    known = [ohms for ohms in readings if ohms]
    return median(known) if known else None


def outline(points: Sequence[tuple[float, float]]) -> tuple[tuple[float, float], ...]:
    """Thins a curve to about CURVE_POINTS evenly spread points, and keeps the last."""
    return (*points[: -1 : len(points) // CURVE_POINTS + 1], *points[-1:])


def upgraded(history: History) -> History:
    """Estimates what a file from before the ledger lacks: games, mAh and the motor's weekly record."""
    runs, motor, pack = faultless(history.runs), MotorRecord(), history.pack
    for count, run in enumerate(runs, 1):
        motor = Wear(motor).with_run(run, runs[:count])
    estimated = replace(
        pack,
        games=round(pack.loaded_seconds / BatterySettings().game_seconds),
        drawn_mah=(pack.loaded_amps or 0) * pack.loaded_seconds / 3.6,
    )
    return history.model_copy(update={"pack": estimated, "motors": (motor,)})


def trimmed(history: History, factor: float) -> History:
    """With the figures trimmed too, or a meter that was put right would look like new cells and like wear."""

    def scaled(runs: Sequence[RunFigures]) -> tuple[RunFigures, ...]:
        return tuple(run.model_copy(update={"volts": run.volts and run.volts * factor}) for run in runs)

    *earlier, motor = history.motors
    motor = motor.model_copy(update={"baseline": scaled(motor.baseline), "weeks": scaled(motor.weeks)})
    (pack := replace(history.pack)).trim_volts(factor)
    changes = {"pack": pack, "runs": scaled(history.runs), "motors": (*earlier, motor)}
    return history.model_copy(update=changes | {"volts_trim": history.volts_trim * factor})


def merged(own: History, backup: History) -> History:
    """Both records, with nothing twice. The cells in the holder stay as they are known here.

    A Pi's clock can be wrong, so a time only tells one entry from another. The order is that of the records.
    """
    if own.volts_trim == 1:
        own = trimmed(own, backup.volts_trim)
    in_holder = _packs(pack_record(own))
    own_packs, backup_packs = (_packs(*history.packs, pack_record(history)) for history in (own, backup))
    packs = _interleaved(own_packs, backup_packs, _longer)
    motors, runs = _merged_motors(own, backup)
    changes = {
        "packs": tuple(pack for started, pack in packs.items() if started not in in_holder),
        "motors": tuple(motors),
        "runs": tuple(runs),
    }
    return own.model_copy(update=changes)


def _merged_motors(own: History, backup: History) -> tuple[Iterable[MotorRecord], Iterable[Run]]:
    """Every shark, and the runs of the last."""
    *earlier, present = own.motors
    known = _sharks(*backup.motors).get(round(present.since, 3))
    is_copy = known is not None and _first_run(present) == _first_run(known)
    if known and not is_copy:  # A new card was never told of a change of shark, but it runs the last one.
        present = present.model_copy(update={"since": backup.motors[-1].since})
    motors = _interleaved(_sharks(*earlier, present), _sharks(*backup.motors), _same_shark)
    later_runs, earlier_runs = (
        {round(run.at, 3): run for run in history.runs} if round(shark.since, 3) == [*motors][-1] else {}
        for history, shark in ((own, present), (backup, backup.motors[-1]))
    )
    if known and is_copy and _run_count(known) > _run_count(present):  # The backup is the later copy.
        later_runs, earlier_runs = earlier_runs, later_runs
    return motors.values(), _interleaved(later_runs, earlier_runs, lambda run, _: run).values()


def _interleaved(own: dict[float, T], other: dict[float, T], combine: Callable[[T, T], T]) -> dict[float, T]:
    """An entry that only `other` has goes behind the one that it followed there, or else first."""
    order, place, entries = list(own), 0, dict(own)
    for key, entry in other.items():
        if key not in own:
            order.insert(place, key)
        place = order.index(key) + 1
        entries[key] = combine(own[key], entry) if key in own else entry
    return {key: entries[key] for key in order}


def _packs(*packs: PackRecord) -> dict[float, PackRecord]:
    return {round(pack.started, 3): pack for pack in packs if pack.started is not None}


def _sharks(*motors: MotorRecord) -> dict[float, MotorRecord]:
    return {round(motor.since, 3): motor for motor in motors}


def _longer(own: PackRecord, other: PackRecord) -> PackRecord:
    return max(own, other, key=lambda pack: pack.minutes)


def _first_run(motor: MotorRecord) -> float:
    return round(motor.baseline[0].at, 3) if motor.baseline else 0


def _run_count(motor: MotorRecord) -> int:
    return sum(week.runs for week in motor.weeks)


def _same_shark(own: MotorRecord, other: MotorRecord) -> MotorRecord:
    """With the fuller baseline. Only between two that are as full does the date decide."""
    fuller = min(own, other, key=lambda motor: (-len(motor.baseline), _first_run(motor)))
    weeks = {week.monday: week for week in sorted((*other.weeks, *own.weeks), key=lambda week: week.runs)}
    return MotorRecord(
        since=own.since, baseline=fuller.baseline, weeks=tuple(weeks[day] for day in sorted(weeks))
    )
