"""Puts each reading before the watchdog and the guards, and says what they found."""

from dataclasses import replace
from math import inf

from sharkboard.power.alerts import Alert
from sharkboard.power.guards.base import Guard, Moment
from sharkboard.power.guards.erratic import ErraticGuard
from sharkboard.power.guards.not_moving import NotMovingGuard
from sharkboard.power.guards.open_circuit import OpenCircuitGuard
from sharkboard.power.guards.overtime import OvertimeGuard
from sharkboard.power.guards.runaway import RunawayGuard
from sharkboard.power.guards.stall import StallGuard, stall_amps
from sharkboard.power.logbook import Logbook
from sharkboard.power.progress import Position, Progress
from sharkboard.power.runs import RunRecorder
from sharkboard.power.values import FLOWING_AMPS, MAX_TRIM, METER_SILENCE_SECONDS, History, PackState, Reading
from sharkboard.power.watchdog import ONE_CELL_VOLTS, Watchdog
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.power import PowerSettings

MAX_STEP_SECONDS = 0.5
"""One reading after a long gap counts for no more than this."""
MAX_OFFSET_AMPS = 0.08
"""More current than this with the motor off is no offset of the converter."""
GUARDS = (StallGuard, OpenCircuitGuard, NotMovingGuard, ErraticGuard, OvertimeGuard)


class Supervisor:
    def __init__(self, settings: PowerSettings, history: History) -> None:
        pack, chemistry = replace(history.pack), settings.battery.chemistry
        self.watchdog = Watchdog(settings.battery, pack)
        history = history.model_copy(update={"pack": pack, "chemistry": chemistry})
        self.logbook = Logbook(history, self.watchdog.trim_volts)
        self.fault: Alert | None = None
        self._motor = settings.motor
        self._metered = settings.meter.kind != "none"
        self._driven = settings.motor.kind != "none"
        self._runaway = RunawayGuard(settings.motor)
        self._guards: list[Guard] = [self._runaway, *(guard(settings.motor) for guard in GUARDS)]
        self._progress = Progress()
        self._being_placed = True
        """From a person's consent until the motor starts, a hand may move the shark."""
        self._recorder: RunRecorder | None = None
        self._t: float | None = None
        self._switched_at = 0.0
        self._offset_amps: float | None = None
        self._amps: float | None = None
        self._silent_since = inf

    @property
    def refusal(self) -> Alert | None:
        if self._runaway.sounding:
            return Alert.RUNAWAY
        return self.watchdog.refusal if self._metered else None

    @property
    def stall_amps(self) -> float:
        """The stall limit as the meter reads it."""
        return self._true_stall_amps + (self._offset_amps or 0)

    @property
    def _true_stall_amps(self) -> float:
        return stall_amps(self._motor, self.logbook.normal, self.watchdog.pack.resting_volts)

    def rearm(self, by_person: bool = True) -> None:
        """Only a person resets the motor time, and the evidence that the shark is held."""
        self.fault = None
        if by_person:
            self._being_placed = True
            self._progress.start_here()
        for guard in self._guards:
            if by_person or isinstance(guard, ErraticGuard):
                guard.rearm()

    def trim_meter(self, true_volts: float) -> None:
        """Makes the meter read what a multimeter does, at rest."""
        volts, trim = self.watchdog.status().volts, self.logbook.history.volts_trim
        if self._recorder or not volts or volts <= ONE_CELL_VOLTS:
            message = "The meter is trimmed on a pack at rest. Stop the shark, and turn the master switch on."
            raise SharkboardError(message)
        factor = true_volts / volts
        if not abs(trim * factor - 1) < MAX_TRIM:
            raise SharkboardError(
                f"By itself the meter reads {volts / trim:.2f} V, which is more than "
                f"{MAX_TRIM:.0%} from {true_volts:g} V. Measure across both cells, and check the divider's "
                "resistors and meter.divider."
            )
        self.logbook.trim_volts(factor)

    def switch(self, t: float, on: bool, at: float) -> None:
        """Begins or ends a run as the motor is switched. `at` is the wall clock, for the records."""
        if on == (self._recorder is not None):
            return
        if self._recorder:
            self.logbook.add_run(self._recorder.finish(at, self.fault))
        self._recorder = RunRecorder(self.watchdog.pack.resting_volts) if on else None
        if on and self._being_placed:
            self._being_placed = False
            self._progress.start_here()
        self._switched_at = t
        self.logbook.follow(self.watchdog, at)

    def step(self, t: float, reading: Reading | None, position: Position | None, at: float) -> list[Alert]:
        if reading and (trim := self.logbook.history.volts_trim) != 1:
            reading = replace(reading, volts=reading.volts * trim)
        if self._t is None:
            self._t = self._switched_at = t
        on, switched = self._recorder is not None, t - self._switched_at
        seconds, self._t = min(t - self._t, MAX_STEP_SECONDS), t
        if reading or self.watchdog.state is PackState.NO_METER:
            self._amps = self._zeroed(reading, resting=not on and (switched > 1 or self._offset_amps is None))
        seconds = min(seconds, switched) if on else seconds
        self._progress.step(seconds, position, on)
        moment = Moment(t, seconds, on, switched, self._amps, self._progress, self._true_stall_amps)
        if self._recorder:
            self._recorder.add(moment, reading, position)
        if reading and reading.trip:
            alerts = [reading.trip]
        else:
            alerts = self._watch_pack(moment, reading, at) if self._metered else []
        if self._driven:
            found = [alert for guard in self._guards if (alert := guard.check(moment))]
            if not any(alert.stops for alert in alerts):
                alerts += found[:1]
        self.fault = next((alert for alert in alerts if alert.stops), self.fault)
        return alerts

    def _zeroed(self, reading: Reading | None, resting: bool) -> float | None:
        if reading is None or reading.amps is None:
            return None
        if resting and reading.amps < MAX_OFFSET_AMPS:
            old = reading.amps if self._offset_amps is None else self._offset_amps
            self._offset_amps = old + 0.1 * (reading.amps - old)
        return reading.amps - (self._offset_amps or 0)

    def _watch_pack(self, moment: Moment, reading: Reading | None, at: float) -> list[Alert]:
        if reading is None:
            self._silent_since = min(self._silent_since, moment.t)
            lost = moment.t - self._silent_since >= METER_SILENCE_SECONDS
            return self.watchdog.lose_meter() if lost else []
        loaded, self._silent_since = moment.on, inf
        if moment.amps is not None:
            if self._driven and moment.on and moment.amps >= moment.stall_amps:
                return []  # Inrush or a stall drags good cells down too.
            loaded = moment.amps >= FLOWING_AMPS
            reading = Reading(reading.volts, moment.amps)
        alerts = self.watchdog.step(moment.t, reading, loaded)
        self.logbook.follow(self.watchdog, at)
        return alerts
