"""The commands that steer a running game."""

from typing import Annotated

import typer

from sharkboard.cli.headline import headline
from sharkboard.cli.options import AsJson
from sharkboard.cli.output import print_json, show
from sharkboard.cli.stop import stop_game
from sharkboard.protocol.client import Json, ask

InDoubt = typer.Argument(help="A colour. By default the fish in doubt.", show_default=False)


def pause(as_json: AsJson = False) -> None:
    """Stop the shark at once and keep the game."""
    _show(ask("pause"), as_json)


def resume(as_json: AsJson = False) -> None:
    """Go on with a paused game, after a countdown."""
    _show(ask("resume"), as_json)


def stop(as_json: AsJson = False) -> None:
    """Stop the shark at once and end the game."""
    stop_game(as_json)


def eaten(fish: Annotated[list[str] | None, InDoubt] = None, as_json: AsJson = False) -> None:
    """Say that a fish is eaten. Name several if they went at the same time."""
    _show(ask("eaten", fish=" ".join(fish or ())), as_json)


def spare(fish: Annotated[str | None, InDoubt] = None, as_json: AsJson = False) -> None:
    """Say that a fish is not eaten: answer a doubt, or overrule the referee."""
    _show(ask("spare", fish=fish), as_json)


def doubt(fish: Annotated[str, typer.Argument(help="A colour.")], as_json: AsJson = False) -> None:
    """Stop the shark and ask whether a fish is eaten."""
    _show(ask("doubt", fish=fish), as_json)


def park(
    mark: Annotated[str | None, typer.Argument(metavar="[start|fast]", show_default=False)] = None,
    as_json: AsJson = False,
) -> None:
    """Drive the shark to the start line, or to the mark for a faster game."""
    found = ask("park", mark=mark and mark.lower())
    _show(found, as_json, "The shark is at its mark." if found["parked"] else None)


def status(as_json: AsJson = False) -> None:
    """Show the game, the shark and the cells."""
    found = ask("status")
    if as_json:
        print_json(found, simulated=found["simulated"])
        return
    # Only this command draws, and rich is slow to import.
    from rich.console import Console

    from sharkboard.cli.view import table_view

    Console().print(table_view(found))


def _show(status: Json, as_json: bool, line: str | None = None) -> None:
    show(as_json, status, [line or headline(status)], simulated=status["simulated"])
