"""Looks closely at the board where the lap was found: the empty board, and the shark's orbit over it."""

import math

import cv2
import numpy as np

from sharkvision.board.paint import Paint
from sharkvision.board.registration import SIZE
from sharkvision.board.segmentation import CELL, segment
from sharkvision.calibration.templates import SIDES
from sharkvision.frame import Array
from sharkvision.geometry import REACH, polar, project, scaling
from sharkvision.learning.keyframes import Keyframe
from sharkvision.learning.lap import Lap
from sharkvision.learning.path import evenly
from sharkvision.learning.pictures import disc, lit_like, median, sharpness, shrink
from sharkvision.learning.stabiliser import Anchor, warp

_SIZE = 400
"""Pixels of a picture from above, with a margin since the rough orbit may lie anywhere on the track."""


class BoardCrop:
    """Registers keyframes by the board's own print, since a board can be knocked on its cloth."""

    def __init__(self, lap: Lap) -> None:
        scale, middle = SIZE / 2 / REACH, (_SIZE - 1) / 2
        self._unit = np.array([[scale, 0, middle], [0, scale, middle], [0, 0, 1]])
        self.crop = lap.orbit @ np.linalg.inv(self._unit)
        """From the pixels of `empty` to those of the steadied picture."""
        chosen = evenly(lap.laps)
        self.keyframes = [lap.keyframes[index] for index in chosen]
        """From evenly round the lap, so that their median has no shark in it."""
        self._bearings = lap.direction * math.tau * lap.laps[chosen]
        self._knock = np.eye(3)

        crops = [warp(key.image(), key.pose @ self.crop, (_SIZE, _SIZE)) for key in self.keyframes]
        mask = cv2.circle(
            np.zeros((_SIZE // 2,) * 2, np.uint8), (_SIZE // 4,) * 2, round(0.67 * scale), 1, -1
        )
        usual = sorted(crops, key=sharpness)[3 * len(crops) // 4]
        self._anchor = Anchor(shrink(usual, _SIZE // 2), mask)
        self._crops = [lit_like(usual, warp(crop, self._follow(crop), crop.shape)) for crop in crops]
        self.empty = median(self._crops)
        self._anchor = Anchor(shrink(self.empty, _SIZE // 2), mask)

    def pose(self, key: Keyframe, image: Array) -> Array:
        """As the keyframe's own, but true of the board."""
        crop = warp(image, key.pose @ self.crop, (_SIZE, _SIZE))
        return np.asarray(key.pose @ self.crop @ self._follow(crop) @ np.linalg.inv(self.crop))

    def _follow(self, crop: Array) -> Array:
        if (knock := self._anchor.find(shrink(crop, _SIZE // 2), self._knock)) is not None:
            self._knock = knock
        return np.asarray(scaling(2) @ self._knock @ scaling(0.5))

    def orbit(self) -> Array:
        """A view of `empty` in which the middle of the shark, without its shadow, lies on the unit circle."""
        paint, unit = Paint(), scaling(1 / CELL) @ self._unit
        things = [(segment(crop, self.empty, paint).board < 0.5).view(np.uint8) for crop in self._crops]
        # Where something is for half of the lap, an arm lies at the rim.
        free: Array = 1 - median(things)
        middles = []
        for thing, bearing in zip(things, self._bearings, strict=True):
            shark = project(unit, polar(1.0, bearing)).round().astype(int).tolist()
            near: Array = cv2.circle(np.zeros_like(thing), shark, round(unit[0, 0]), 1, -1)
            moments = cv2.moments(_trunk(thing & near & free))
            if moments["m00"]:
                middles.append((moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]))
        if len(middles) < SIDES / 2:
            return self._unit
        view = np.asarray(scaling(CELL) @ _ellipse(np.array(middles, np.float32)))
        radii = np.linalg.svd(view[:2, :2], compute_uv=False) / self._unit[0, 0]
        return view if 0.5 < radii.min() <= radii.max() < 2 else self._unit


def _trunk(thing: Array) -> Array:
    """What is at least half as thick as its thickest part: the shark without its arm and fins."""
    radius = float(cv2.distanceTransform(thing, cv2.DIST_L2, 3).max())
    return cv2.morphologyEx(thing, cv2.MORPH_OPEN, disc(radius))


def _ellipse(points: Array) -> Array:
    """The view that puts the points on the unit circle, except the quarter that fit worst."""
    view = np.eye(3)
    for _ in range(len(points) // 4 + 1):
        middle, axes, degrees = cv2.fitEllipseDirect(points)
        if not all(1 < axis < math.inf for axis in axes):  # they lie on a point or a line
            break
        turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)[:, :2]
        view[:2, :2], view[:2, 2] = turn.T @ np.diag(axes) @ turn / 2, middle
        off = np.abs(np.linalg.norm(project(np.linalg.inv(view), points), axis=1) - 1)
        points = np.delete(points, off.argmax(), axis=0)
    return view
