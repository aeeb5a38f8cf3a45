"""The one owner of the motor: the loop asks, and the drive runs it if the watchdog and the guards agree.

Each step reads the meter, puts the reading before the supervisor, and only then renews the motor's lease and
the Pico's permit. So a loop that stops stepping stops the motor. An alert that stops also sets the latch.
"""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from gpiozero import Factory

from sharkboard.devices.exits import off_on_exit
from sharkboard.devices.lock import device_lock
from sharkboard.devices.mcp3008 import Mcp3008Meter
from sharkboard.devices.meter import Meter, PermitCommand
from sharkboard.devices.motor import Motor
from sharkboard.devices.pico import PicoMeter
from sharkboard.devices.pin_note import note_pin
from sharkboard.devices.pins import open_pins
from sharkboard.devices.power_file import PowerFile
from sharkboard.power.alerts import Alert
from sharkboard.power.progress import Position
from sharkboard.power.supervisor import Supervisor
from sharkboard.power.values import History, PowerStatus, Reading
from sharkboard.protocol.chemistry import Chemistry
from sharkboard.protocol.problems import Problem
from sharkboard.settings.power import MeterSettings, PowerSettings

SAVE_SECONDS = 60.0


class Drive:
    """The motor cannot run until `arm`. Any thread may call `stop`, and only the loop the other methods."""

    def __init__(
        self, settings: PowerSettings, motor: Motor, meter: Meter, file: PowerFile | None = None
    ) -> None:
        self._settings = settings
        self._motor = motor
        self._meter = meter
        self._file = file
        self._supervisor = Supervisor(settings, file.value if file else History())
        self._saved_at = 0.0
        self._saved_runs = 0

    @property
    def running(self) -> bool:
        return self._motor.running

    @property
    def armed(self) -> bool:
        return self._motor.armed

    @property
    def refusal(self) -> Alert | None:
        refusal = self._supervisor.refusal
        return Alert.OLD_FIRMWARE if self._meter.outdated and refusal is not Alert.RUNAWAY else refusal

    def step(self, now: float, wanted: bool, position: Position | None = None) -> list[Alert]:
        """Reads the meter and renews or ends the lease. `position` is None while no camera sees it."""
        motor, supervisor = self._motor, self._supervisor
        motor.expire(now)
        alerts = []
        if reason := motor.take_reason():
            supervisor.fault = reason
            alerts.append(reason)
        alerts += self._observe(now, position)
        if wanted and not self._meter.trip:
            starting = not motor.running
            motor.renew(now)
            if starting and motor.running and self._settings.meter.kind == "mcp3008":
                alerts += self._observe(now, position)  # The inrush is over by the next step.
        elif motor.running:
            motor.rest()
        self._meter.heartbeat(now, self._permit_command(), supervisor.stall_amps)
        supervisor.switch(now, motor.running, time.time())
        if alerts or (
            supervisor.logbook.runs_ended > self._saved_runs and now > self._saved_at + SAVE_SECONDS
        ):
            self._saved_at, self._saved_runs = now, supervisor.logbook.runs_ended
            self.save()
        return alerts

    def stop(self) -> None:
        """Drops the pin at once, and keeps it low until `arm`."""
        self._motor.stop()

    def arm(self, by_person: bool = True) -> Alert | None:
        """Releases the latch, for a person or after erratic running. Returns the reason if it must not."""
        if refusal := self.refusal or (None if by_person else self._meter.trip):
            return refusal
        self._motor.take_reason()
        self._supervisor.rearm(by_person)
        self._motor.arm()
        return None

    def change_cells(self, chemistry: Chemistry, name: str = "") -> None:
        self._supervisor.watchdog.change_cells(chemistry, name)
        self._supervisor.logbook.follow(self._supervisor.watchdog, time.time())
        self.save()

    def count_game(self) -> None:
        self._supervisor.watchdog.pack.games += 1

    def trim_meter(self, true_volts: float) -> None:
        self._supervisor.trim_meter(true_volts)
        self.save()

    def new_shark(self) -> None:
        self._supervisor.logbook.new_shark(time.time())
        self.save()

    def restore(self, backup: History) -> None:
        """Merges a backup's records of packs and motor runs into the present ones."""
        self._supervisor.logbook.restore(backup)
        self.save()

    def reload(self) -> None:
        """Reads the file again, after `sharkboard restore` has added to it."""
        if self._file:
            self._file.load()
            self.restore(self._file.value)

    @property
    def storage_problem(self) -> Problem | None:
        return self._file.problem if self._file else None

    def status(self) -> PowerStatus:
        supervisor, meter = self._supervisor, self._settings.meter
        return PowerStatus(
            motor=self._settings.motor.kind,
            meter=meter.kind,
            measures_current=meter.kind != "none" and meter.current,
            running=self.running,
            fault=supervisor.fault,
            refusal=self.refusal,
            battery=supervisor.watchdog.status(),
            normal=supervisor.logbook.normal,
            trend=supervisor.logbook.trend,
            latest=supervisor.logbook.latest,
            volts_trim=supervisor.logbook.history.volts_trim,
            firmware=self._meter.firmware,
            runs_ended=supervisor.logbook.runs_ended,
            last_run=supervisor.logbook.last_run,
            meter_problem=self._meter.problem,
            storage_problem=problem.text if (problem := self.storage_problem) else None,
        )

    def history(self) -> History:
        return self._supervisor.logbook.snapshot()

    def save(self) -> None:
        if self._file:
            self._file.save(self.history())

    def _observe(self, now: float, position: Position | None) -> list[Alert]:
        at = time.time()
        self._supervisor.switch(now, self._motor.running, at)
        alerts = self._supervisor.step(now, self._read(now), position, at)
        if self._meter.outdated and Alert.METER_LOST in alerts:
            alerts[alerts.index(Alert.METER_LOST)] = self._supervisor.fault = Alert.OLD_FIRMWARE
        if any(alert.stops for alert in alerts):
            self._motor.stop()
        return alerts

    def _read(self, now: float) -> Reading | None:
        reading = self._meter.read(now)
        if reading is None or reading.trip is None:
            return reading
        self._motor.stop()
        # The Pi and the Pico both notice a stall or a lapse, which is still one fault.
        known = reading.trip is self._supervisor.fault and reading.trip is not Alert.PICO_RESET
        return replace(reading, trip=None) if known else reading

    def _permit_command(self) -> PermitCommand:
        """What to tell the Pico. A trip latches the motor, so an armed motor means a person has consented."""
        if self._meter.trip:
            return PermitCommand.CLEAR if self._motor.armed else PermitCommand.OFF
        return (
            PermitCommand.RUN
            if self._motor.running and self._settings.motor.kind != "none"
            else PermitCommand.OFF
        )


def open_meter(settings: MeterSettings, pins: Factory | None) -> Meter:
    if settings.kind == "mcp3008":
        return Mcp3008Meter(settings, pins)
    return PicoMeter(settings) if settings.kind == "pico" else Meter()


@contextmanager
def open_drive(
    settings: PowerSettings, state_dir: Path | None, pins: Factory | None = None
) -> Iterator[Drive]:
    """The drive in real time: `now` must come from time.monotonic. Without `state_dir` nothing is kept."""
    with ExitStack() as stack:
        file = None
        if state_dir is not None:
            stack.enter_context(device_lock(state_dir))
            file = stack.enter_context(closing(PowerFile(state_dir)))
        if pins is None and (settings.motor.pins or settings.meter.pins):
            pins = stack.enter_context(closing(open_pins(settings.motor.library)))
        if state_dir and file and settings.motor.pins:
            note_pin(state_dir, settings.motor.pin, file.backlog)
        motor = stack.enter_context(closing(Motor(settings.motor, pins)))
        meter = stack.enter_context(closing(open_meter(settings.meter, pins)))
        drive = Drive(settings, motor, meter, file)
        stack.callback(drive.save)
        stack.enter_context(off_on_exit(motor))
        stack.enter_context(motor.leases_enforced())
        yield drive
