"""Runs the loop in this process, for `daemon` and for a `play` that has no daemon."""

import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from sharkboard.api.api import Api
from sharkboard.api.server import claim, serve
from sharkboard.app.notify import Systemd
from sharkboard.app.services import open_api
from sharkboard.app.signals import exit_on_signals
from sharkboard.app.wiring import choose_settings, open_loop
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.languages import language_code
from sharkboard.protocol.paths import DOUBT_PICTURE, SIMULATED, socket_file, state_folder
from sharkboard.runtime.loop import Loop
from sharkboard.settings.sections import Settings
from sharkboard.simulator.simulation import SIMULATED_DEVICES, Simulation

SWITCH_SECONDS = 0.001  # A Stop crosses several threads, and would wait Python's default 5 ms in each.


def choose_table(
    file: Path | None, language: str | None, simulate: bool, seed: int | None, fast_start: bool = False
) -> tuple[Settings, Simulation | None]:
    settings, simulate = choose_settings(file, simulate)
    if language is not None:
        speech = settings.speech.model_copy(update={"language": language_code(language)})
        settings = settings.model_copy(update={"speech": speech})
    if not simulate:
        return settings, None
    return settings, Simulation(random.randrange(10_000) if seed is None else seed, fast_start)


@dataclass(frozen=True)
class Daemon:
    loop: Loop
    api: Api
    settings: Settings
    simulation: Simulation | None


@contextmanager
def host_daemon(
    file: Path | None,
    language: str | None,
    simulate: bool,
    seed: int | None,
    speed: float = 1.0,
    calibrated: bool = True,
) -> Iterator[Daemon]:
    """Builds the daemon's table. With broken settings or a missing device it runs with the motor off."""
    language, broken = language and language_code(language), None
    try:
        settings, simulation = choose_table(file, language, simulate, seed)
    except SharkboardError as error:
        if file and not file.is_file():
            raise
        broken = error.problem.under("settings", "Then restart Sharkboard.")
        devices = SIMULATED_DEVICES if simulate else {}
        settings = Settings.model_validate(devices | {"camera": {"source": "none"}})
        simulation = Simulation(seed or 0) if simulate else None
    simulation = simulation and replace(simulation, speed=speed, calibrated=calibrated, answers=False)
    with host(settings, simulation, seed, language, as_daemon=True) as (loop, api):
        if broken:
            loop.faults.insert(0, broken)
        for problem in (*loop.obstacles, loop.rig.camera_problem()):
            if problem:
                print(problem.text, file=sys.stderr)
        systemd = Systemd()
        loop.after_step.append(lambda: systemd.alive(loop.under_way or loop.rig.drive.running))
        try:
            yield Daemon(loop, api, settings, simulation)
        finally:
            loop.rig.drive.stop()
            systemd.alive()  # Closing may take longer than a running motor is allowed.


@contextmanager
def host(
    settings: Settings,
    simulation: Simulation | None,
    seed: int | None,
    language: str | None = None,
    as_daemon: bool = False,
) -> Iterator[tuple[Loop, Api]]:
    """Builds a table and serves its socket. A one-off simulation stores nothing, and can do without it."""
    exit_on_signals()
    sys.setswitchinterval(SWITCH_SECONDS)
    state, simulated = state_folder(), simulation is not None
    throwaway = simulated and not as_daemon
    folder = None if throwaway else state / SIMULATED if simulated else state
    with ExitStack() as stack:
        try:
            stack.enter_context(claim(socket_file()))
            has_socket = True
        except SharkboardError:
            if not throwaway:
                raise
            has_socket = False
        aloud = simulation is None or simulation.speed == 1
        loop = stack.enter_context(open_loop(settings, simulation, seed, aloud, tolerant=as_daemon))
        picture = (folder or state) / DOUBT_PICTURE if has_socket else None
        voices = None if throwaway else state  # A fetched voice serves the simulated daemon too.
        api = stack.enter_context(open_api(loop, settings, simulated, folder, language, picture, voices))
        if has_socket:
            stack.enter_context(serve(api, socket_file()))
        yield loop, api
