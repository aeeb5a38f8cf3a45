"""Puts the firmware on a Pico with mpremote, MicroPython's own tool, and waits for it to answer."""

import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from sharkboard.devices.meter import PermitCommand
from sharkboard.devices.pico import PicoMeter
from sharkboard.devices.pico_port import SerialPort
from sharkboard.devices.pico_protocol import UPDATE, VERSION
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.power import MeterSettings

COPY_SECONDS = 40
BOOT_SECONDS = 10


def firmware_file() -> Path:
    package = Path(__file__).resolve().parents[1]
    in_wheel = package / "firmware" / "main.py"
    return in_wheel if in_wheel.is_file() else package.parents[1] / "firmware" / "main.py"


def install_firmware(settings: MeterSettings) -> str:
    """Returns the port. The old main.py stays until the new one is whole."""
    with closing(SerialPort(settings)) as line:
        port = line.name
        line.write(UPDATE)
        time.sleep(0.3)
    # Without `resume`, mpremote's soft reset would stop the timer that feeds the watchdog.
    command = [sys.executable, "-m", "mpremote", "connect", f"port:{port}", "resume"]
    command += ["cp", str(firmware_file()), ":main.new", "+"]
    command += ["exec", "import os; os.rename('main.new', 'main.py')", "+", "reset"]
    try:
        subprocess.run(command, check=True, capture_output=True, timeout=COPY_SECONDS)
    except subprocess.SubprocessError as error:
        raise SharkboardError(
            f"The board on {port} gave no MicroPython prompt, or the copy broke off. "
            "Replug it and try again; if that fails, put MicroPython on it anew (docs/build.md)."
        ) from error
    if firmware_version(settings, BOOT_SECONDS) != VERSION:
        raise SharkboardError(
            "The firmware was copied, but the Pico does not answer. Replug it and try again."
        )
    return port


def firmware_version(settings: MeterSettings, timeout: float) -> str | None:
    """The protocol version that the Pico answers in, if it does. It is only ever asked to be off."""
    deadline = time.monotonic() + timeout
    with closing(PicoMeter(settings)) as meter:
        while (now := time.monotonic()) < deadline and not meter.firmware:
            meter.heartbeat(now, PermitCommand.OFF, stall_amps=0)
            time.sleep(0.1)
            meter.read(now)
        return meter.firmware
