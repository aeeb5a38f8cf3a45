"""`sharkboard play`: one game, through the daemon if there is one."""

import sys
from typing import Annotated

import typer

from sharkboard.cli.options import Seed, SettingsFile, Simulate, Spoken
from sharkboard.cli.watch import watch_game
from sharkboard.protocol import client
from sharkboard.protocol.errors import SharkboardError


def play(
    game: Annotated[
        str | None,
        typer.Option(
            metavar="classic|match|survival",
            help="By default the one chosen last. The page calls survival Together.",
        ),
    ] = None,
    wins: Annotated[int | None, typer.Option(help="2 or 3: the wins that end a match.")] = None,
    young: Annotated[
        bool | None, typer.Option("--young/--no-young", help="A longer game, for young children.")
    ] = None,
    head_start: Annotated[
        list[str] | None, typer.Option(metavar="FISH=SPACES", help="Like red=3 or red=3,blue=1.")
    ] = None,
    small: Annotated[
        list[str] | None,
        typer.Option(metavar="FISH", help="Whose call is repeated if they miss it, like red."),
    ] = None,
    players: Annotated[
        int | None, typer.Option(help="2 to 4, or 1 in survival: the first fish in the box play.")
    ] = None,
    fish: Annotated[
        str | None,
        typer.Option(help="Who plays, like red,blue. By default all that are seen, or not left out."),
    ] = None,
    dice: Annotated[
        str | None, typer.Option(metavar="pi|camera|people", help="Who throws and calls.")
    ] = None,
    pace: Annotated[str | None, typer.Option(metavar="gentle|normal|fast", help="Of the Pi's calls.")] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the events, one JSON object a line.")
    ] = False,
    simulate: Simulate = False,
    fast: Annotated[bool, typer.Option("--fast", help="Simulate without waiting, and in silence.")] = False,
    fast_start: Annotated[
        bool, typer.Option("--fast-start", help="Simulate with the shark at its second mark.")
    ] = False,
    seed: Seed = None,
    language: Spoken = None,
    settings_file: SettingsFile = None,
) -> None:
    """Play one game."""
    request = {
        "game": game and game.lower(),
        "wins": wins,
        "young": young,
        "head_start": ",".join(head_start) if head_start else None,
        "small": ",".join(small) if small else None,
        "players": players,
        "fish": fish or (),
        "dice": dice and dice.lower(),
        "pace": pace and pace.lower(),
    }
    if not simulate and (status := client.running_daemon()):
        if fast or fast_start or not (seed is None and language is None and settings_file is None):
            raise SharkboardError(
                "The daemon is running with its own settings, seed, language and speed. "
                "Leave those options out, or add --simulate."
            )
        if status["simulated"]:
            print("This is a simulation: the daemon uses no real shark or camera.", file=sys.stderr)
        _play_through_daemon(request, as_json)
        return

    # A client of the daemon needs none of these slow imports.
    from sharkboard.app.hosting import choose_table
    from sharkboard.cli.local_game import play_fast, play_here

    settings, simulation = choose_table(settings_file, language, simulate, seed, fast_start)
    if simulation is None and (fast or fast_start):
        raise SharkboardError("--fast and --fast-start are for the simulated table. Add --simulate.")
    if simulation and fast:
        play_fast(settings, simulation, request, as_json)
    else:
        play_here(settings, simulation, seed, language, request, as_json)


def _play_through_daemon(request: client.Json, as_json: bool) -> None:
    try:
        with client.attending():
            watch_game(client, request | client.ATTENDED, as_json)
    except KeyboardInterrupt:
        client.ask("stop")
        raise
