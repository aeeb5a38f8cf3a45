"""Hands and heads: where they are, and what they hide from the camera."""

import math
from dataclasses import dataclass
from typing import NamedTuple

ARM_LENGTH = 3.2
ARM_SLOPE = 0.24
PALM = (-0.13, 0.17)
"""The middle of the hand, along the arm and above the point that the fingers hold."""
HEAD_RADIUS = 0.36
BODY_LENGTH = 2.0
_HAND_RADIUS = 0.18
_HOME = (2.9, 0.4)
_SHOULDER = 4.0


class Point(NamedTuple):
    x: float
    y: float
    z: float = 0.0


class Cover(NamedTuple):
    """The part of the table that a limb hides: everything within `radius` of a line."""

    start: Point
    end: Point
    radius: float

    def hides(self, spot: Point, margin: float = 0.0) -> bool:
        dx, dy = self.end.x - self.start.x, self.end.y - self.start.y
        x, y = spot.x - self.start.x, spot.y - self.start.y
        along = min(max((x * dx + y * dy) / (dx * dx + dy * dy), 0.0), 1.0)
        return math.hypot(x - along * dx, y - along * dy) < self.radius + margin


def behind(point: Point, eye: Point) -> Point:
    """The spot on the table that `point` hides from `eye`."""
    scale = eye.z / (eye.z - point.z)
    return Point(eye.x + (point.x - eye.x) * scale, eye.y + (point.y - eye.y) * scale)


@dataclass(slots=True, eq=False)
class Limb:
    """A hand on its arm, or a head. It glides from point to point; `seat` is the angle it comes from."""

    seat: float
    owner: int
    is_head: bool = False
    _since: float = 0.0
    _seconds: float = 1.0
    _start: Point | None = None
    _goal: Point | None = None

    @property
    def home(self) -> Point:
        """Where the limb rests, outside the picture."""
        radius, height = _HOME
        return Point(
            radius * math.cos(self.seat), radius * math.sin(self.seat), 1 if self.is_head else height
        )

    def glide(self, goal: Point, now: float, seconds: float) -> float:
        """Returns `seconds`, for a routine to wait."""
        self._start, self._goal, self._since, self._seconds = self.at(now), goal, now, seconds
        return seconds

    def at(self, now: float) -> Point:
        if self._start is None or self._goal is None:
            return self.home
        share = min((now - self._since) / self._seconds, 1.0)
        eased = share * share * (3 - 2 * share)
        (x, y, z), (to_x, to_y, to_z) = self._start, self._goal
        hop = 0.4 * eased * (1 - eased)
        return Point(x + (to_x - x) * eased, y + (to_y - y) * eased, z + (to_z - z) * eased + hop)

    def heading(self, at: Point) -> float:
        return math.atan2(at.y - _SHOULDER * math.sin(self.seat), at.x - _SHOULDER * math.cos(self.seat))

    def cover(self, now: float, eye: Point) -> Cover:
        at = self.at(now)
        heading = self.heading(at)
        cos, sin = math.cos(heading), math.sin(heading)
        if self.is_head:
            near, length, slope, radius = at, BODY_LENGTH, 0.0, HEAD_RADIUS
        else:
            near = Point(at.x + PALM[0] * cos, at.y + PALM[0] * sin, at.z + PALM[1])
            length, slope, radius = ARM_LENGTH, ARM_SLOPE, _HAND_RADIUS
        far = Point(near.x - length * cos, near.y - length * sin, near.z + length * slope)
        return Cover(behind(near, eye), behind(far, eye), radius * eye.z / (eye.z - near.z))
