"""`sharkboard daemon`: owns the devices and plays game after game."""

import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from sharkboard.api.api import Api
from sharkboard.app.hosting import host_daemon
from sharkboard.cli.local_game import say_if_simulated
from sharkboard.cli.options import Seed, SettingsFile, Simulate, Spoken, typed_number
from sharkboard.devices.computer import on_a_pi
from sharkboard.diagnostics.checkup import check_all
from sharkboard.game.record import VERDICTS
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.paths import socket_file
from sharkboard.settings.web import check_listen
from sharkboard.web.opening import open_page, usual_host

MIN_SPEED, MAX_SPEED = 0.1, 100
Listen = Annotated[
    str | None,
    typer.Option(metavar="HOST:PORT|none", help="Where the page is served, instead of web.listen."),
]
LOGGED_EVENTS = ("start", "doubt", "eaten", "spared", *VERDICTS, "withdrawn", "paused", "stopped", "notice")


def daemon(
    simulate: Simulate = False,
    listen: Listen = None,
    speed: Annotated[
        float,
        typer.Option(
            metavar="NUMBER", parser=typed_number, help="Simulated seconds a real second. Silent unless 1."
        ),
    ] = 1.0,
    new_table: Annotated[
        bool, typer.Option("--new-table", help="Simulate a table that has not been set up yet.")
    ] = False,
    seed: Seed = None,
    language: Spoken = None,
    settings_file: SettingsFile = None,
) -> None:
    """Own the devices, serve the page and play game after game. The other commands are its clients."""
    listen = check_listen_option(listen)
    if (speed != 1 or new_table) and not simulate:
        raise SharkboardError("--speed and --new-table are for the simulated table. Add --simulate.")
    if not MIN_SPEED <= speed <= MAX_SPEED:
        raise SharkboardError(f"--speed goes from {MIN_SPEED} to {MAX_SPEED}.")
    with host_daemon(settings_file, language, simulate, seed, speed, not new_table) as hosted:
        host = usual_host(on_a_pi(), simulated=hosted.simulation is not None)
        with open_page(hosted.api, hosted.settings.web, hosted.api.table.folder, host, listen) as pairing:
            say_if_simulated(hosted.simulation)
            if problem := hosted.api.table.announcer.speaker_state.problem:
                print(problem.text, file=sys.stderr)
            print(f"Ready on {socket_file()}. Start a game with `sharkboard play`.", flush=True)
            if pairing:
                address = pairing.address.url(pairing.address.host)
                print(f"The page is at {address}. Get in with `sharkboard pair`.", flush=True)
            run_table(hosted.api, settings_file)


def run_table(api: Api, settings_file: Path | None, log: bool = True) -> None:
    """Runs the loop until the process is ended."""
    api.table.run_doctor = lambda: check_all(settings_file, False, None, move=False, timed=False)[1]
    if log:
        threading.Thread(target=_log_events, args=(api,), name="log", daemon=True).start()
    api.table.loop.run()


def check_listen_option(typed: str | None) -> str | None:
    try:
        return None if typed is None else check_listen(typed)
    except ValueError as error:
        raise SharkboardError(f"--listen: {error}") from error


def _log_events(api: Api) -> None:
    """Prints the main events. It runs in its own thread, so that a slow disk cannot hold up the loop."""
    with suppress(SharkboardError, OSError):
        for event in api.follow(quiet_seconds=5):
            if event.get("event") in LOGGED_EVENTS:
                sys.stdout.write(f"{event['text']}\n")
                sys.stdout.flush()
