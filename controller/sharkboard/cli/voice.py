"""`sharkboard voice`: a natural voice from Piper's collection.

A running daemon is asked to do the work. Speech is slow to import, so that waits until there is none.
"""

import time
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from sharkboard.cli.options import AsJson, SettingsFile
from sharkboard.cli.output import show
from sharkboard.protocol import client
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.paths import state_folder
from sharkboard.speech.language import Language, load_language

voice = typer.Typer(no_args_is_help=True, help="A natural voice in place of the built-in one.")
Code = Annotated[
    str | None, typer.Argument(metavar="[da|en]", help="The language. The one that is spoken if left out.")
]


@voice.command()
def install(language: Code = None, settings: SettingsFile = None, as_json: AsJson = False) -> None:
    """Fetch the language's Piper voice, about 64 MB, and show its licence."""
    daemon = _daemon()
    spoken = _spoken_language(daemon, settings)
    chosen = load_language(language or spoken)
    code, name = chosen.code, chosen.piper
    licence = _show_progress(_fetch_by_daemon(code) if daemon else _fetch_here(chosen), on_stderr=as_json)
    lines = [f"{name} is installed, and matches the checksums of Piper's collection."]
    if code == spoken:
        lines.append("It takes over phrase by phrase in Sharkboard's next few minutes.")
    else:
        lines.append(f'It speaks once that language is chosen: on the page, or with language = "{code}".')
    fields = {"language": code, "voice": name, "installed": True, "licence": licence}
    show(as_json, fields, lines, simulated=bool(daemon and daemon["simulated"]))


@voice.command()
def remove(language: Code = None, settings: SettingsFile = None, as_json: AsJson = False) -> None:
    """Go back to the built-in voice. Your own recordings stay."""
    daemon = _daemon()
    chosen = load_language(language or _spoken_language(daemon, settings))
    if daemon:
        client.ask("remove_voice", language=chosen.code)
    else:
        from sharkboard.speech.voices import Voices

        Voices(state_folder()).remove(chosen)
    fields = {"language": chosen.code, "voice": chosen.piper, "installed": False}
    lines = [f"{chosen.piper} is not installed now."]
    show(as_json, fields, lines, simulated=bool(daemon and daemon["simulated"]))


def _daemon() -> Json | None:
    """The status of a running daemon, but not of a demo, whose voices go into a temporary folder."""
    status = client.running_daemon()
    return status if status and status["keeps_games"] else None


def _spoken_language(daemon: Json | None, settings: Path | None) -> str:
    if daemon:
        return str(daemon["choices"]["language"])
    from sharkboard.settings.choices import ChoiceFile
    from sharkboard.settings.reader import load_settings

    return ChoiceFile(load_settings(settings), state_folder()).current.language


def _fetch_by_daemon(code: str) -> Iterator[Json]:
    client.ask("install_voice", language=code)
    while (reply := client.ask("voice", language=code))["stage"] == "fetching":
        yield reply["download"]
        time.sleep(0.2)
    if problem := reply["problem"]:
        raise SharkboardError(problem["text"], problem["kind"])
    yield reply["download"]


def _fetch_here(language: Language) -> Iterator[Json]:
    from sharkboard.speech.download import VoiceFiles

    return map(asdict, VoiceFiles(state_folder(), language.piper).fetch())


def _show_progress(downloads: Iterable[Json], on_stderr: bool) -> str:
    """A bar, and above it the licence as soon as that has come. Returns the licence."""
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    licence, console = "", Console(stderr=on_stderr)
    columns = "Fetching the voice", BarColumn(), DownloadColumn()
    with Progress(*columns, console=console, transient=True) as bar:
        task = bar.add_task("", total=None)
        for download in downloads:
            if download["licence"] != licence:
                licence = download["licence"]
                console.print(f"\n{licence}\n", markup=False, highlight=False)
            bar.update(task, completed=download["done"], total=download["total"] or None)
    return licence
