"""The Pico's USB serial port."""

import os
import termios
from contextlib import suppress

import serial
from serial.tools.list_ports import comports

from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.power import MeterSettings

USB_IDENTITY = (0x2E8A, 0x0005)
"""Raspberry Pi's vendor number, and the product number of MicroPython on its boards."""


class SerialPort:
    """Reads and writes never block. A port that is gone, or full, raises OSError."""

    def __init__(self, settings: MeterSettings) -> None:
        self.name = find_port(settings)
        self._serial = open_port(self.name)

    def read(self) -> bytes:
        return self._serial.read(4096)

    def write(self, data: bytes) -> None:
        # pyserial's own write spins for ever on a full port, even with a write timeout of 0.
        os.write(self._serial.fileno(), data)

    def close(self) -> None:
        with suppress(OSError, termios.error):
            self._serial.reset_output_buffer()  # Closing a terminal waits for what is unsent.
        with suppress(OSError):
            self._serial.close()


def find_port(settings: MeterSettings) -> str:
    """The port of the settings, or else the one with a Pico's USB ids. Its ttyACM number can change."""
    if settings.port:
        return settings.port
    try:
        ports = [port.device for port in comports() if (port.vid, port.pid) == USB_IDENTITY]
    except (OSError, TypeError, ValueError):  # pyserial's, when a device goes while it is being listed.
        ports = []
    if not ports:
        raise SharkboardError(
            "No Pico with MicroPython is plugged in. Use a USB cable that carries data; a new Pico needs "
            "MicroPython first (docs/build.md)."
        )
    if len(ports) > 1:
        raise SharkboardError(
            f"Several Picos are plugged in ({', '.join(sorted(ports))}). "
            "Set meter.port to the right one's name under /dev/serial/by-id."
        )
    return ports[0]


def open_port(name: str) -> serial.Serial:
    try:
        return serial.Serial(name, 115200, timeout=0, exclusive=True)
    except (OSError, ValueError, termios.error) as error:
        code = getattr(error, "errno", None)
        raise SharkboardError(
            f"The Pico's port {name} cannot be opened ({os.strerror(code) if code else 'no serial port'}). "
            "Plug it in, join the group dialout, and close other programs that use it."
        ) from error
