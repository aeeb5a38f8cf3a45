"""A running table: the loop, and the services that commands are handed to."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from sharkboard.devices.computer import on_a_pi, power_off
from sharkboard.history.archive import Archive
from sharkboard.power.diagnosis import Finding
from sharkboard.runtime.loop import Loop
from sharkboard.runtime.service import Service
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

# A real lap runs only on fresh frames, so the learning must not hold them up. Simulated time can wait.
FRAME_TIMEOUT_SECONDS, SIMULATED_FRAME_TIMEOUT_SECONDS = 0.05, 5.0


class Table:
    """`game` and the rig's drive are only for the loop's thread. Other threads go through `loop.call`."""

    def __init__(
        self,
        loop: Loop,
        settings: Settings,
        simulated: bool,
        folder: Path,
        language: str | None,
        doubt_picture: Path | None,
        piper_folder: Path | None,
        say_how_to_pair: Callable[[], None],
    ) -> None:
        rig, frames = loop.rig, loop.rig.frames
        self.loop, self.game, self.rig, self.announcer = loop, loop.game, rig, loop.announcer
        self.folder, self.simulated, self.doubt_picture = folder, simulated, doubt_picture if frames else None
        self.keeps_games = True
        self.started_at, self.on_a_pi = time.time(), on_a_pi()
        self.run_doctor: Callable[[], Sequence[Finding]] = tuple
        """Gives a report its findings. `doctor` stands above the API, so the command line sets this."""

        parts = Parts(frames is not None, rig.button is not None, simulated, piper_folder)
        preferences = Preferences(loop.announcer, settings, folder, language, self.game.equipment, parts)
        frame_timeout = SIMULATED_FRAME_TIMEOUT_SECONDS if simulated else FRAME_TIMEOUT_SECONDS
        light = rig.button.light if rig.button else None
        self.preferences = preferences
        self.board = Board(frames, rig.calibration_file, preferences.expect_fish)
        self.setup = Setup(frames, self.board, preferences, frame_timeout, settings.motor.still_seconds)
        self.history = HistoryRecorder(frames, Archive(folder), lambda: preferences.choices.names)
        self.shutdown = Shutdown(self.history.archive.flushed, None if simulated else power_off)
        self.button = ButtonControl(self.setup, self.history, say_how_to_pair, light)
        self.terminal = TerminalWatch()
        self.speaker = SpeakerWatch(loop.announcer)
        self.reports = ReportRecorder(frames, preferences, self.setup, self.history)
        self.services: list[Service] = [preferences, self.board, self.setup, self.history, self.shutdown]
        """In the order in which they step."""
        self.services += [self.button, self.terminal, self.speaker, self.reports]
        if frames and doubt_picture:
            self.services.append(DoubtPicture(frames, doubt_picture))
