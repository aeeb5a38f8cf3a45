"""Finds the shark's lap from movement alone, before anything is known of board or shark."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from sharkvision.calibration.templates import SIDES
from sharkvision.frame import Array
from sharkvision.geometry import project
from sharkvision.learning.keyframes import Film, Keyframe, movement
from sharkvision.learning.path import BINS, WIDEST_GAP, forward_path
from sharkvision.learning.pictures import disc

HALF_TRACK = 0.25
"""Radii of the orbit: the track reaches about so far to either side, and the shark's middle stays on it."""
_FEWEST_SEEN = 1 / WIDEST_GAP  # fewer keyframes cannot show a lap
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

    @property
    def share(self) -> float:
        """Of the circle on which it was seen."""
        around = np.sort(self.laps % 1)
        gaps = np.diff(around, append=around[0] + 1)
        return float(1 - gaps[gaps > WIDEST_GAP].sum())


def find_lap(film: Film, centre: Array | None = None, nose: Array | None = None) -> Lap | None:
    """None if nothing goes along a circle. A person may have pointed out `centre` and `nose`, in pixels."""
    moving = [key for key in film.keyframes if key.moving]
    if len(moving) < _FEWEST_SEEN:
        return None
    frames, points, weights = _movers(film, moving)
    circles = _circles(points, weights, film, centre)
    if centre is not None and nose is not None and len(points):
        radius = max(math.dist(centre, nose), 1)
        circles = [np.array([[radius, 0, centre[0]], [0, radius, centre[1]], [0, 0, 1]])]
    laps = [_follow(circle, moving, frames, points, weights) for circle in circles]
    return max((lap for lap in laps if lap), key=lambda lap: lap.share * len(lap.keyframes), default=None)


def _movers(film: Film, moving: list[Keyframe]) -> tuple[Array, Array, Array]:
    """The frame, the middle and the weight of each patch that moves. People, at the edge, weigh less."""
    smalls = [film.small(key) for key in moving]
    height, width = smalls[0].shape[:2]
    found = []
    for index in range(len(smalls)):
        moved = movement(smalls[max(index - 1, 0)], smalls[min(index + 2, len(smalls) - 1)])
        solid = cv2.morphologyEx(
            cv2.morphologyEx(moved, cv2.MORPH_CLOSE, disc(_JOIN)), cv2.MORPH_OPEN, disc(3)
        )
        _, _, boxes, middles = cv2.connectedComponentsWithStats(solid)
        for label in 1 + np.argsort(-boxes[1:, 4])[:3]:
            left, top, wide, high, area = boxes[label]
            at_edge = min(left, top, width - left - wide, height - top - high) == 0
            found.append((index, *middles[label], area / boxes[1:, 4].max() / (1 + at_edge)))
    table = np.array(found).reshape(-1, 4)
    return table[:, 0].astype(int), (table[:, 1:3] + 0.5) * film.size[0] / width - 0.5, table[:, 3]


def _circles(points: Array, weights: Array, film: Film, centre: Array | None) -> list[Array]:
    """The few circles, as views, that have movement along most of their length."""
    if len(points) < _FEWEST_SEEN:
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


def _follow(orbit: Array, moving: list[Keyframe], frames: Array, points: Array, weights: Array) -> Lap | None:
    spots = project(np.linalg.inv(orbit), points) @ [1, 1j]
    times = np.array([key.t for key in moving])
    best: Lap | None = None
    for direction in (1, -1):
        bins = np.exp(1j * direction * math.tau * np.arange(BINS) / BINS)
        fits = np.exp(-((abs(spots[:, None] - bins) / (2 * HALF_TRACK)) ** 2))
        scores = np.zeros((len(moving), BINS))
        np.maximum.at(scores, frames, fits * weights[:, None])
        laps = forward_path(scores, times)
        on = fits[np.arange(len(frames)), np.rint(laps[frames] * BINS).astype(int) % BINS] > 0.5
        seen = np.unique(frames[on])
        if len(seen) >= _FEWEST_SEEN:
            lap = Lap(orbit, direction, [moving[index] for index in seen], laps[seen])
            if best is None or lap.share * len(seen) > best.share * len(best.keyframes):
                best = lap
    return best
