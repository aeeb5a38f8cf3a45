"""Keeps a camera's newest frame, notices when frames stop, and reconnects.

One thread owns the device and takes every frame as it comes, so that none grows old in a driver's buffer.
Callers get only the newest, and never one that is stale, seen before, or older than their last `adjust`.
A frame that exactly repeats the last is no frame: a sensor's noise makes every true one differ, and OpenCV
repeats the last after an unplug.
"""

import threading
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from typing import Protocol

import cv2

from sharkvision.errors import VisionError
from sharkvision.frame import Array, Frame
from sharkvision.sources.controls import Controls

STALE_SECONDS = 0.5
GIVE_UP_SECONDS = 2.0
"""How long a device may give no new picture before it is opened again."""
_RETRY_SECONDS = 0.5


class Device(Protocol):
    """An open camera. One thread at a time uses it."""

    name: str

    def read(self) -> Frame:
        """The next frame in the device's own format, timed by `time.monotonic`. Raises rather than hangs."""

    def to_bgr(self, raw: Array) -> Array:
        """To BGR. It is done only for frames that somebody takes, and in that thread."""

    def adjust(self, controls: Controls) -> None:
        """As far as the camera allows."""

    def close(self) -> None: ...


class LiveCamera(AbstractContextManager["LiveCamera"]):
    def __init__(self, connect: Callable[[bool], Device], cropped: bool = False) -> None:
        """`connect` takes `cropped`. Raises the device's error if there is no first frame."""
        self._connect = connect
        self.controls = Controls(cropped=cropped)
        """As last asked for. A camera that has been opened again holds nothing."""
        self._pending: Controls | None = None
        self._device = connect(cropped)
        self.name = self._device.name
        try:
            self._latest = self._device.read()
        except BaseException:
            self._device.close()
            raise
        self._taken = False
        self._cause: str | None = None
        self._changed = threading.Condition()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep_reading, name="camera", daemon=True)
        self._thread.start()

    def __exit__(self, *_: object) -> None:
        self.close()

    def newest(self, timeout: float) -> Frame | None:
        with self._changed:
            if not self._changed.wait_for(self._has_new_frame, timeout):
                return None
            raw, device, self._taken = self._latest, self._device, True
        return Frame(raw.t, device.to_bgr(raw.image))

    def adjust(self, controls: Controls) -> None:
        """Returns at once."""
        with self._changed:
            self._pending = self.controls = controls

    @property
    def adjusting(self) -> bool:
        """A ribbon camera gives no frames meanwhile."""
        return self._pending is not None

    def trouble(self) -> str | None:
        """Cause and cure, while no fresh frames come."""
        if not self._stale() or (self.adjusting and not self._cause):
            return None
        return self._cause or f"The {self.name} has stopped giving pictures. Check its cable."

    def close(self) -> None:
        self._closing.set()
        self._thread.join(GIVE_UP_SECONDS + 1)

    def _has_new_frame(self) -> bool:
        return not (self._taken or self._pending or self._stale())

    def _stale(self) -> bool:
        return time.monotonic() - self._latest.t > STALE_SECONDS

    def _keep_reading(self) -> None:
        device: Device | None = self._device
        while True:
            try:
                with closing(device or self._connect(self.controls.cropped)) as opened:
                    self._read_from(opened)
            except VisionError as error:
                self._cause = str(error)
            with self._changed:
                device = self._pending = None
                self.controls = Controls(cropped=self.controls.cropped)
            if self._closing.wait(_RETRY_SECONDS):
                return

    def _read_from(self, device: Device) -> None:
        repeating_since = applied = None
        while not self._closing.is_set():
            if (pending := self._pending) is not applied and pending:
                device.adjust(applied := pending)
            frame = device.read()
            if not _same(frame.image, self._latest.image):
                repeating_since = None
                with self._changed:
                    self._latest, self._device, self._taken, self._cause = frame, device, False, None
                    if self._pending is applied:
                        self._pending = None
                    self._changed.notify_all()
                continue
            self._cause = f"The picture of the {self.name} is frozen or black. Check its cable and its lens."
            repeating_since = repeating_since or time.monotonic()
            if time.monotonic() - repeating_since > GIVE_UP_SECONDS:
                return
            self._closing.wait(0.01)  # A repeated frame comes at once.


def _same(one: Array, other: Array) -> bool:
    return one.shape == other.shape and cv2.norm(one, other, cv2.NORM_INF) == 0
