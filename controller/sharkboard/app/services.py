"""Adds the services and the API to a loop, and connects the button."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sharkboard.api.api import Api
from sharkboard.api.table import Table
from sharkboard.devices.button import Button
from sharkboard.game.events import Notice
from sharkboard.protocol.errors import SharkboardError
from sharkboard.runtime.loop import Loop
from sharkboard.runtime.service import Actions, Snapshot
from sharkboard.services.button import ButtonControl
from sharkboard.settings.sections import Settings
from sharkboard.speech.announcer import Announcer


@contextmanager
def open_api(
    loop: Loop,
    settings: Settings,
    simulated: bool,
    folder: Path | None = None,
    language: str | None = None,
    doubt_picture: Path | None = None,
    piper_folder: Path | None = None,
) -> Iterator[Api]:
    """Without a `folder`, history and choices go into a temporary one."""

    def say_how_to_pair() -> None:
        threading.Thread(
            target=_say_how_to_pair, args=(api, loop.announcer), name="pairing", daemon=True
        ).start()

    with ExitStack() as stack:
        home = folder or Path(stack.enter_context(TemporaryDirectory(prefix="sharkboard")))
        table = Table(loop, settings, simulated, home, language, doubt_picture, piper_folder, say_how_to_pair)
        table.keeps_games = folder is not None
        for service in table.services:
            stack.callback(service.close)
        stack.callback(table.rig.drive.stop)  # First on the way out, before anything that may be slow.
        loop.add(table.services)
        api = Api(table)
        if table.rig.button:
            _connect(table.rig.button, table.button, loop)
        yield api


def _connect(button: Button, control: ButtonControl, loop: Loop) -> None:
    """The callbacks run in the button's thread. A press is dated to its start, so a later Stop wins."""
    down_at = loop.rig.now()

    def down() -> None:
        nonlocal down_at
        down_at = loop.rig.now()
        if not loop.interrupt():
            loop.submit(control.down)

    def up() -> None:
        loop.submit(control.up, down_at)

    button.connect(down, up)


def _say_how_to_pair(api: Api, announcer: Announcer) -> None:
    loop = api.table.loop
    try:
        found = api.ask("pair")
    except SharkboardError:
        loop.submit(lambda snapshot: [Notice(snapshot.now, "no_page", "The page for phones is not running.")])
        return
    address = f"{found['ip'] or found['host']}:{found['port']}"
    line = announcer.phrasebook.introduction(address, found["code"])
    if voice := announcer.voice:
        for part in line.parts:  # The letters of a host's name are not made beforehand.
            voice.clip(part)

    def say(snapshot: Snapshot) -> Actions:
        if not snapshot.under_way:  # So long a line would hold up a countdown or the dice.
            announcer.say(snapshot.now, line)
        return ()

    loop.submit(say)
