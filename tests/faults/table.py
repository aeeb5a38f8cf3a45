"""A real process with its motor running, and the faults that can befall it."""

import os
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

from sharkboard.protocol.client import ask
from sharkboard.protocol.errors import SharkboardError
from tests.firmware.board import Board, eventually


class WiredTable:
    def __init__(self, folder, meter, command):
        self.board = Board(folder) if meter == "pico" else None
        port = f'port = "{self.board.port}"' if self.board else ""
        (folder / "settings.toml").write_text(
            f'[motor]\nkind = "gpio"\n[meter]\nkind = "{meter}"\n{port}\n[speech]\nvolume = 0\n'
        )
        self.permit_counts = self.board is not None
        self.levels = []
        """The time and level of each write to the Pi's pin."""
        reading, writing = os.pipe()
        self.process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("wired_daemon.py"), *command],
            env=os.environ | {"PIN_FD": str(writing)},
            pass_fds=[writing],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        os.close(writing)
        self._follower = threading.Thread(target=self._follow_pin, args=[reading])
        self._follower.start()

    @property
    def pin_high(self):
        return bool(self.levels and self.levels[-1][1])

    @property
    def motor_on(self):
        return self.pin_high and (not self.permit_counts or self.board.permit)

    def play(self):
        """Starts a game. If a lease lapses on a busy machine, it resumes as a person would."""

        def swims():
            assert self.process.poll() is None
            with suppress(SharkboardError):
                if command := {"idle": "play", "paused": "resume"}.get(ask("status")["phase"]):
                    ask(command)
            time.sleep(0.1)
            return self.motor_on and time.monotonic() - self.levels[-1][0] > 0.5

        eventually(swims, seconds=60)

    def order(self, what):
        self.process.stdin.write(what.encode())

    def time_to_off(self, cause, timeout):
        """Seconds until the motor was off and which switch opened first, or None if it ran on."""
        began = time.monotonic()
        began = cause(self) or began
        while self.motor_on and time.monotonic() < began + timeout:
            time.sleep(0.01)
        time.sleep(0.05)
        offs = [(t, "pin") for t, level in self.levels if not level]
        offs += [(t, "permit") for t in self.board.times_of("permit off")] if self.permit_counts else []
        return min(((t - began, switch) for t, switch in offs if t >= began), default=None)

    def stall(self):
        if self.board:
            self.board.motor_amps = 1.4
            self.board.update_inputs()
        self.order("stall")

    def lose_meter(self):
        if self.board:
            self.board.hung = True
            self.board.update_inputs()
        self.order("no-meter")

    def reset_pico(self):
        """The permit's fall at a reset is only modelled here, so this times the Pi's own reaction."""
        self.permit_counts = False
        self.board.reset()

    def stop_on_a_full_disk(self):
        """A full disk is no reason to stop, so this times a Stop after a write has failed."""
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (0, 0))
        ask("cells", chemistry="alkaline")
        eventually(lambda: ask("power")["storage_problem"])
        assert self.motor_on
        began = time.monotonic()
        ask("stop")
        return began

    def close(self):
        self.process.kill()
        self.process.communicate()
        self._follower.join()
        if self.board:
            self.board.close()

    def _follow_pin(self, descriptor):
        with os.fdopen(descriptor) as lines:
            for level, t in map(str.split, lines):
                self.levels.append((float(t), level == "1"))
                if self.board:
                    self.board.pi_switch = self.pin_high
                    self.board.update_inputs()


@contextmanager
def wired_table(meter, command=("daemon",)):
    # pytest's own folders are too long for the name of a socket.
    with tempfile.TemporaryDirectory() as folder:
        places = {"SHARKBOARD_STATE": folder, "SHARKBOARD_SETTINGS": f"{folder}/settings.toml"}
        with patch.dict(os.environ, places):
            table = WiredTable(Path(folder), meter, command)
            try:
                yield table
            finally:
                table.close()


def send(number):
    return lambda table: table.process.send_signal(number)


def order(what):
    return lambda table: table.order(what)


EXITS = {
    "SIGTERM": send(signal.SIGTERM),
    "SIGINT": send(signal.SIGINT),
    "SIGHUP": send(signal.SIGHUP),
    "exception in the loop": order("loop-error"),
    "exception in another thread": order("thread-error"),
}
DEATHS = {"SIGKILL": send(signal.SIGKILL), "SIGSTOP": send(signal.SIGSTOP)}
HOLD_UPS = {
    "stuck game loop": order("stuck-loop"),
    "stuck camera": order("stuck-camera"),
    "meter lost": WiredTable.lose_meter,
    "stall": WiredTable.stall,
    "full disk, then Stop": WiredTable.stop_on_a_full_disk,
}
SERIAL_FAULTS = {
    "serial unplugged": lambda table: table.board.unplug(),
    "garbage on the line": lambda table: setattr(table.board, "garbling", True),
    "Pico reset": WiredTable.reset_pico,
}
FAULTS = EXITS | DEATHS | HOLD_UPS | SERIAL_FAULTS
