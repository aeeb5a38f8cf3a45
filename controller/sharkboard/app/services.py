"""Adds the services to the loop: choices, set-up, history, the button and packing away."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sharkboard.api.api import Api
from sharkboard.api.table import Table
from sharkboard.devices.button import Button
from sharkboard.devices.computer import power_off
from sharkboard.game.events import Notice
from sharkboard.history.archive import Archive
from sharkboard.protocol.errors import SharkboardError
from sharkboard.runtime.loop import Loop
from sharkboard.runtime.service import Orders, Service, Snapshot
from sharkboard.services.button import ButtonControl
from sharkboard.services.doubt_picture import DoubtPicture
from sharkboard.services.history import HistoryRecorder
from sharkboard.services.preferences import Parts, Preferences
from sharkboard.services.reports import ReportRecorder
from sharkboard.services.setup.board import Board
from sharkboard.services.setup.flow import Setup
from sharkboard.services.shutdown import Shutdown
from sharkboard.services.speaker_watch import SpeakerWatch
from sharkboard.services.terminal import TerminalWatch
from sharkboard.settings.sections import Settings
from sharkboard.speech.announcer import Announcer

# A real lap runs only on fresh frames, so the learning must not hold them up. Simulated time can wait.
FRAME_TIMEOUT_SECONDS, SIMULATED_FRAME_TIMEOUT_SECONDS = 0.05, 5.0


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
    """With no folder, nothing outlasts the process."""

    def introduce() -> None:
        threading.Thread(target=_say_how_to_pair, args=(api, announcer), name="pairing", daemon=True).start()

    game, announcer, rig, frames = loop.game, loop.announcer, loop.rig, loop.rig.frames
    with ExitStack() as stack:
        folder = folder or Path(stack.enter_context(TemporaryDirectory(prefix="sharkboard")))
        parts = Parts(frames is not None, rig.button is not None, simulated, piper_folder)
        preferences = Preferences(announcer, settings, folder, language, game.equipment, parts)
        board = Board(frames, rig.calibration_file, preferences.expect_fish)
        frame_timeout = SIMULATED_FRAME_TIMEOUT_SECONDS if simulated else FRAME_TIMEOUT_SECONDS
        setup = Setup(frames, board, preferences, frame_timeout, settings.motor.still_seconds)
        history = HistoryRecorder(frames, Archive(folder), lambda: preferences.choices.names)
        shutdown = Shutdown(history.archive.flushed, None if simulated else power_off)
        button = ButtonControl(setup, history, introduce, rig.button.light if rig.button else None)
        terminal = TerminalWatch()
        services: list[Service] = [preferences, board, setup, history, shutdown, button, terminal]
        services.append(speaker := SpeakerWatch(announcer))
        reports = ReportRecorder(frames, lambda: preferences.choices, setup.describe, lambda: history.last)
        services.append(reports)
        if frames and doubt_picture:
            services.append(DoubtPicture(frames, doubt_picture))
        for service in services:
            stack.enter_context(closing(service))
        stack.callback(rig.drive.stop)  # First on the way out, before anything that may be slow.
        loop.add(services)
        picture = doubt_picture if frames else None
        api = Api(
            Table(
                loop,
                game,
                rig,
                folder,
                simulated,
                picture,
                preferences,
                board,
                setup,
                history,
                shutdown,
                button,
                terminal,
                speaker,
                reports,
            )
        )
        if rig.button:
            _connect(rig.button, button, loop)
        yield api


def _connect(button: Button, control: ButtonControl, loop: Loop) -> None:
    """In the button's own thread. A press counts from when it went down, so that a later Stop wins."""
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

    def say(snapshot: Snapshot) -> Orders:
        announcer.say(snapshot.now, line)
        return ()

    loop.submit(say)
