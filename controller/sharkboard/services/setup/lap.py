"""Sees when the shark has come round, with no calibration.

Each frame that moves is held still against knocks, and kept as a thumbnail. When the picture comes back to
an earlier one, those between are a loop. It is a lap if the largest thing on the board made one even turn,
and is back in its place. Any other loop, such as an arm that came and went, is forgotten. A hand that circles
the board slowly can pass for the shark. An arm that is larger than the shark and lingers can cost a lap.

The learning holds frames still too, but half as many, and in a thread that may lag. A lap would end late.
"""

import math

import cv2
import numpy as np

from sharkboard.runtime.motion import changes, has_motion, thumbnail
from sharkvision.frame import Array, Frame
from sharkvision.learning.pictures import disc, lit_like, median, shrink, spread
from sharkvision.learning.stabiliser import Anchor, warp

_STEADIED_SIDE = 320  # pixels; a thumbnail has too few marks to hold on to
_MAX_KNOCK = 32  # of those pixels; a longer shift is a new aim
_MAX_MISSES = 4  # frames running that cannot be held still; more are a new aim too
_BRIGHTNESS = 110  # of every thumbnail, so that exposure does not set them apart
_MIN_MOVES = 30  # frames of a lap; a hand that wipes the board goes round in fewer
_MAX_MOVES = 1200  # frames: three minutes, in 40 MB
_SAMPLES = 13  # frames of a loop in which the thing is looked for
_ROUND = 0.85  # share of a path that is one even turn; an arm that goes to and fro has half
_HOME = 0.6  # the largest `_gap` of a lap; a rearing shark that is back has up to 0.4
_NEARER = 0.03  # a smaller change of the gap is noise
_MIN_WAIT_SECONDS, _WAIT_SECONDS_PER_GAP = 0.5, 4  # for a better match: the longer, the poorer this one is


class LapWatcher:
    def __init__(self) -> None:
        self.completed = False
        self.turned = False
        """The picture has changed shape, so the shark's home is lost."""
        self.moved_at = -math.inf
        """When a frame last showed something new."""
        self.began = -math.inf
        """Once the lap is seen: until when the picture kept coming back to how it opened."""
        self._anchor: Anchor | None = None
        self._pose: Array = np.eye(3)
        self._misses = _MAX_MISSES
        self._last: Array = np.empty(0)
        self._moves: list[Frame] = []
        """The newest first."""
        self._best_gap, self._ends_at = _HOME, math.inf

    def see(self, frame: Frame) -> None:
        small = thumbnail(frame.image)
        if self._moves and self._last.shape != small.shape:
            self.turned = True
        elif has_motion(small, self._last):  # In this order, a black frame is passed over.
            self._last, self.moved_at = small, frame.t
            self._follow(Frame(frame.t, self._steadied(shrink(frame.image, _STEADIED_SIDE))))
        self.completed = frame.t >= self._ends_at

    def _steadied(self, picture: Array) -> Array:
        # No search when that fails: it would hold up the frames on which the motor depends.
        pose = self._anchor.follow(picture, self._pose) if self._anchor else None
        if pose is not None and np.abs(pose[:2, 2]).max() <= _MAX_KNOCK:
            self._pose, self._misses = pose, 0
        elif self._misses < _MAX_MISSES:
            self._misses += 1
        else:
            self._anchor, self._pose = Anchor(picture), np.eye(3)
        steadied = thumbnail(warp(picture, self._pose, picture.shape))
        return cv2.convertScaleAbs(steadied, alpha=_BRIGHTNESS / (steadied.mean() + 1))

    def _follow(self, now: Frame) -> None:
        self._moves = [now, *self._moves[:_MAX_MOVES]]
        loop = _loop(self._moves)
        gap = _gap(loop) if len(loop) > _MIN_MOVES else 1
        if gap < self._best_gap - _NEARER:
            self._best_gap, self.began = gap, self._moves[-1].t
            self._ends_at = now.t + max(_MIN_WAIT_SECONDS, gap * _WAIT_SECONDS_PER_GAP)
        elif gap > _HOME and not has_motion(now.image, loop[-1].image):
            del self._moves[1 : len(loop)]


def _loop(moves: list[Frame]) -> list[Frame]:
    """From the newest frame back to the one that is most like it, beside those between."""
    apart = np.array([cv2.norm(old.image, moves[0].image, cv2.NORM_L1) for old in moves])
    return moves[: int(np.argmax(np.maximum.accumulate(apart) - apart)) + 1]


def _gap(loop: list[Frame]) -> float:
    """How far a thing that went round is from its place at the loop's other end: 0 in it, 1 clear of it."""
    now, *between, then = (frame.image for frame in spread(loop, _SAMPLES + 1))
    empty = median([now, *between])
    things = [_largest(changes(empty, picture)) for picture in (now, *between)]
    if not _is_one_turn([complex(*np.argwhere(thing).mean(axis=0)) for thing in things]):
        return 1
    from_then, from_empty = (
        cv2.norm(lit_like(now, other), now, cv2.NORM_L1, things[0]) + 1 for other in (then, empty)
    )
    return from_then / from_empty


def _is_one_turn(path: list[complex]) -> bool:
    """An even turn, either way, is the lowest frequency of a path in the complex plane."""
    power = np.abs(np.fft.fft(path)[1:]) ** 2
    return bool(max(power[0], power[-1]) > _ROUND * (power.sum() + 1))


def _largest(mask: Array) -> Array:
    """Its largest solid patch. One that reaches the edge of the picture, as a person does, counts less."""
    _, labels = cv2.connectedComponents(cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, disc(3)))
    sizes = np.bincount(labels.ravel(), labels.ravel() > 0).astype(float)
    sizes[np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])] /= 3
    return np.asarray(labels == sizes.argmax(), np.uint8)
