"""The work of `stop` and `motor stop`, apart from the other commands so that it starts with few imports."""

from pathlib import Path

from sharkboard.cli.output import print_json
from sharkboard.protocol.client import NoDaemon, ask
from sharkboard.protocol.errors import SharkboardError


def stop_game(as_json: bool = False) -> None:
    try:
        status = ask("stop")
    except NoDaemon as error:
        raise SharkboardError(
            "The daemon is not running, so no game is on. If the shark swims, use `sharkboard motor stop`."
        ) from error
    if as_json:
        print_json(status, simulated=status["simulated"])
    else:
        print("No game is on.")


def stop_motor(settings_file: Path | None = None, as_json: bool = False) -> None:
    from sharkboard.cli.findings import Result, conclude
    from sharkboard.diagnostics.halt import halt

    source, finding = halt(settings_file)
    conclude(source, Result([finding]), as_json)
