"""The motor and meter as the diagnostics reach them: through the daemon, or on a loop of their own.

This module is quick to import. What opens devices is in `local_bench`.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from sharkboard.devices.errors import PartError
from sharkboard.protocol.client import ATTENDED, Json, ask, attending, running_daemon
from sharkboard.protocol.errors import SharkboardError
from sharkboard.simulator.faults import Fault

SETTLING_SECONDS = 1.5
"""Long enough for the watchdog to measure the pack, and to notice a motor that is stuck on."""
TEST_SECONDS = 8.0


class Source(NamedTuple):
    """Where a command's figures come from."""

    name: str
    simulated: bool = False


DEVICES, SIMULATION = Source("devices"), Source("simulation", True)


class Bench:
    """Reaches the motor and the meter through the daemon. `LocalBench` does without one."""

    def __init__(self, source: Source) -> None:
        self.source = source

    def ask(self, command: str, **arguments: Any) -> Json:
        """Runs one of the commands in `api.power`."""
        return ask(command, **arguments)

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)

    def run(self, seconds: float) -> None:
        """Counts down, runs the motor, and returns once it is off."""
        try:
            with attending():
                status = ask("motor_run", seconds=seconds, **ATTENDED)
                while status["errand"] or status["power"]["running"]:
                    time.sleep(0.1)
                    status = ask("status")
        except KeyboardInterrupt:
            ask("stop")
            raise


def lost_devices(status: Json) -> PartError | None:
    """Why the daemon runs without its devices, if it does. It then looks like a build with nothing wired."""
    problems = {problem["kind"]: problem["text"] for problem in status["problems"]}
    if "settings" in problems:
        return PartError("settings", f"When the daemon started: {problems['settings']}")
    return PartError("gpio", problems["device"]) if "device" in problems else None


@contextmanager
def open_bench(
    settings_file: Path | None,
    simulate: bool = False,
    fault: Fault | None = None,
    moves: bool = False,
    real: bool = False,
) -> Iterator[Bench]:
    """`moves` opens the speaker and the camera too, for the countdown and the lap time.

    Unless `real`, a computer that is no Pi and names no device is given the simulated table.
    """
    if fault and not simulate:
        raise SharkboardError("--fault is a fault of the simulated table. Add --simulate.")
    if not simulate and (status := running_daemon()):
        if error := lost_devices(status):
            raise error
        yield _announced(Bench(Source("daemon", status["simulated"])))
        return
    from sharkboard.app.wiring import choose_settings
    from sharkboard.diagnostics.local_bench import device_bench, simulated_bench

    settings, simulate = choose_settings(settings_file, simulate, real)
    with simulated_bench(settings, fault) if simulate else device_bench(settings, moves) as bench:
        yield _announced(bench)


def _announced(bench: Bench) -> Bench:
    if bench.source.simulated:
        print("This is a simulation: no real motor or cells are used.", file=sys.stderr)
    return bench
