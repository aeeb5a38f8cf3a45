"""The parts of a running table that commands are handed to."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sharkboard.devices.computer import on_a_pi
from sharkboard.game.game import Game
from sharkboard.power.diagnosis import Finding
from sharkboard.runtime.loop import Loop
from sharkboard.runtime.rig import Rig
from sharkboard.services.button import ButtonControl
from sharkboard.services.history import HistoryRecorder
from sharkboard.services.preferences import Preferences
from sharkboard.services.reports import ReportRecorder
from sharkboard.services.setup.board import Board
from sharkboard.services.setup.flow import Setup
from sharkboard.services.shutdown import Shutdown
from sharkboard.services.speaker_watch import SpeakerWatch
from sharkboard.services.terminal import TerminalWatch


@dataclass
class Table:
    loop: Loop
    game: Game
    """Only for the loop's thread, as is the rig's drive. Other threads go through `loop.call`."""
    rig: Rig
    folder: Path
    simulated: bool
    doubt_picture: Path | None
    preferences: Preferences
    board: Board
    setup: Setup
    history: HistoryRecorder
    shutdown: Shutdown
    button: ButtonControl
    terminal: TerminalWatch
    speaker: SpeakerWatch
    reports: ReportRecorder
    run_doctor: Callable[[], Sequence[Finding]] = tuple
    """Gives a report its findings. `doctor` stands above the API, so the command line sets this."""
    started_at: float = field(default_factory=time.time)
    on_a_pi: bool = field(default_factory=on_a_pi)
