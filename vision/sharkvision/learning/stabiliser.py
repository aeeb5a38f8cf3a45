"""Holds the picture still: finds how each frame lies against one of them."""

import numpy as np

from sharkvision.board.marks import MIN_MARKS, Marks, relief
from sharkvision.frame import Array
from sharkvision.geometry import project, resample

_STILL = 0.12
"""Pixels: a smaller shift is noise. The pictures here are about three times as coarse as the strip."""


class Anchor:
    """A picture that others are registered to. The table is flat, so a homography does it."""

    def __init__(self, picture: Array, mask: Array | None = None) -> None:
        self._shape, self._marks = picture.shape, Marks(relief(picture), mask)

    def follow(self, picture: Array, guess: Array) -> Array | None:
        """From this picture's pixels to the other's. Gives `guess` itself unless it is measurably off."""
        shift, held = self._marks.shift(relief(warp(picture, guess, self._shape)))
        if shift is None:
            return guess if len(held) >= 2 * MIN_MARKS else None
        if np.linalg.det(shift) <= 0:
            return None
        off = np.median(np.linalg.norm(project(shift, held) - held, axis=1))
        return guess if off < _STILL else np.asarray(guess @ shift)

    def find(self, picture: Array, guess: Array) -> Array | None:
        """As `follow`, but also after a jump of any size, which takes a slow search."""
        if (pose := self.follow(picture, guess)) is not None:
            return pose
        rough = self._marks.search(relief(picture))
        return None if rough is None or np.linalg.det(rough) <= 0 else self.follow(picture, rough)


def warp(picture: Array, pose: Array, shape: tuple[int, ...]) -> Array:
    """`pose` leads from the result's pixels to the picture's."""
    if picture.shape[:2] == shape[:2] and np.allclose(pose, np.eye(3)):
        return picture
    return resample(picture, pose, (shape[1], shape[0]))
