"""Live vision beside the loop, so that a slow or stuck camera holds up nothing."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace

from sharkboard.protocol.problems import Problem
from sharkboard.runtime.camera_control import CameraControl
from sharkboard.runtime.frames import BUSY_FRAME_SECONDS, Frames
from sharkboard.runtime.phone_camera import PhoneCamera
from sharkvision.errors import VisionError
from sharkvision.sighting import MIN_LOOK_SECONDS, Sighting
from sharkvision.sources.live import LiveCamera
from sharkvision.sources.playback import Playback

IDLE_FRAME_SECONDS = 0.2
RETRY_SECONDS = 5.0
MAX_WAITING_SIGHTINGS = 60


Camera = LiveCamera | Playback


class CameraWorker:
    def __init__(
        self,
        connect: Callable[[], AbstractContextManager[Camera]] | None,
        frames: Frames,
        hold: bool = True,
        phone: PhoneCamera | None = None,
    ) -> None:
        """It waits for a camera that is missing, or for the `phone`. The first to come stays the camera."""
        self._connect, self._frames, self.phone = connect, frames, phone
        self._hold = hold
        self._busy = False
        self._wanted = threading.Event()
        self._camera: Camera | PhoneCamera | None = None
        self.missing: Problem | None = None
        """Why the last try to open the camera failed."""
        self._opened = ExitStack()
        self._open()
        self._seen: deque[Sighting] = deque(maxlen=MAX_WAITING_SIGHTINGS)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._watch, name="vision", daemon=True)
        self._thread.start()

    def take(self, busy: bool) -> list[Sighting]:
        self._busy = busy
        self._wanted.set()
        if phone := self.phone:
            phone.busy = busy
        return [self._seen.popleft() for _ in range(len(self._seen))]

    def problem(self) -> Problem | None:
        if isinstance(self._camera, PhoneCamera):
            return self._camera.problem
        if (phone := self.phone) and (phone.holder or not self._connect):
            return phone.problem
        if self._camera is None:
            return self.missing
        if (text := self._camera.trouble()) and isinstance(self._camera, Playback):
            return Problem("recording_ended", text).under("camera_lost")
        return Problem("camera_lost", text) if text else None

    @property
    def adjusting(self) -> bool:
        return isinstance(self._camera, LiveCamera) and self._camera.adjusting

    def close(self) -> None:
        self._closing.set()
        self._wanted.set()
        self._thread.join(timeout=2)
        self._opened.close()

    def _open(self) -> None:
        if self._connect is None:
            self.missing = Problem("no_phone", "A phone is the camera only for `make play` or the daemon.")
            return
        try:
            self._camera = self._opened.enter_context(self._connect())
        except VisionError as error:
            self.missing = Problem(error.kind, str(error), error.figures).under("camera_lost")
        if self._camera and not (self.phone and self.phone.holder):
            self.phone = None

    def _await_camera(self) -> None:
        retry_at = time.monotonic() + RETRY_SECONDS
        while self._camera is None and not self._closing.wait(IDLE_FRAME_SECONDS):
            if time.monotonic() >= retry_at:
                self._open()
                retry_at = time.monotonic() + RETRY_SECONDS
            if self.phone and self.phone.holder:
                self._camera = self.phone

    def _watch(self) -> None:
        while not self._closing.is_set():
            try:
                self._watch_until_closed()
            except Exception as error:
                self._frames.fail(error)
                self._closing.wait(RETRY_SECONDS)

    def _watch_until_closed(self) -> None:
        self._await_camera()
        if isinstance(self._camera, Playback):
            self._wanted.wait()  # It plays once, so not before the loop runs.
        live = self._camera if isinstance(self._camera, LiveCamera | PhoneCamera) else None
        due, control = 0.0, live and CameraControl(live, self._frames, self._hold)
        sighting = Sighting(-math.inf)
        while self._camera and not self._closing.wait(max(0.0, due - time.monotonic())):
            if control:
                control.keep_view()
            frame = self._camera.newest(0.2)
            if frame and 0 <= frame.t - sighting.t < MIN_LOOK_SECONDS:
                # Vision would only repeat its last look, but the interlock goes by the newest frame's age.
                self._seen.append(replace(sighting, t=frame.t))
            elif frame:
                due = frame.t + (BUSY_FRAME_SECONDS if self._busy else IDLE_FRAME_SECONDS)
                self._seen.append(sighting := self._frames.see(frame, self._busy))
                if control:
                    control.see(frame, sighting, self._busy)
