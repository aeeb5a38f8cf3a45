"""A Pico on a cable: the firmware file under real MicroPython, behind a pty that the host code opens."""

import os
import pty
import select
import shutil
import subprocess
import threading
import time
import tty
from contextlib import suppress
from pathlib import Path
from random import Random

from tests.firmware.interpreter import require_micropython
from tests.firmware.stand_in import FIRMWARE

OFFSET = 400
"""What a grounded input is reported to read on an RP2350."""


def eventually(condition, seconds=10, meanwhile=lambda: None):
    end = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < end, "waited in vain"
        meanwhile()
        time.sleep(0.01)
    return result


def raw_pty():
    master, slave = pty.openpty()
    tty.setraw(slave)
    os.set_blocking(master, False)
    return master, slave


class Board:
    def __init__(self, folder: Path, firmware=FIRMWARE):
        self._interpreter = require_micropython()
        self.flash = folder / "flash"
        self.flash.mkdir()
        if firmware:
            shutil.copy(firmware, self.flash / "main.py")
        self.port = folder / "pico"
        self.events = []
        """The time and the words of all that the stand-in hardware has reported."""
        self.permit = self.garbling = self.hung = self._closing = self._resetting = False
        self.pi_switch = True
        self.volts, self.motor_amps = 3.0, 0.2
        self._inputs = os.open(self.flash / "inputs", os.O_WRONLY | os.O_CREAT)
        self._host = self._process = None
        self._lock = threading.RLock()
        self.update_inputs()
        self.reset()
        self.plug()
        self._thread = threading.Thread(target=self._carry)
        self._thread.start()

    def update_inputs(self):
        with self._lock:
            amps = self.motor_amps if self.permit and self.pi_switch else 0
            counts = [OFFSET + round(volts / 3.3 * 65535) for volts in (self.volts / 2, amps * 0.22, 0)]
            os.pwrite(self._inputs, b"%05d %05d %05d %s" % (*counts, b"hang" if self.hung else b"work"), 0)

    def plug(self):
        with self._lock:
            self._host = raw_pty()
            self.port.symlink_to(os.ttyname(self._host[1]))

    def unplug(self):
        """Only the data wires: a Pico that keeps its power is the harder case."""
        with self._lock:
            ends, self._host = self._host or (), None
            self.port.unlink(missing_ok=True)
            for end in ends:
                os.close(end)

    def reset(self):
        with self._lock:
            self._power_off()
            self._usb = raw_pty()
            self._process = subprocess.Popen(
                [self._interpreter, "-i", Path(__file__).with_name("power_on.py")],
                cwd=self.flash,
                env={"HOME": str(self.flash)},
                stdin=self._usb[1],
                stdout=self._usb[1],
                stderr=subprocess.PIPE,
            )
            os.set_blocking(self._process.stderr.fileno(), False)

    def times_of(self, words):
        return [t for t, what in self.events if what == words]

    def close(self):
        self._closing = True
        self._thread.join()
        self._power_off()
        self.unplug()
        os.close(self._inputs)

    def _power_off(self):
        if self._process:
            self._process.kill()
            self._process.communicate()
            for end in self._usb:
                os.close(end)
            self.hung = False
            self._note("permit off")  # The pull-down takes over.

    def _note(self, what):
        self.events.append((time.monotonic(), what))
        if what.startswith("permit"):
            self.permit = what == "permit on"
            self.update_inputs()
        elif what == "reset":
            self.reset()

    def _carry(self):
        random = Random(0)
        while not self._closing:
            with suppress(OSError, ValueError):
                select.select([self._usb[0], self._process.stderr, *(self._host or ())[:1]], [], [], 0.02)
            with self._lock:
                for line in (self._process.stderr.read() or b"").decode().splitlines():
                    self._note(line)
                host = self._host and self._host[0]
                for source, sink in ((host, self._usb[0]), (self._usb[0], host)):
                    with suppress(OSError):
                        data = os.read(source, 1024) if source else b""
                        if data and sink:
                            os.write(sink, random.randbytes(len(data)) if self.garbling else data)
