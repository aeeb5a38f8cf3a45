"""Keeps a live camera's view as the calibration knows it, and holds its automatics through a game."""

from sharkboard.runtime.frames import Frames
from sharkboard.runtime.phone_camera import PhoneCamera
from sharkvision.frame import Frame
from sharkvision.sighting import Sighting
from sharkvision.sources.controls import Controls
from sharkvision.sources.live import LiveCamera
from sharkvision.sources.steering import Steering


class CameraControl:
    """Only vision's thread uses it."""

    def __init__(self, camera: LiveCamera | PhoneCamera, frames: Frames, hold: bool) -> None:
        self._camera, self._frames, self._hold = camera, frames, hold
        self._steering = Steering()

    def keep_view(self) -> None:
        if self._camera.controls.cropped != (cropped := self._frames.cropped):
            self._camera.adjust(Controls(cropped=cropped))
            self._steering = Steering()

    def see(self, frame: Frame, sighting: Sighting, busy: bool) -> None:
        if not self._hold:
            return
        frames, controls = self._frames, self._camera.controls
        # A game that has lost its board is paused already, and may need other light to find it again.
        lost = frames.calibration is not None and not frames.setting_up and sighting.shark is None
        # A phone may have been held at the ceiling until it was hung up. Letting it go costs no pictures.
        phone_in_lap = busy and frames.setting_up and isinstance(self._camera, PhoneCamera)
        stay_automatic = lost or phone_in_lap
        may_begin = stay_automatic or not busy
        hold = self._steering.see(frame, controls.hold, sighting.hands, stay_automatic, may_begin)
        if hold is not None:
            self._camera.adjust(Controls(hold, controls.cropped))
