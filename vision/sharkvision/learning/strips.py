"""The keyframes as strips of the track, once the plane of the board is known."""

import math
from functools import lru_cache

import cv2
import numpy as np

from sharkvision.calibration.templates import SWEEP
from sharkvision.frame import Array
from sharkvision.geometry import Ring, from_above, overhead_view, project, unwrap
from sharkvision.learning.keyframes import Keyframe
from sharkvision.learning.orbit import BoardCrop
from sharkvision.learning.pictures import lit_like, median
from sharkvision.learning.stabiliser import warp

_PLATE_SIZE = 640
"""Pixels: the strip is made from the plate, with two samples each way to a pixel."""
MAX_STRIPS = 240
"""Strips that are kept, in 36 MB: those of a usual set-up, so that each is unwrapped only once."""


class Strips:
    def __init__(self, board: BoardCrop, view: Array, direction: int) -> None:
        self.view, self.ring = view, Ring(*SWEEP, direction)
        self._board = board
        self._poses: dict[Keyframe, Array] = {}
        pictures = []
        for key in board.keyframes:
            image = key.image()
            pictures.append(from_above(image, self.pose(key, image) @ view, _PLATE_SIZE))
        usual = sorted(pictures, key=lambda picture: sum(cv2.mean(picture)))[len(pictures) // 2]
        for index, picture in enumerate(pictures):
            pictures[index] = lit_like(usual, picture)
        self.plate = median(pictures)
        """The empty board from above."""
        self.empty = unwrap(self.plate, project(overhead_view(_PLATE_SIZE), self.ring.fine_grid))
        self.of = lru_cache(MAX_STRIPS)(self._unwrap)
        """The strip of a keyframe, lit as the plate is."""

    def pose(self, key: Keyframe, image: Array) -> Array:
        if key not in self._poses:
            self._poses[key] = self._board.pose(key, image)
        return self._poses[key]

    def steadied(self, key: Keyframe) -> Array:
        """The whole frame, with the board where `view` has it."""
        image = key.image()
        return warp(image, self.pose(key, image), image.shape)

    def place(self, pixel: Array) -> tuple[float, float]:
        """The radius and column of a pixel of a steadied frame."""
        x, y = project(np.linalg.inv(self.view), pixel).tolist()
        return math.hypot(x, y), self.ring.column(math.atan2(y, x))

    def _unwrap(self, key: Keyframe) -> Array:
        image = key.image()
        return lit_like(
            self.empty, unwrap(image, project(self.pose(key, image) @ self.view, self.ring.fine_grid))
        )
