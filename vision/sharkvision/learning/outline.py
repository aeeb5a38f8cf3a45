"""Learns the shark from its lap: where it is in each keyframe, and its look and outline from each side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from sharkvision.board.cover import StripSegmenter
from sharkvision.board.paint import Paint
from sharkvision.board.segmentation import CELL, segment
from sharkvision.calibration.templates import ANCHOR, HEAD, SIDES, WINDOW, between_sides, blend, peak
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS, PIXEL, Ring
from sharkvision.learning.keyframes import Keyframe
from sharkvision.learning.lap import HALF_TRACK
from sharkvision.learning.path import BINS, forward_path
from sharkvision.learning.pictures import disc, sharpness, spread
from sharkvision.learning.strips import MAX_STRIPS, Strips

_NEARBY = 31
"""Columns within which a frame counts for a side: half of the widest gap in a lap."""
_REACH = 6
"""Columns by which a match may move the shark: a shadow pulls the first guess off by about this."""


@dataclass(frozen=True)
class LearnedShark:
    sides: Array
    """SIDES templates as BGR and opacity. The first has the shark at angle 0, the rest follow its way."""
    columns: Array
    """Where it is in each keyframe, counted on past the end of the strip."""
    lap: slice
    """The keyframes of its first lap."""


def follow(strips: Strips, keyframes: Sequence[Keyframe]) -> Array:
    """The column of the thing that goes round, in each keyframe."""
    rows = _body_rows(strips.ring)
    segmenter, scores = StripSegmenter(strips.empty[rows], Paint()), []
    for key in keyframes:
        segments = segmenter.segment(strips.of(key)[rows])
        around = np.tile((segments.shark + segments.person).mean(axis=0), 3)[None]
        scores.append(np.split(cv2.GaussianBlur(around, (0, 0), BINS / SIDES)[0], 3)[1])
    laps = forward_path(3 * np.array(scores), np.array([key.t for key in keyframes]))
    return np.asarray(laps * COLUMNS)


def learn_shark(strips: Strips, keyframes: Sequence[Keyframe], columns: Array) -> LearnedShark:
    """`columns` are those of `follow`."""
    # Only while it swims: at rest there may be a hand on its switch, and it would outweigh the rest.
    first, last = np.searchsorted(
        columns, [columns[0] + _REACH, min(columns[0] + COLUMNS + 2 * _REACH, columns[-1] - _REACH)]
    )
    lap = spread(range(first, last), MAX_STRIPS)
    pictures = [strips.of(keyframes[index]) for index in lap]
    sharp = np.array([sharpness(picture) for picture in pictures]).clip(1e-3)
    sharp = np.minimum(sharp / np.median(sharp), 1)
    times, at = np.array([keyframes[index].t for index in lap]), columns[lap]
    opacities = _opacities(pictures, at, strips)

    for _ in range(3):
        sides = _sides(pictures, opacities, at, sharp**4 * _resting(times, at))
        at = np.array([locate(sides, picture, column) for picture, column in zip(pictures, at, strict=True)])
        at += between_sides(_lead(sides, strips.ring), at)
    sides = _sides(pictures, opacities, at, sharp**4 * _resting(times, at))
    expected = columns + np.interp(columns, np.sort(columns[lap]), at - columns[lap], period=COLUMNS)
    found = [locate(sides, strips.of(key), column) for key, column in zip(keyframes, expected, strict=True)]
    return LearnedShark(sides, np.array(found), slice(first, last))


def locate(sides: Array, strip: Array, column: float) -> float:
    """The column near this one at which the shark's look fits best."""
    side = blend(sides, column)[::2]
    mask = cv2.dilate((side[..., 3] > 127).view(np.uint8), disc(3))
    left, top, width, height = cv2.boundingRect(mask)
    if not width:
        return column
    first = round(column) - _REACH
    seen = strip[::2][top : top + height].take(
        first - ANCHOR + left + np.arange(width + 2 * _REACH), axis=1, mode="wrap"
    )
    box = np.s_[top : top + height, left : left + width]
    look, seen = _relief(side[box][..., :3]), _relief(seen)
    misfits = [cv2.norm(seen[:, n : n + width], look, cv2.NORM_L1, mask[box]) for n in range(2 * _REACH + 1)]
    return first + peak(-np.array(misfits))


def _relief(picture: Array) -> Array:
    """Edges and eyes, which stay where they are on the shark while gleams and shade wander."""
    return cv2.addWeighted(picture, 1, cv2.blur(picture, (9, 5)), -0.75, 128)


def _resting(times: Array, columns: Array) -> Array:
    """Weights. A shark that moves in steps has its mouth down while it rests."""
    speeds = np.abs(np.gradient(columns, times))
    return np.asarray(np.exp(-2 * np.minimum(speeds / (speeds.mean() + 1e-6), 1)))


def _opacities(pictures: Sequence[Array], columns: Array, strips: Strips) -> list[Array]:
    """What the segmenter takes for the shark. Or for a person: no person goes round with it."""
    middles = (
        _window(picture, column)[_body_rows(strips.ring), ANCHOR - 15 : HEAD]
        for picture, column in zip(pictures, columns, strict=True)
    )
    paint = Paint(np.array(list(middles)).reshape(-1, 3))
    found = []
    for picture, column in zip(pictures, columns, strict=True):
        near = (round(column) - ANCHOR + np.arange(WINDOW)) % COLUMNS
        segments = segment(picture[:, near], strips.empty[:, near], paint)
        opacity = np.zeros(picture.shape[:2], np.uint8)
        solid = cv2.resize(segments.shark + segments.person, None, fx=CELL, fy=CELL)
        opacity[: len(solid), near] = cv2.convertScaleAbs(solid, alpha=255)
        found.append(opacity)
    return found


def _body_rows(ring: Ring) -> Array:
    return np.asarray(np.abs(ring.radii - 1) < HALF_TRACK)


def _window(strip: Array, column: float) -> Array:
    shift = np.array([[1, 0, column % COLUMNS - ANCHOR], [0, 1, 0]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(strip, shift, (WINDOW, len(strip)), flags=flags, borderMode=cv2.BORDER_WRAP)


def _sides(pictures: Sequence[Array], opacities: Sequence[Array], columns: Array, worth: Array) -> Array:
    away = np.abs(
        (columns - np.arange(SIDES)[:, None] * COLUMNS / SIDES + COLUMNS / 2) % COLUMNS - COLUMNS / 2
    )
    weights = (np.maximum(1 - away / _NEARBY, 0) + 1e-6 / (1 + away) ** 2) * (worth + 1e-3)
    weights /= weights.sum(axis=1, keepdims=True)
    sides = np.zeros((SIDES, len(pictures[0]), WINDOW, 4), np.float32)
    for picture, opacity, column, weight in zip(pictures, opacities, columns, weights.T, strict=True):
        window = _window(cv2.merge([picture, opacity]), column).astype(np.float32)
        for side in np.flatnonzero(weight > 1e-3):
            cv2.scaleAdd(window, weight[side], sides[side], sides[side])
    # A shadow that passes for the shark wanders round it during a lap, so the other sides settle a doubt.
    solidity = (3 * sides[..., 3] + np.median(sides[..., 3], axis=0)) / 4
    # A quarter of the frames is enough: the mouth reaches furthest when it is shut, which is only in some.
    sides[..., 3] = [_body(each > 255 / 4) for each in solidity]
    return np.rint(sides, out=sides).astype(np.uint8)


def _body(solid: Array) -> Array:
    """The largest solid patch."""
    mask = cv2.morphologyEx(solid.view(np.uint8), cv2.MORPH_OPEN, disc(2 * CELL))
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    body = np.zeros(solid.shape, np.uint8)
    cv2.drawContours(body, sorted(contours, key=cv2.contourArea)[-1:], -1, 255, cv2.FILLED)
    return body


def _lead(sides: Array, ring: Ring) -> Array:
    """For each side, the columns by which the shark is really ahead of the angle that it is filed under.

    A slanted view shifts all that is at one height by the same distance. The middle of the silhouette
    therefore goes round a centre of its own, and its angle about that centre is the true one. The head
    shows that centre best, since the arm stays where it is and the tail may leave the strip.
    """
    spots = ring.radii[:, None] * np.exp(1j * PIXEL * (np.arange(WINDOW) - ANCHOR))
    areas = (sides[..., 3] > 127) * ring.radii[:, None] + 1e-9
    turns = np.exp(1j * math.tau * np.arange(SIDES) / SIDES)
    middles, heads = (
        (areas * spots)[..., first:].sum(axis=(1, 2)) / areas[..., first:].sum(axis=(1, 2)) * turns
        for first in (0, HEAD)
    )
    terms = np.column_stack([heads.real, heads.imag, np.ones(SIDES)])
    x, y, _ = np.linalg.lstsq(terms, abs(heads) ** 2, rcond=None)[0] / 2
    return np.asarray(np.angle((middles - complex(x, y)) / turns) / PIXEL)
