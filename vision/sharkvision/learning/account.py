"""A set-up that failed: its cause, and a picture of what was understood until then."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import cv2
import numpy as np

from sharkvision.errors import VisionError
from sharkvision.frame import Array
from sharkvision.geometry import pixels_per_unit, polar, project
from sharkvision.overlay import write_text

_SEEN, _MISSED, _INK = (80, 220, 60), (60, 60, 255), (255, 255, 255)
_WIDTH = 960


class SetupError(VisionError):
    picture: Array | None = None
    """What the camera saw, with what was understood drawn on it. None if there were no frames."""


@dataclass
class Account:
    """Filled in step by step, in the pixels of `image`."""

    image: Array | None = None
    view: Array | None = None
    seen: Array = field(default_factory=lambda: np.empty(0))
    """The angles at which the shark was seen."""
    nose: Array | None = None
    fish: Mapping[str, Array] = field(default_factory=dict)

    def draw(self) -> Array | None:
        """Its edges are numbered in percent, which is how a person points something out."""
        if self.image is None:
            return None
        scale = _WIDTH / max(self.image.shape)
        picture = cv2.resize(self.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)
        _rule(picture)
        if self.view is not None:
            self._draw_orbit(picture, np.diag([scale, scale, 1]) @ self.view)
        marks = {**self.fish, **({} if self.nose is None else {"nose": self.nose})}
        _name_marks(picture, {name: spot * scale for name, spot in marks.items()})
        return picture

    def _draw_orbit(self, picture: Array, view: Array) -> None:
        angles = np.linspace(0, math.tau, 73)
        points = project(view, polar(1.0, angles)).clip(-1e4, 1e4).round().astype(int).tolist()
        for angle, one, other in zip(angles, points, points[1:], strict=False):
            seen = (np.cos(self.seen - angle - math.tau / 144) > math.cos(math.tau / 24)).any()
            cv2.line(picture, one, other, _SEEN if seen else _MISSED, 3, cv2.LINE_AA)
        pivot = project(view, (0, 0)).clip(-1e4, 1e4).round().astype(int).tolist()
        cv2.drawMarker(picture, pivot, _SEEN, cv2.MARKER_CROSS, round(pixels_per_unit(view) / 5), 2)


def _name_marks(picture: Array, marks: Mapping[str, Array]) -> None:
    """The names stand in a column beside all the marks, so that none hides a fish."""
    places = sorted(((round(x), round(y), name) for name, (x, y) in marks.items()), key=lambda each: each[1])
    across = [x for x, _, _ in places]
    column = (
        0 if not places else max(across) + 60 if max(across) + 140 < picture.shape[1] else min(across) - 120
    )
    row = 0
    for x, y, name in places:
        row = max(row + 24, y)
        cv2.circle(picture, (x, y), 9, _INK, 2, cv2.LINE_AA)
        cv2.line(picture, (x + (9 if column > x else -9), y), (column, row - 5), _INK, 1, cv2.LINE_AA)
        write_text(picture, name, (column, row))


def _rule(picture: Array) -> None:
    height, width = picture.shape[:2]
    ruled = picture.copy()
    for percent in range(10, 100, 10):
        x, y = width * percent // 100, height * percent // 100
        cv2.line(ruled, (x, 0), (x, height), _INK)
        cv2.line(ruled, (0, y), (width, y), _INK)
    cv2.addWeighted(picture, 0.7, ruled, 0.3, 0, picture)
    for percent in range(10, 100, 10):
        write_text(picture, str(percent), (width * percent // 100 - 11, 16))
        write_text(picture, str(percent), (3, height * percent // 100 + 5))
