"""The lowest layer of a Pico and of a sound card, on the simulation's clock."""

import os
import sys
from contextlib import suppress
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

from sharkboard.devices.mcp3008 import AMPS_CHANNEL, VOLTS_CHANNEL
from sharkboard.devices.meter import REFERENCE_VOLTS
from sharkboard.devices.pico_install import firmware_file
from sharkboard.protocol.audio import SAMPLE_RATE
from tests.firmware.board import raw_pty


class Pico:
    """The firmware's own classes, under this Python and behind a pty."""

    def __init__(self, port, electrics, random):
        self.port, self._electrics, self._random = port, electrics, random
        self.fault, self._ends, self._now = None, (), 0.0
        machine = MagicMock(ADC=self._adc)
        machine.Pin.return_value = SimpleNamespace(value=lambda level: None)
        self._code = {}
        with patch.dict(sys.modules, machine=machine, micropython=MagicMock()):
            exec(firmware_file().read_text().removesuffix("feeder = main()\n"), self._code)
        self._code["time"] = SimpleNamespace(ticks_ms=lambda: self._now * 1000, ticks_diff=lambda a, b: a - b)
        self._code["sys"] = SimpleNamespace(stdout=SimpleNamespace(buffer=self))
        self._reset()
        self.step(0.0)

    @property
    def permit(self):
        return self._permit.state == b"on"

    def step(self, now):
        self._now = now
        if self.fault == "reset":
            self._reset()
        self._permit.check(self._meter.sample())
        if self.fault == "unplugged":
            self.close()
        elif not self._ends:
            self._ends = raw_pty()
            self.port.symlink_to(os.ttyname(self._ends[1]))
        elif self.fault != "deaf":
            with suppress(BlockingIOError):
                for line in self._on_the_line(os.read(self._ends[0], 4096)).split(b"\n"):
                    self._code["answer"](line, self._permit, self._meter)

    def write(self, data):
        os.write(self._ends[0], self._on_the_line(data))

    def close(self):
        ends, self._ends = self._ends, ()
        self.port.unlink(missing_ok=True)
        for end in ends:
            os.close(end)

    def _on_the_line(self, data):
        return self._random.randbytes(len(data)) if self.fault == "garbled" else data

    def _reset(self):
        self._permit, self._meter = self._code["Permit"](), self._code["Meter"]()

    def _adc(self, pin):
        if pin == self._code["ZERO_PIN"]:
            return SimpleNamespace(read_u16=lambda: 0)
        channel = VOLTS_CHANNEL if pin == self._code["VOLTS_PIN"] else AMPS_CHANNEL
        return SimpleNamespace(
            read_u16=lambda: max(round(self._electrics._volts_at(channel) / REFERENCE_VOLTS * 65535), 0)
        )


class SoundCard:
    """Stands for miniaudio's device. One that is stalled takes no samples."""

    stalled, running = False, True

    def start(self, stream):
        self._stream = stream

    def pull(self, seconds):
        if not self.stalled:
            self._stream.send(round(seconds * SAMPLE_RATE))

    def close(self):
        pass
