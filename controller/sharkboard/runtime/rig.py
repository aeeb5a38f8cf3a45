"""What the loop is wired to: the devices and the clock of one table."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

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


def equip(settings: Settings, frames: Frames | None) -> Equipment:
    if frames is None or (calibration := frames.calibration) is None:
        return Equipment.of(settings, None)
    return replace(Equipment.of(settings, calibration.track), reads_dice=calibration.dice is not None)


class Rig(Protocol):
    drive: Drive
    button: Button | None
    frames: Frames | None
    calibration_file: CalibrationFile | None
    faults: Sequence[Problem]
    """What could not be opened."""

    @property
    def equipment(self) -> Equipment: ...

    @property
    def phone_camera(self) -> PhoneCamera | None:
        """None where no phone may be the camera."""
        ...

    def now(self) -> float:
        """For any thread."""
        ...

    def advance(self, busy: bool) -> tuple[float, list[Sighting]]:
        """The time, and what has been seen since the last call. Between games it may look less often."""
        ...

    def wait(self, busy: bool, woken: threading.Event) -> None:
        """Until the next step is due."""
        ...

    def ready_for(self, launch: Launch, usual: Options) -> bool:
        """Asked at every step until it is so. The command waits meanwhile."""
        ...

    def camera_problem(self) -> Problem | None:
        """The camera's own account of why no frames come."""
        ...
