"""A game in this process, for a `play` that has no daemon."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

from sharkboard.api.feed import event_json
from sharkboard.app.hosting import host
from sharkboard.app.services import open_api
from sharkboard.app.wiring import open_loop
from sharkboard.cli.watch import Printer, watch_game
from sharkboard.game.commands import Start
from sharkboard.game.game import Game
from sharkboard.game.lineup import start_of
from sharkboard.protocol.client import Json
from sharkboard.settings.sections import Settings
from sharkboard.simulator.simulation import Simulation


def play_here(
    settings: Settings,
    simulation: Simulation | None,
    seed: int | None,
    language: str | None,
    request: Json,
    as_json: bool,
) -> None:
    """Plays in real time. The terminal is drawn from another thread, so that it cannot hold up the loop."""
    with host(settings, simulation, seed, language) as (loop, api), ThreadPoolExecutor(1) as pool:
        _start(loop.game, request)  # Bad input gets its one line before anything else is shown.
        say_if_simulated(simulation)
        watching = pool.submit(watch_game, api, request, as_json, "start" if simulation else "wait")
        loop.inbox.arrived.wait(1)  # Starting in the first step keeps a seed's game the same.
        loop.run(until=watching.done)
        watching.result()


def play_fast(settings: Settings, simulation: Simulation, request: Json, as_json: bool) -> None:
    from sharkboard.simulator.playing import play_out

    with open_loop(settings, simulation, aloud=False) as loop:
        printer = Printer(as_json)
        loop.listeners.append(lambda event: printer.print(event_json(event)))
        start = _start(loop.game, request)
        say_if_simulated(simulation)
        # A match's standing, and so its end, comes from the history's service.
        is_match = settings.game.replace(start.options).game == "match"
        with open_api(loop, settings, simulated=True) if is_match else nullcontext():
            play_out(loop, start)


def say_if_simulated(simulation: Simulation | None) -> None:
    if simulation:
        print(
            f"This is a simulation, with seed {simulation.seed}: no real shark or camera is used.",
            file=sys.stderr,
        )


def _start(game: Game, request: Json) -> Start:
    return start_of(request, game.equipment, game.usual_options)
