"""What the loop is wired to: the devices and the clock of one table."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from sharkboard.devices.button import Button
from sharkboard.devices.drive import Drive
from sharkboard.game.commands import Launch
from sharkboard.game.equipment import Equipment
from sharkboard.protocol.options import Options
from sharkboard.protocol.problems import Problem
from sharkboard.runtime.calibration_file import CalibrationFile
from sharkboard.runtime.frames import Frames
from sharkboard.runtime.phone_camera import PhoneCamera
from sharkboard.settings.sections import Settings
from sharkvision.sighting import Sighting


class Rig(ABC):
    """A part that a table lacks is None."""

    settings: Settings
    drive: Drive
    button: Button | None = None
    frames: Frames | None = None
    calibration_file: CalibrationFile | None = None
    faults: Sequence[Problem] = ()
    """The devices that could not be opened."""

    @property
    def equipment(self) -> Equipment:
        if self.frames is None or (calibration := self.frames.calibration) is None:
            return Equipment.of(self.settings, None)
        return replace(
            Equipment.of(self.settings, calibration.track), reads_dice=calibration.dice is not None
        )

    @property
    def phone_camera(self) -> PhoneCamera | None:
        return None

    def camera_problem(self) -> Problem | None:
        """Why the camera gives no frames."""
        return None

    @abstractmethod
    def now(self) -> float:
        """The time on this table's clock. Any thread may ask."""

    @abstractmethod
    def advance(self, busy: bool) -> tuple[float, list[Sighting]]:
        """The time, and what has been seen since the last call. Between games it may look less often."""

    @abstractmethod
    def wait(self, busy: bool, woken: threading.Event) -> None:
        """Sleeps until the next step is due."""

    @abstractmethod
    def ready_for(self, launch: Launch, usual: Options) -> bool:
        """Whether the shark may be started yet. The loop holds the command back until it may."""
