"""Keeps the records of the packs and the motor: in detail for the present, and summed up for the past."""

from collections.abc import Callable
from dataclasses import replace

from sharkboard.power.ledger import merged, pack_record, trimmed
from sharkboard.power.runs import MIN_RUN_SECONDS, faultless
from sharkboard.power.values import History, MotorRecord, Normal, Run, Sample
from sharkboard.power.watchdog import Watchdog
from sharkboard.power.wear import Wear, medians

MAX_RUNS = 50
MAX_SAMPLES = 600
SAMPLE_SECONDS = 10.0


class Logbook:
    def __init__(self, history: History, on_trim: Callable[[float], None] = lambda factor: None) -> None:
        """`on_trim` tells the watchdog that the readings will jump."""
        self._on_trim = on_trim
        self.history = history
        """Its `pack` is the object that the watchdog keeps up to date. The rest never changes in place."""
        self.last_run: Run | None = None
        self.runs_ended = 0
        self._update_motor()

    def snapshot(self) -> History:
        return self.history.model_copy(update={"pack": replace(self.history.pack)})

    def add_run(self, run: Run) -> None:
        self.last_run = run
        self.runs_ended += 1
        runs = (*self.history.runs, run)[-MAX_RUNS:]
        if run.ended_by:
            self._update(runs=runs)
        elif run.seconds >= MIN_RUN_SECONDS:
            motor = self.wear.with_run(run, faultless(runs))
            self._update_motor(runs=runs, motors=(*self.history.motors[:-1], motor))

    def follow(self, watchdog: Watchdog, at: float) -> None:
        """Samples the voltage under load, less often as a pack ages. New cells start a new ledger entry."""
        pack = watchdog.pack
        if pack is not self.history.pack:
            if self.history.curve:
                self._update(packs=(*self.history.packs, pack_record(self.history)))
            else:  # The cells may be named before they are put in.
                pack.name = pack.name or self.history.pack.name
            self._update(pack=pack, curve=())
        curve = self.history.curve
        step = max(SAMPLE_SECONDS, 2 * pack.loaded_seconds / MAX_SAMPLES)
        if pack.loaded_volts is None or pack.loaded_seconds < (
            curve[-1].motor_seconds + step if curve else 1
        ):
            return
        sample = Sample(
            at=at,
            motor_seconds=pack.loaded_seconds,
            volts=pack.loaded_volts,
            amps=pack.loaded_amps,
            percent=watchdog.status().percent,
            ohms=pack.ohms,
        )
        self._update(curve=(*(curve if len(curve) < MAX_SAMPLES else curve[::2]), sample))

    def new_shark(self, at: float) -> None:
        motors = self.history.motors
        self._update_motor(runs=(), motors=(*motors, MotorRecord(since=max(at, motors[-1].since + 1))))

    def trim_volts(self, factor: float) -> None:
        self._replace(trimmed(self.history, factor))

    def restore(self, backup: History) -> None:
        self._replace(merged(self.history, backup))

    def _replace(self, history: History) -> None:
        """All but the pack, which stays the watchdog's own object."""
        if history.volts_trim != self.history.volts_trim:
            self._on_trim(history.volts_trim / self.history.volts_trim)
        self._update_motor(**dict(history) | {"pack": self.history.pack, "runs": history.runs[-MAX_RUNS:]})

    def _update(self, **changes: object) -> None:
        self.history = self.history.model_copy(update=changes)

    def _update_motor(self, **changes: object) -> None:
        """Also works out what follows from the motor's records, which is too slow to do at every step."""
        self._update(**changes)
        runs = faultless(self.history.runs)
        self.normal = Normal(runs=len(runs), **medians(runs))
        self.wear: Wear = Wear(self.history.motors[-1])
        self.trend, self.latest = self.wear.trend(), self.wear.change(runs[-1:])
