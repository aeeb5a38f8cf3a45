"""`sharkboard backup` and `restore`: settings, calibration, choices, voices and history in one file."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from sharkboard.app.signals import exit_on_signals
from sharkboard.cli.options import AsJson, Force, SettingsFile, path_argument
from sharkboard.cli.output import ExitCode, check_output_file, show
from sharkboard.game.phase import BETWEEN_GAMES
from sharkboard.protocol import client, paths
from sharkboard.protocol.errors import SharkboardError


def backup(
    file: Annotated[Path, path_argument(help="The zip file to write.")],
    force: Force = False,
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Save the settings, calibration, choices, voices and history in one file."""
    from sharkboard.app.backup import make_backup
    from sharkboard.history.store import NAME

    check_output_file(file, force=force)
    exit_on_signals()
    waiting, notes, simulated = {}, [], False
    try:
        if running := client.running_daemon():
            simulated = running["simulated"]
            waiting[f"{paths.SIMULATED}/{NAME}" if simulated else NAME] = client.ask("waiting_games")["games"]
    except SharkboardError as error:
        notes.append(f"Left out: any game that the daemon has not yet written. {error}")
    transferred = make_backup(file.resolve(), settings or paths.settings_file(), waiting, *notes)
    fields = {"file": str(file), **asdict(transferred)}
    show(as_json, fields, [f"Saved in {file}: {transferred}."], simulated=simulated)
    for note in transferred.notes:
        print(note, file=sys.stderr)
    raise typer.Exit(ExitCode.WARNING if transferred.notes else ExitCode.OK)


def restore(
    file: Annotated[Path, path_argument(help="A file from `sharkboard backup`.")],
    settings: SettingsFile = None,
    as_json: AsJson = False,
) -> None:
    """Put a backup in place. Its games join those here, and what it replaces is kept."""
    from sharkboard.app.restore import restore_files, unpacked

    exit_on_signals()
    with unpacked(file) as files:
        running = client.running_daemon()
        if running and (running["phase"] not in BETWEEN_GAMES or running["setup"]):
            message = "A game or a set-up is under way. Nothing was changed. End it, and restore again."
            raise SharkboardError(message, kind="busy")
        try:
            transferred = restore_files(files, settings or paths.settings_file() or paths.new_settings_file())
        finally:
            if running:
                _reload()
    fields = {"file": str(file), **asdict(transferred)}
    lines = [f"Restored: {transferred}.", *transferred.notes]
    show(as_json, fields, lines, simulated=bool(running and running["simulated"]))


def _reload() -> None:
    try:
        client.ask("reload")
    except SharkboardError as error:
        print(f"The daemon has not taken it up: {error} Restart Sharkboard.", file=sys.stderr)
