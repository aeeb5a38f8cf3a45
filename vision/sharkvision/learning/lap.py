"""Finds the shark's lap from movement alone, before anything is known of board or shark."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from sharkvision.calibration.templates import SIDES
from sharkvision.frame import Array
from sharkvision.geometry import project
from sharkvision.learning.keyframes import MOVED, Film, Keyframe, change
from sharkvision.learning.path import BINS, MAX_GAP, forward_path
from sharkvision.learning.pictures import disc, spread

HALF_TRACK = 0.25
"""Radii of the orbit: the track reaches about so far to either side, and the shark's middle stays on it."""
_MIN_SEEN = 9
"""Keyframes: fewer cannot show a lap."""
_FLICKER = 2.5
"""Times its usual change by which a pixel must change more, under a flickering lamp or on shaken cloth."""
_JOIN = 11
"""Pixels of a thumbnail: the shark's nose and tail move, and gaps this wide between them are closed."""
_CIRCLES = 600
"""Circles through three moving patches: some lie on the orbit, even if a quarter of the patches do."""


@dataclass(frozen=True)
class Lap:
    orbit: Array
    """A view in which the shark goes round the unit circle, roughly."""
    direction: int
    keyframes: list[Keyframe]
    """Those in which it was seen to move."""
    laps: Array
    """How far round it is in each."""
    leaves_picture: bool
    """It was seen at the picture's edge."""

    @property
    def share(self) -> float:
        """Of the circle on which it was seen."""
        around = np.sort(self.laps % 1)
        gaps = np.diff(around, append=around[0] + 1)
        return float(1 - gaps[gaps > MAX_GAP].sum())


class _Movers(NamedTuple):
    """One entry for each patch that moves."""

    frames: Array
    points: Array
    weights: Array
    at_edge: Array


def find_lap(film: Film, centre: Array | None = None, nose: Array | None = None) -> Lap | None:
    """None if nothing goes along a circle. A person may have pointed out `centre` and `nose`, in pixels."""
    moving = [key for key in film.keyframes if key.moving]
    if len(moving) < _MIN_SEEN:
        return None
    movers = _movers(film, moving)
    circles = _circles(movers.points, movers.weights, film, centre)
    if centre is not None and nose is not None and len(movers.points):
        radius = max(math.dist(centre, nose), 1)
        circles = [np.array([[radius, 0, centre[0]], [0, radius, centre[1]], [0, 0, 1]])]
    laps = [_follow(circle, direction, moving, movers) for circle in circles for direction in (1, -1)]
    return max((lap for lap in laps if lap), key=lambda lap: lap.share * len(lap.keyframes), default=None)


def _movers(film: Film, moving: list[Keyframe]) -> _Movers:
    """People, who reach in from the edge, weigh less."""
    smalls = [film.small(key) for key in moving]
    height, width = smalls[0].shape[:2]

    def change_at(index: int) -> Array:
        return change(smalls[max(index - 1, 0)], smalls[min(index + 2, len(smalls) - 1)])

    # The shark is over any one pixel for less than half of the time.
    usual = np.median([change_at(index) for index in spread(range(len(smalls)), SIDES)], axis=0)
    threshold = MOVED + _FLICKER * cv2.dilate(np.maximum(usual, 0), disc(5))
    found = []
    for index in range(len(smalls)):
        moved = (change_at(index) > threshold).view(np.uint8)
        solid = cv2.morphologyEx(
            cv2.morphologyEx(moved, cv2.MORPH_CLOSE, disc(_JOIN)), cv2.MORPH_OPEN, disc(3)
        )
        _, _, boxes, middles = cv2.connectedComponentsWithStats(solid)
        for label in 1 + np.argsort(-boxes[1:, 4])[:3]:
            left, top, wide, high, area = boxes[label]
            at_edge = min(left, top, width - left - wide, height - top - high) == 0
            found.append((index, *middles[label], area / boxes[1:, 4].max() / (1 + at_edge), at_edge))
    table = np.array(found).reshape(-1, 5)
    points = (table[:, 1:3] + 0.5) * film.size[0] / width - 0.5
    return _Movers(table[:, 0].astype(int), points, table[:, 3], table[:, 4] > 0)


def _circles(points: Array, weights: Array, film: Film, centre: Array | None) -> list[Array]:
    """The few circles, as views, that have movement along most of their length."""
    if len(points) < _MIN_SEEN:
        return []
    spots = points @ [1, 1j]
    a, b, c = np.random.default_rng(0).choice(spots, (3, _CIRCLES), p=weights / weights.sum())
    with np.errstate(all="ignore"):
        ratio = (c - a) / (b - a)
        middles = a + (b - a) * (ratio - abs(ratio) ** 2) / (2j * ratio.imag)
    radii = abs(a - middles)
    # The movement on a circle that is narrower than the gaps that are closed is one patch.
    smallest = _JOIN / 2 * film.size[0] / film.keyframes[0].thumbnail.shape[1]
    possible = (radii > smallest) & (radii < max(film.size))
    if centre is not None:
        possible &= abs(middles - centre @ [1, 1j]) < radii / 2
    middles, radii = middles[possible], radii[possible]
    relative = (spots - middles[:, None]) / radii[:, None]
    near = weights * np.maximum(1 - ((abs(relative) - 1) / HALF_TRACK) ** 2, 0)
    sectors = (np.angle(relative) / math.tau % 1 * SIDES).astype(int) % SIDES
    scores = sum(np.sqrt((near * (sectors == sector)).sum(axis=1)) for sector in range(SIDES))
    circles: list[Array] = []
    while len(circles) < 3 and np.any(scores > 0):
        best = int(np.argmax(scores))
        middle, radius = middles[best], radii[best]
        circles.append(np.array([[radius, 0, middle.real], [0, radius, middle.imag], [0, 0, 1]]))
        scores = scores * (abs(middles - middle) + abs(radii - radius) > 2 * HALF_TRACK * radius)
    return circles


def _follow(orbit: Array, direction: int, moving: list[Keyframe], movers: _Movers) -> Lap | None:
    frames, points, weights, at_edge = movers
    spots = project(np.linalg.inv(orbit), points) @ [1, 1j]
    bins = np.exp(1j * direction * math.tau * np.arange(BINS) / BINS)
    fits = np.exp(-((abs(spots[:, None] - bins) / (2 * HALF_TRACK)) ** 2))
    scores = np.zeros((len(moving), BINS))
    np.maximum.at(scores, frames, fits * weights[:, None])
    laps = forward_path(scores, np.array([key.t for key in moving]))
    on = fits[np.arange(len(frames)), np.rint(laps[frames] * BINS).astype(int) % BINS] > 0.5
    seen = np.unique(frames[on])
    if len(seen) < _MIN_SEEN:
        return None
    return Lap(orbit, direction, [moving[index] for index in seen], laps[seen], bool(at_edge[on].any()))
