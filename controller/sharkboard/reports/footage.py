"""Frames as small JPEGs, and a run of them that stays within a budget."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from sharkboard.reports.format import KeptFrame
from sharkvision.frame import Array, Frame
from sharkvision.geometry import polar, project
from sharkvision.jpeg import as_jpeg

Box = tuple[int, int, int, int]
MAX_PIXELS = 1_000_000
"""A larger picture is halved. Any other scale costs more time than it saves."""
MARGIN = 1.15
"""Times the track's outer radius: room for the shark's fins, and for hands on their way."""
BLOCK = 16
"""Pixels: JPEG's grid. A box that keeps to it does not tremble with the camera."""
MIN_BYTES = 8000
"""What a frame counts for at least, which bounds their number."""
BEFORE_SECONDS, AFTER_SECONDS = 8.0, 2.0
RECENT_SECONDS = 15.0
"""A call or a correction may still come for these."""
WEIGHT_NEAR_MARK = 20
FILLED = 0.95
"""Share of the budget that thinning leaves in use, so that it is seldom done."""
OUTSIDE = 110
"""The grey that stands for what was cropped away."""


def board_box(view: Array, radius: float, image: Array) -> Box | None:
    """None if the board lies outside the picture."""
    rim = project(view, polar(radius * MARGIN, np.linspace(0, math.tau, 32)))
    size = image.shape[1::-1]
    left, top = np.clip(np.floor(rim.min(axis=0) / BLOCK) * BLOCK, 0, size).astype(int).tolist()
    right, bottom = np.clip(np.ceil(rim.max(axis=0) / BLOCK) * BLOCK, 0, size).astype(int).tolist()
    return (left, top, right - left, bottom - top) if left < right and top < bottom else None


def compress(frame: Frame, box: Box | None) -> KeptFrame:
    size = frame.image.shape[1], frame.image.shape[0]
    left, top, width, height = box = box or (0, 0, *size)
    image = frame.image[top : top + height, left : left + width]
    while image.shape[0] * image.shape[1] > MAX_PIXELS:
        image = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return KeptFrame(frame.t, size, box, as_jpeg(image))


def restore(kept: KeptFrame) -> Frame | None:
    """At the camera's size and in its place, so that the calibration fits. None if it is no JPEG."""
    image = cv2.imdecode(np.frombuffer(kept.jpeg, np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        return None
    left, top, width, height = kept.box
    if image.shape[:2] != (height, width):
        image = cv2.resize(image, (width, height), interpolation=cv2.INTER_CUBIC)
    right, below = kept.size[0] - left - width, kept.size[1] - top - height
    whole = cv2.copyMakeBorder(image, top, below, left, right, cv2.BORDER_CONSTANT, value=(OUTSIDE,) * 3)
    return Frame(kept.t, whole)


class Footage:
    """Over budget it thins its frames evenly, those near a mark last. One thread adds, and any may read."""

    def __init__(self, budget: int, first: Iterable[KeptFrame] = ()) -> None:
        self._budget, self._used = budget, 0
        self._frames: list[KeptFrame] = []
        self._marks: list[float] = []
        self.dropped = 0
        for frame in first:
            self.add(frame)

    @property
    def frames(self) -> list[KeptFrame]:
        return self._frames.copy()

    @property
    def last_t(self) -> float:
        return self._frames[-1].t if self._frames else -math.inf

    def mark(self, t: float) -> None:
        self._marks.append(t)

    def add(self, frame: KeptFrame) -> None:
        self._frames.append(frame)
        self._used += max(len(frame.jpeg), MIN_BYTES)
        if self._used > self._budget:
            self._thin()

    def _thin(self) -> None:
        """Drops frame after frame, each time the one whose loss leaves the shortest gap."""
        frames = self._frames.copy()
        times = np.array([frame.t for frame in frames])
        near = times > times[-1] - RECENT_SECONDS
        for mark in self._marks.copy():
            near |= (mark - BEFORE_SECONDS <= times) & (times <= mark + AFTER_SECONDS)
        while self._used > FILLED * self._budget:
            gaps = np.concatenate([[math.inf], times[2:] - times[:-2], [math.inf]])[: len(times)]
            index = int(np.argmin(gaps * np.where(near, WEIGHT_NEAR_MARK, 1)))
            times, near = np.delete(times, index), np.delete(near, index)
            self._used -= max(len(frames.pop(index).jpeg), MIN_BYTES)
            self.dropped += 1
        self._frames = frames
