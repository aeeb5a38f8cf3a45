"""The Pico as meter and second switch. Nothing here waits: each step reads the answer to the last."""

from collections.abc import Callable
from math import inf

from sharkboard.devices.meter import REFERENCE_VOLTS, Meter, PermitCommand
from sharkboard.devices.pico_port import SerialPort
from sharkboard.devices.pico_protocol import FULL_SCALE, TRIPS, VERSION, Decoder, Report, heartbeat
from sharkboard.power.alerts import Alert
from sharkboard.power.values import METER_SILENCE_SECONDS, Reading
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.power import MeterSettings

RETRY_SECONDS = 1.0
ANSWER_SECONDS = 0.05
"""An unanswered command is repeated no sooner. A backlog of heartbeats would outlast a frozen Pi."""
COUNT_VOLTS = REFERENCE_VOLTS / FULL_SCALE
MAX_OFFSET_COUNTS = 512
"""Grounded inputs are reported to read 200 to 400. Much more could hide a motor that is stuck on."""
OFFSET_SMOOTHING = 0.1
SILENT = "The Pico is plugged in but does not answer. Run `sharkboard firmware install`."
UNPLUGGED = "The Pico was unplugged or stopped listening. Check its USB cable."


class PicoMeter(Meter):
    def __init__(
        self, settings: MeterSettings, connect: Callable[[MeterSettings], SerialPort] = SerialPort
    ) -> None:
        self.trip = Alert.PICO_RESET  # A Pico is tripped from power-on until it is cleared.
        self._settings = settings
        self._connect = connect
        self._port: SerialPort | None = None
        self._decoder = Decoder()
        self._beats = 0
        self._awaited: PermitCommand | None = None
        self._retry_at = self._asked_at = self._heard_at = -inf
        self._last: Report | None = None
        self._offset = 0.0

    def read(self, now: float) -> Reading | None:
        if self._port is None:
            return None
        try:
            messages = self._decoder.feed(self._port.read())
        except OSError:
            self.close()
            return None
        if not messages:
            if now - self._heard_at >= METER_SILENCE_SECONDS:
                self.problem = SILENT
            return None
        self._awaited, self._heard_at = None, now
        if isinstance(version := messages[-1], str):
            self.problem, self.firmware, self.outdated = Alert.OLD_FIRMWARE.advice, version, True
            return None
        reports = [message for message in messages if isinstance(message, Report)]
        newest, measured = reports[-1], self._settings.current
        self.problem, self.outdated, self.trip = None, False, TRIPS[newest.state]
        self.firmware = VERSION
        self._measure_offset(newest)
        reading = Reading(
            volts=max(newest.volts - self._offset, 0) * COUNT_VOLTS * self._settings.divider,
            amps=self._amps(newest.shunt) if measured else None,
            peak_amps=self._amps(max(report.peak for report in reports)) if measured else None,
            trip=self.trip if self._is_new_report(newest) else None,
        )
        self._last = newest
        return reading

    def heartbeat(self, now: float, command: PermitCommand, stall_amps: float) -> None:
        if self._port is None and command is not PermitCommand.RUN:
            self._reconnect(now)
        if self._port is None or (command is self._awaited and now < self._asked_at + ANSWER_SECONDS):
            return
        self._awaited, self._asked_at = command, now
        limit = round(stall_amps * self._settings.shunt_ohms / COUNT_VOLTS + self._offset)
        trip = self._last.trip if self._last else 0
        self._beats += 1
        try:
            self._port.write(heartbeat(command, self._beats, trip, limit if self._settings.current else 0))
        except OSError:
            self.close()

    def close(self) -> None:
        port, self._port = self._port, None
        if port is not None:
            self.problem, self.firmware, self.outdated = UNPLUGGED, None, False
            port.close()

    def _is_new_report(self, report: Report) -> bool:
        if self._last is None:
            # A Pico is found just powered, or lapsed because the program before this one has ended.
            return report.state not in ("reset", "lapsed")
        return (report.state, report.trip) != (self._last.state, self._last.trip)

    def _measure_offset(self, report: Report) -> None:
        """Uses the lower of two idle inputs: the grounded one may be unwired, or the motor stuck on."""
        if report.state == "on":
            return
        offset = min(report.zero, report.shunt, MAX_OFFSET_COUNTS)
        self._offset += (OFFSET_SMOOTHING if self._last else 1) * (offset - self._offset)

    def _amps(self, counts: int) -> float:
        return (counts - self._offset) * COUNT_VOLTS / self._settings.shunt_ohms

    def _reconnect(self, now: float) -> None:
        if now < self._retry_at:
            return
        self._retry_at = now + RETRY_SECONDS
        try:
            self._port, self._decoder = self._connect(self._settings), Decoder()
            self._heard_at = now
        except SharkboardError as error:
            self.problem = str(error)
