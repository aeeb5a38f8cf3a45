"""Board coordinates, and the two ways of looking at them: from above, and unwrapped to a strip.

The pivot is the origin, and 1 is about the radius at which the shark swims. A view is the homography from
board coordinates to the pixels of a frame.
"""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from sharkvision.frame import Array

COLUMNS = 512
"""Fixed by the calibration file: the columns of a strip."""
PIXEL = math.tau / COLUMNS  # the side of a strip's pixel at radius 1
REACH = 1.7
"""Fixed by the calibration file: a picture from above shows this far from the pivot."""


def project(view: Array, points: ArrayLike) -> Array:
    """Takes any shape that ends in x, y."""
    given = np.asarray(points, np.float32)
    return cv2.perspectiveTransform(given.reshape(1, -1, 2), view).reshape(given.shape)


def polar(radius: ArrayLike, angle: ArrayLike) -> Array:
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=-1).astype(np.float32)


def in_frame(view: Array, radius: float, size: Sequence[int]) -> bool:
    """Whether all of a circle round the pivot lies in a frame of this width and height."""
    circle = project(view, polar(radius, np.linspace(0, math.tau, 64, endpoint=False)))
    return bool(circle.min() >= 0 and (circle < size).all())


def pixels_per_unit(view: Array) -> float:
    corners = project(view, polar(1.0, np.arange(4) * math.tau / 4))
    return math.sqrt(cv2.contourArea(corners) / 2)


def scaling(factor: float) -> Array:
    """What resizing a picture does to the centres of its pixels."""
    shift = (factor - 1) / 2
    return np.array([[factor, 0, shift], [0, factor, shift], [0, 0, 1]])


def overhead_view(size: int) -> Array:
    """The view of a square picture from straight above."""
    scale, middle = size / 2 / REACH, (size - 1) / 2
    return np.array([[scale, 0, middle], [0, scale, middle], [0, 0, 1]])


def from_above(image: Array, view: Array, size: int) -> Array:
    return resample(image, view @ np.linalg.inv(overhead_view(size)), (size, size))


def resample(image: Array, to_image: Array, size: tuple[int, int]) -> Array:
    """A picture of this width and height, from whose pixels `to_image` leads to the image's."""
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(image, to_image, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def sample(image: Array, pixels: Array, how: int = cv2.INTER_LINEAR) -> Array:
    """The image at a grid of x, y."""
    return cv2.remap(image, pixels, None, how, borderMode=cv2.BORDER_REPLICATE)


def unwrap(image: Array, fine_pixels: Array, *, quick: bool = False) -> Array:
    """The strip of a ring whose `fine_grid` lies at these pixels. `quick` suits a large picture."""
    fine = sample(image, fine_pixels, cv2.INTER_NEAREST if quick else cv2.INTER_LINEAR)
    return cv2.addWeighted(fine[: len(fine) // 2], 0.5, fine[len(fine) // 2 :], 0.5, 0)


def wrap(columns: float) -> float:
    """A difference of columns, the shorter way round."""
    return (columns + COLUMNS / 2) % COLUMNS - COLUMNS / 2


def place_between(edges: Sequence[float], column: float) -> float:
    """In spaces. `edges` are the columns at which the spaces begin, and the first again a lap later."""
    column, spaces = edges[0] + (column - edges[0]) % COLUMNS, len(edges) - 1
    space = min(bisect(edges, column), spaces) - 1
    return (space + (column - edges[space]) / (edges[space + 1] - edges[space])) % spaces


def cut(strip: Array, first: int, count: int) -> Array:
    """Columns of a strip, which has no ends."""
    first %= strip.shape[-1]
    if first + count <= strip.shape[-1]:
        return strip[..., first : first + count]
    return strip.take(np.arange(first, first + count), axis=-1, mode="wrap")


@dataclass(frozen=True)
class Ring:
    """A band round the pivot as a strip: rows go outwards, and columns the way the shark swims."""

    inner: float
    outer: float
    direction: int = 1
    """1 is clockwise in the picture, -1 the other way."""

    @cached_property
    def radii(self) -> Array:
        return self.inner + PIXEL * np.arange(round((self.outer - self.inner) / PIXEL) + 1)

    @cached_property
    def grid(self) -> Array:
        return self.point(np.arange(len(self.radii))[:, None], np.arange(COLUMNS))

    @cached_property
    def fine_grid(self) -> Array:
        """Two grids, a quarter of a pixel to either side, so that thin lines do not flicker."""
        rows, columns = np.arange(len(self.radii))[:, None], np.arange(COLUMNS)
        return np.vstack([self.point(rows + off, columns + off) for off in (-1 / 4, 1 / 4)])

    def point(self, row: ArrayLike, column: ArrayLike) -> Array:
        return polar(self.inner + PIXEL * np.asarray(row), self.direction * PIXEL * np.asarray(column))

    def row(self, radius: float) -> float:
        return (radius - self.inner) / PIXEL

    def column(self, angle: float) -> float:
        return angle * self.direction / PIXEL % COLUMNS
