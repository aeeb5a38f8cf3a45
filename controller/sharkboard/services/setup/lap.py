"""Sees when the shark has come round, with no calibration.

Each frame in which something moves is held still against knocks, and kept with the place of the movement.
Once those places have gone round, the median of their frames is the empty board. The lap is complete when the
track differs from that just as it did in some frame from before. Any will do, so a hand may spoil the first.

The learning holds frames still too, but half as many, and in a thread that may lag. A lap would end late.
"""

import math
from collections import deque
from functools import partial
from itertools import islice

import cv2
import numpy as np

from sharkboard.runtime.motion import changes, has_motion, thumbnail
from sharkvision.frame import Array, Frame
from sharkvision.geometry import project
from sharkvision.learning.pictures import disc, lit_like, median, shrink
from sharkvision.learning.stabiliser import Anchor, warp

_STEADIED_SIDE = 320  # pixels; a thumbnail has too few marks to hold on to
_MAX_KNOCK = 32  # of those pixels; further, and the camera has been aimed anew
_MAX_MOVES = 900  # three minutes, as long as a lap may take
_OPENING, _BRIGHTER = 20, 1.5  # moves; times the first picture
_STRIDE = 4  # moves, in which a shark gets further than the thickness of its tail
_TAIL = 3  # pixels of a thumbnail; what is thinner may reach the edge
_HUB, _RIM = 0.45, 0.8  # radii of all that is swept: the shark moves outside its hub, arms beyond its rim
_SECTORS, _MIN_SECTORS = 12, 9  # a person may hide the shark in some
_HOME = 0.3  # of `_away`; a rearing or striped shark that is back gives less
_NEARER = 0.02  # less is chance: past its home the shark meets one old frame after another
_PAST_HOME_SECONDS, _PATIENCE_SECONDS = 0.5, 8.0  # the poorer the match, the longer a better one is awaited


class LapWatcher:
    def __init__(self) -> None:
        self.completed = False
        self.turned = False
        """The picture has changed shape, so the shark's home is lost."""
        self.moved_at = -math.inf
        """When a frame last showed something new."""
        self._anchor: Anchor | None = None
        self._pose: Array = np.eye(3)
        self._last: Array | None = None
        self._pictures: deque[Array] = deque(maxlen=_MAX_MOVES)
        self._places: deque[complex] = deque(maxlen=_MAX_MOVES)
        self._swept: Array = np.array(False)
        self._nearest, self._ends_at = _HOME, math.inf

    def see(self, frame: Frame) -> None:
        small = thumbnail(frame.image)
        if self._last is not None and self._last.shape != small.shape:
            self.turned = True
            return
        # Both ways, since nothing differs from a black picture once it is lit like that.
        if self._last is None or has_motion(self._last, small) or has_motion(small, self._last):
            self._last, self.moved_at = small, frame.t
            self._keep(thumbnail(self._steadied(shrink(frame.image, _STEADIED_SIDE))))
            if (away := self._away()) < self._nearest - _NEARER:
                self._nearest = away
                self._ends_at = frame.t + max(_PAST_HOME_SECONDS, away * _PATIENCE_SECONDS)
        self.completed = frame.t >= self._ends_at

    def _steadied(self, picture: Array) -> Array:
        # No search when that fails: it would hold up the frames on which the motor depends.
        pose = self._anchor.follow(picture, self._pose) if self._anchor else None
        corners = np.array([(0, 0), picture.shape[1::-1]])
        if pose is None or np.abs(project(pose, corners) - corners).max() > _MAX_KNOCK:
            self._anchor, pose = Anchor(picture), np.eye(3)
        self._pose = pose
        return warp(picture, pose, picture.shape)

    def _keep(self, now: Array) -> None:
        if 0 < len(self._pictures) < _OPENING and now.mean() > _BRIGHTER * self._pictures[0].mean():
            self._pictures.clear()  # All are lit like the first, whose exposure had not settled.
            self._places.clear()
            self._swept = np.array(False)
        before = self._pictures[-min(_STRIDE, len(self._pictures))] if self._pictures else now
        moved = _inside(changes(before, now))
        self._swept = self._swept | moved
        self._pictures.append(lit_like(before, now))
        self._places.append(_middle(moved))

    def _away(self) -> float:
        """How far the shark is from where it was before it went round: 0 in that place, 1 clear of it."""
        pivot, radius = _middle(self._swept), math.sqrt(self._swept.sum() / math.pi)
        places = np.array(self._places) - pivot
        seen = np.flatnonzero(np.abs(places) > _HUB * radius)
        sectors = np.floor(np.angle(places[seen]) / math.tau * _SECTORS)
        last_visits = sorted(dict(zip(sectors, seen.tolist(), strict=True)).values())[-_MIN_SECTORS:]
        turned = np.angle(places[last_visits[1:]] / places[last_visits[:-1]]).sum()
        if len(last_visits) < _MIN_SECTORS or abs(turned) < math.pi:  # A hand goes to and fro.
            return 1.0
        rows, columns = np.indices(self._swept.shape)
        track = self._swept & (np.abs(rows + 1j * columns - pivot) < _RIM * radius)
        apart = partial(cv2.norm, normType=cv2.NORM_L2SQR, mask=track.view(np.uint8))
        empty, now = median([self._pictures[index] for index in last_visits]), self._pictures[-1]
        shark, olds = max(apart(now, empty), 1), islice(self._pictures, last_visits[0])
        return min((apart(old, now) / (apart(old, empty) + shark) for old in olds), default=1.0)


def _middle(mask: Array) -> complex:
    return complex(*np.median(np.argwhere(mask), axis=0)) if mask.any() else math.nan


def _inside(mask: Array) -> Array:
    """Without what reaches the edge of the picture, as a person does."""
    solid = cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, disc(_TAIL))
    _, labels = cv2.connectedComponents(solid)
    edge = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    return np.asarray((solid > 0) & ~np.isin(labels, edge))
