"""Builds the loop from the settings, on the real table or the simulated one."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from random import Random

from sharkboard.app.sound import open_announcer
from sharkboard.devices.computer import on_a_pi
from sharkboard.game.events import Started
from sharkboard.game.game import Game
from sharkboard.power.interlock import QUEUE_SECONDS, Interlock
from sharkboard.runtime.loop import Loop
from sharkboard.runtime.rig import Rig
from sharkboard.settings.reader import SettingsFile, read_settings_file
from sharkboard.settings.sections import Settings
from sharkboard.simulator.simulation import SIMULATED_DEVICES, Simulation


def simulated_by_default(file: SettingsFile) -> bool:
    """Only on a computer that is no Raspberry Pi, and whose settings name no device."""
    return not on_a_pi() and not file.names_devices


def choose_settings(file: Path | None, simulate: bool, real: bool = False) -> tuple[Settings, bool]:
    """The settings, and whether the table is simulated. Either flag goes before `simulated_by_default`."""
    found = read_settings_file(file, SIMULATED_DEVICES if simulate else None)
    if simulate or real or not simulated_by_default(found):
        return found.settings, simulate
    return Settings.model_validate(dict(found.settings) | SIMULATED_DEVICES), True


@contextmanager
def open_loop(
    settings: Settings,
    simulation: Simulation | None,
    seed: int | None = None,
    aloud: bool = True,
    tolerant: bool = False,
) -> Iterator[Loop]:
    """Without a `simulation` it opens the real devices. `seed` is that of the Pi's dice.

    If `tolerant`, a missing device is a fault of the loop instead of an error.
    """
    with ExitStack() as stack:
        rig: Rig
        if simulation:
            from sharkboard.simulator.playing import seat_family
            from sharkboard.simulator.rig import SimulatedRig

            rig = simulated = SimulatedRig(settings, simulation)
        else:
            from sharkboard.runtime.real_rig import RealRig

            rig = RealRig(settings, stack, tolerant)
        equipment = rig.equipment
        announcer = stack.enter_context(
            open_announcer(settings.speech, equipment.fish, equipment.motor, aloud)
        )
        stack.callback(rig.drive.stop)  # First on the way out, before anything that may be slow to close.
        # A request is on its way for real seconds, however fast the simulated ones pass.
        interlock = Interlock(QUEUE_SECONDS * max(simulation.speed, 1) if simulation else QUEUE_SECONDS)
        game = Game(
            equipment, settings.game, Random(simulation.seed if simulation else seed), interlock=interlock
        )
        loop = Loop(rig, game, announcer)
        loop.listeners.append(lambda event: rig.drive.count_game() if isinstance(event, Started) else None)
        if simulation:
            seat_family(loop, simulated)
        yield loop
