"""Sees when the shark has come round, with no calibration.

Each frame is held still against knocks, and compared with the first. The pixels that differ in most frames
are the place that the shark has left: its home. The lap is complete once the shark has swept an area much
larger than that, and its home looks as it did at first and has stopped getting more so.

The learning holds frames still too, but half as many, and in a thread that may lag. A lap would end late.
"""

import math

import cv2
import numpy as np

from sharkboard.runtime.motion import changes, has_motion, thumbnail
from sharkvision.frame import Array, Frame
from sharkvision.learning.pictures import shrink
from sharkvision.learning.stabiliser import Anchor, warp

_STEADIED_SIDE = 320  # pixels; a thumbnail has too few marks to hold on to
_MIN_MOVES = 20
_MIN_SWEEP = 2.5  # times the shark's own area; a hand at its switch covers less
_MIN_INSIDE = 0.5  # share of what stays changed; less is specks, or the track that the shark has just passed
_HOME = 0.55  # share of the home that may differ when a rearing shark is back; away it is 0.7 or more
_PAST_HOME_SECONDS = 0.5


class LapWatcher:
    def __init__(self) -> None:
        self.completed = False
        self.turned = False
        """The picture has changed shape, so the shark's home is lost."""
        self.moved_at = -math.inf
        """When a frame last showed something new."""
        self._moves = 0
        self._anchor: Anchor | None = None
        self._pose: Array = np.eye(3)
        self._first: Array = np.empty(0)
        self._last: Array = np.empty(0)
        self._changes: Array = np.empty(0)
        self._nearest, self._nearest_at = 1.0, 0.0

    def see(self, frame: Frame) -> None:
        small, picture = thumbnail(frame.image), shrink(frame.image, _STEADIED_SIDE)
        if self._anchor is None:
            self._anchor, self._first, self._last = Anchor(picture), thumbnail(picture), small
            self._changes = np.zeros(self._first.shape[:2])
        elif self._last.shape != small.shape:
            self.turned = True
            return
        # No search when that fails: it would hold up the frames on which the motor depends.
        if (pose := self._anchor.follow(picture, self._pose)) is not None:
            self._pose = pose
        changed = changes(self._first, thumbnail(warp(picture, self._pose, picture.shape)))
        if has_motion(self._last, small):
            self._last, self._moves, self.moved_at = small, self._moves + 1, frame.t
            self._changes += changed
        left = self._changes > 0.6 * self._moves
        home = _inside(left)
        if home.sum() < _MIN_INSIDE * left.sum():  # The tail of a straight shark may reach the edge too.
            home = left
        if self._moves < _MIN_MOVES or not 0 < _MIN_SWEEP * home.sum() < (self._changes > 1).sum():
            return
        if (away := float(changed[home].mean())) < self._nearest:
            self._nearest, self._nearest_at = away, frame.t
        self.completed = self._nearest < _HOME and frame.t - self._nearest_at >= _PAST_HOME_SECONDS


def _inside(mask: Array) -> Array:
    """Without what reaches the edge of the picture, as a person does."""
    _, labels = cv2.connectedComponents(mask.astype(np.uint8))
    edge = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    return np.asarray(mask & ~np.isin(labels, edge))
