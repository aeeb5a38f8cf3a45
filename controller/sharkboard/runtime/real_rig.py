"""The real table: devices on the real clock."""

import logging
import threading
import time
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from functools import partial

from sharkboard.devices.button import Button
from sharkboard.devices.drive import Drive, open_drive
from sharkboard.devices.errors import PartError
from sharkboard.devices.lock import DevicesBusyError
from sharkboard.devices.pins import open_pins
from sharkboard.game.commands import Launch
from sharkboard.protocol.options import Options
from sharkboard.protocol.paths import state_folder
from sharkboard.protocol.problems import Problem
from sharkboard.runtime.calibration_file import CalibrationFile
from sharkboard.runtime.camera_worker import Camera, CameraWorker
from sharkboard.runtime.frames import Frames
from sharkboard.runtime.phone_camera import PhoneCamera
from sharkboard.runtime.rig import Rig
from sharkboard.settings.power import MeterSettings, MotorSettings, PowerSettings
from sharkboard.settings.sections import PHONE, CameraSettings, Settings
from sharkvision.errors import VisionError
from sharkvision.sighting import Sighting
from sharkvision.sources.camera import open_camera
from sharkvision.sources.playback import Playback

BUSY_STEP_SECONDS, IDLE_STEP_SECONDS = 0.02, 0.2
PHONE_FPS_WITHOUT_MOTOR = 10
WARM_UP_SECONDS = 2.5  # for the camera's exposure, and for vision to find the board


class RealRig(Rig):
    def __init__(self, settings: Settings, stack: ExitStack, tolerant: bool) -> None:
        """`stack` closes the devices. A missing one raises an error or, if `tolerant`, is a fault."""
        if settings.camera.recording:
            settings = _without_motor(settings)
        self.settings, self._tolerant = settings, tolerant
        self._worker: CameraWorker | None = None
        self.drive = self._open_drive(stack)
        if (camera := settings.camera).source != "none":
            self.frames, self.calibration_file = Frames(None), CalibrationFile(camera.calibration_file)
            with suppress(VisionError):  # First, since it decides a ribbon camera's view.
                self.frames.calibration = self.calibration_file.load()
            connect = None if camera.source == PHONE else partial(_connect, camera, self.frames)
            phone = _phone_camera(settings) if tolerant and camera.source in (PHONE, "auto") else None
            self._worker = CameraWorker(connect, self.frames, camera.hold, phone)
            stack.callback(self._worker.close)
            if not tolerant:
                if missing := self._worker.missing:
                    raise VisionError(missing.text)
                self.frames.calibration = self.frames.calibration or self.calibration_file.load()
        self._warm_at = time.monotonic() + (WARM_UP_SECONDS if self._worker else 2 * IDLE_STEP_SECONDS)

    @property
    def phone_camera(self) -> PhoneCamera | None:
        return self._worker.phone if self._worker else None

    def now(self) -> float:
        return time.monotonic()

    def advance(self, busy: bool) -> tuple[float, list[Sighting]]:
        seen = self._worker.take(busy) if self._worker else []
        if self._worker and self._worker.adjusting:
            self._warm_at = self.now() + WARM_UP_SECONDS
        return self.now(), seen

    def wait(self, busy: bool, woken: threading.Event) -> None:
        woken.wait(BUSY_STEP_SECONDS if busy else IDLE_STEP_SECONDS)

    def ready_for(self, launch: Launch, usual: Options) -> bool:
        return self.now() >= self._warm_at

    def camera_problem(self) -> Problem | None:
        return self._worker.problem() if self._worker else None

    def _open_drive(self, stack: ExitStack) -> Drive:
        settings = self.settings
        try:
            pins = None
            if settings.button.pins:  # One factory for all, since closing one closes every pin.
                pins = stack.enter_context(closing(open_pins(settings.motor.library)))
            with ExitStack() as parts:
                drive = parts.enter_context(open_drive(settings, state_folder(), pins))
                if pins:
                    self.button = parts.enter_context(closing(Button(settings.button, pins)))
                stack.push(parts.pop_all())
            return drive
        except PartError as error:
            if isinstance(error, DevicesBusyError) or not self._tolerant:
                raise
            self.faults = [error.problem.under("device", "Then restart Sharkboard.")]
            return stack.enter_context(open_drive(PowerSettings(), None))


def _without_motor(settings: Settings) -> Settings:
    """A recording cannot see a hand on the real table, so the motor's pin and the meter are never opened."""
    motor = MotorSettings(library=settings.motor.library)
    return settings.model_copy(update={"motor": motor, "meter": MeterSettings()})


def _connect(camera: CameraSettings, frames: Frames) -> AbstractContextManager[Camera]:
    if film := camera.recording:
        return Playback(film, camera.fps, warn=logging.getLogger(__name__).warning)
    return open_camera(camera.source, camera.size, camera.fps, camera.mains_hertz, frames.cropped)


def _phone_camera(settings: Settings) -> PhoneCamera:
    """Without a motor the phone sends fewer frames, since only the interlock needs the full rate."""
    camera = settings.camera
    rate = min(camera.fps, PHONE_FPS_WITHOUT_MOTOR) if settings.motor.kind == "none" else camera.fps
    return PhoneCamera(min(camera.width, camera.height), rate)
