"""Stops the motor, whoever has it: the daemon, another command, or nobody after a crash.

The daemon is asked before anything slow is imported.
"""

import os
import signal
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sharkboard.devices.errors import PartError
from sharkboard.devices.lock import DevicesBusyError, device_lock
from sharkboard.diagnostics.bench import DEVICES, SIMULATION, Source, lost_devices
from sharkboard.power.alerts import Alert
from sharkboard.power.diagnosis import Finding, failed, passed, warned
from sharkboard.protocol.client import Json, NoAnswerError, NoDaemon, ask_within
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.paths import settings_file, state_folder

if TYPE_CHECKING:
    from sharkboard.settings.power import MotorSettings

FROZEN_SECONDS = 3.0
"""A daemon that leaves a stop unanswered for this long is ended like any other owner."""
ENDING_SECONDS = 2.5
"""How long the owner of the devices gets to end, after each signal."""
UNWIRED = warned(
    "motor", "no-motor", 'motor.kind is "none", so the Pi cannot stop the shark. Use its switch.'
)


def halt(file: Path | None) -> tuple[Source, Finding]:
    """Who was reached, and what was done."""
    status = answer = None
    with suppress(NoDaemon, NoAnswerError):
        status = ask_within(FROZEN_SECONDS, {"command": "stop"})
        answer = Source("daemon", status["simulated"]), judge_stop(status["power"])
        if not (status["simulated"] or lost_devices(status)):
            return answer
    # A daemon that simulates, or has no devices, says nothing about the real pin.
    if status is None or status["simulated"]:
        _end_owner()
    from sharkboard.devices.pin_note import noted_pin
    from sharkboard.settings.typing_slips import may_name_motor

    pin = noted_pin(state_folder())
    if answer and answer[0].simulated and not (pin or may_name_motor(file or settings_file())):
        return answer  # No real motor has been used or named here.
    from sharkboard.settings.power import MotorSettings
    from sharkboard.settings.reader import read_settings_file

    try:
        found = read_settings_file(file)
    except SharkboardError:
        if pin is None:
            raise
        return DEVICES, _drive_low(MotorSettings(kind="gpio", pin=pin))
    motor = found.settings.motor
    try:
        if motor.pins:
            return DEVICES, _drive_low(motor)
    finally:
        if pin and pin not in motor.pins:  # The last run had other settings.
            _drive_low(MotorSettings(kind="gpio", pin=pin, library=motor.library))
    if answer:
        return answer
    from sharkboard.app.wiring import simulated_by_default

    if simulated_by_default(found):
        return SIMULATION, passed("motor", "Nothing is running.")
    return DEVICES, UNWIRED


def judge_stop(power: Json) -> Finding:
    if power["motor"] == "none":
        return UNWIRED
    if power["refusal"] == Alert.RUNAWAY:
        return failed("motor", "stuck-on", Alert.RUNAWAY.advice)
    return passed("motor", "It is off.")


def _drive_low(motor: "MotorSettings") -> Finding:
    """Without the lock: low is always safe, and a card that has gone read-only must not prevent it."""
    from sharkboard.devices.motor import Motor
    from sharkboard.devices.pins import open_pins

    with closing(open_pins(motor.library)) as pins:
        Motor(motor, pins).close()
    return passed("motor", f"GPIO{motor.pin} is off.")


def _end_owner() -> None:
    # A suspended process takes SIGTERM only after SIGCONT, and one that hangs never does.
    for signals in ((signal.SIGTERM, signal.SIGCONT), (signal.SIGKILL,)):
        end, unsent = time.monotonic() + ENDING_SECONDS, list(signals)
        while time.monotonic() < end:
            try:
                with device_lock(state_folder()):
                    return
            except DevicesBusyError as busy:
                while busy.owner and unsent:
                    with suppress(OSError):
                        os.kill(busy.owner, unsent.pop(0))
                time.sleep(0.05)
            except PartError:
                return  # No lock can be had. If the pin has an owner, claiming it says so.
    raise SharkboardError("The command that has the motor does not end. Turn the master switch off.")
