"""Finds what was put on the track after the lap, with the referee's own segmenter."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sharkvision.board.cover import StripSegmenter
from sharkvision.board.people import find_people
from sharkvision.board.segmentation import BLOCK, CELL, RADIUS
from sharkvision.calibration.templates import SIDES, usual_colour
from sharkvision.fish.detector import peaks
from sharkvision.fish.palette import STRANGER, Palette
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS, PIXEL, Ring, wrap
from sharkvision.learning.keyframes import STILLS_KEPT, Keyframe
from sharkvision.learning.outline import LearnedShark
from sharkvision.learning.path import FULL_LAP
from sharkvision.learning.pictures import disc, median, spread
from sharkvision.learning.strips import Strips

MOST_FISH = 4
"""Fixed by the rules."""
_LENGTH, _WIDTH = 12, 8
"""Pixels of the strip, roughly: four fish stand abreast on a track that the shark's head spans."""
_AS_GOOD = 0.93
"""Share of the best moment's evidence: noise moves it this much."""


@dataclass(frozen=True, eq=False)
class Candidate:
    radius: float
    column: float
    samples: Array
    """Shaded, middling and lit BGR."""
    size: tuple[float, float]
    evidence: float
    """From 0 to 1: how plainly a piece stands there."""


@dataclass(frozen=True)
class LineUp:
    """The moment at which most fish stand in view."""

    index: int
    last: int
    """The last keyframe of the shark's rest, by when any dice have been thrown."""
    strip: Array
    candidates: list[Candidate]


def find_line_up(
    strips: Strips, keyframes: Sequence[Keyframe], shark: LearnedShark, radii: tuple[float, float]
) -> LineUp:
    inner, outer = (round(strips.ring.row(radius)) for radius in radii)
    first = max(inner - BLOCK // 2, 0)
    band, water = slice(first, outer + BLOCK // 2), _water(strips.empty)
    shark_colour = usual_colour(shark.sides)
    rest, moments = _rest(keyframes, shark.columns), []
    # Two moments share one keyframe at most, so that neither decides the other's median.
    for index in spread(rest[:: 1 - STILLS_KEPT], SIDES):
        strip = median([strips.of(key) for key in keyframes[max(index + 1 - STILLS_KEPT, 0) : index + 1]])
        segments = StripSegmenter(strips.empty[band], shark_colour).segment(strip[band])
        others = find_people(segments) | (segments.shark > 0.5)  # fingers and teeth can pass for pieces
        barred = cv2.dilate(others.view(np.uint8), disc(2 * RADIUS / CELL))
        found = [
            _describe(strips.ring, strip, water, row, column * CELL, float(segments.centres[cell, column]))
            for cell, column in zip(*peaks(segments), strict=True)
            if inner <= (row := first + cell * CELL) <= outer and not barred[cell, column]
        ]
        moments.append(LineUp(index, rest[-1], strip, _distinct(found)))
    moments = [replace(moment, candidates=_lasting(moment, moments)) for moment in moments]
    # The later of two like moments has the fish where they were meant to stand.
    totals = np.array([sum(each.evidence for each in moment.candidates[:MOST_FISH]) for moment in moments])
    return moments[int(np.argmax(totals >= _AS_GOOD * totals.max()))]


def pointed_at(strips: Strips, line_up: LineUp, row: float, column: float) -> Candidate:
    """The fish at a spot of the strip, on a person's word."""
    return _describe(strips.ring, line_up.strip, _water(strips.empty), row, column, 1.0)


def fish_size(fish: Iterable[Candidate]) -> tuple[float, float]:
    """Length and width. A printed spot or a shadow spoils the measure, so the usual size counts as much."""
    length, width = (
        np.median([each.size for each in fish], axis=0) + PIXEL * np.array([_LENGTH, _WIDTH])
    ) / 2
    return round(float(length), 3), round(float(width), 3)


def _lasting(moment: LineUp, moments: list[LineUp]) -> list[Candidate]:
    """A fish stays, so it counts in full only if other frames show it too. A fingertip does not stay."""
    others = [each for other in moments if other is not moment for each in other.candidates]

    def lasting(one: Candidate) -> Candidate:
        again = max((each.evidence for each in others if apart(one, each) < 0.5), default=0)
        return replace(one, evidence=min(one.evidence, max(again, one.evidence / 2)))

    return sorted(map(lasting, moment.candidates), key=lambda each: -each.evidence)


def _water(empty: Array) -> Array:
    """The board without its figures."""
    joined = cv2.copyMakeBorder(empty, 0, 0, _LENGTH, _LENGTH, cv2.BORDER_WRAP)
    return cv2.medianBlur(joined, 2 * _LENGTH + 1)[:, _LENGTH:-_LENGTH]


def _rest(keyframes: Sequence[Keyframe], columns: Array) -> range:
    """The shark's longest rest after its lap, or all after the lap if it never stopped. A game may follow."""
    first = int(np.argmax(columns >= min(columns[0] + FULL_LAP * COLUMNS, columns.max())))
    furthest = np.maximum.accumulate(columns)
    ends = np.searchsorted(furthest, furthest + COLUMNS / SIDES)
    start = max(range(first, len(keyframes)), key=lambda index: ends[index] - index)
    usual = np.median((ends - np.arange(len(ends)))[: first + 1])
    return range(start, ends[start]) if ends[start] - start > usual * 3 / 2 else range(first, len(keyframes))


def _describe(
    ring: Ring, strip: Array, water: Array, row: float, column: float, evidence: float
) -> Candidate:
    """The patch of one colour round a point of the strip."""
    y, x = np.mgrid[-_WIDTH : _WIDTH + 1, -_LENGTH : _LENGTH + 1]
    out = np.hypot(2 * x / _LENGTH, 2 * y / _WIDTH)  # 1 at the edge of a usual fish
    core = out < 2 / 3
    for _ in range(3):
        top, left = round(row), round(column)
        pixels = (top + y).clip(0, len(strip) - 1), (left + x) % COLUMNS
        patch = strip[pixels]
        by_brightness = patch[core][np.argsort(patch[core].sum(axis=1))]
        samples = np.array([np.median(part, axis=0) for part in np.array_split(by_brightness, 3)])
        body = _alike(patch, samples[1], water[pixels][_WIDTH, _LENGTH]) * (out < 3 / 2) + 1e-6 * core
        down, along = (float(np.average(each, weights=body)) for each in (y, x))
        row, column = top + down, left + along
    radius = ring.inner + PIXEL * row
    length, width = (4 * PIXEL * np.average(each**2, weights=body) ** 0.5 for each in (x - along, y - down))
    return Candidate(radius, column % COLUMNS, samples, (length * radius, width), evidence)


def _alike(patch: Array, colour: Array, water: Array) -> Array:
    """From 0 to 1: how nearly each pixel is this colour in other light, and more so than it is water."""
    ours, waters = np.exp(Palette(np.array([colour, water])).odds(patch.reshape(-1, 3)) - STRANGER).T
    return np.asarray(ours * ours / (ours + waters + 1e-9)).reshape(patch.shape[:2])


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    """Best first, and no two on one fish. Dice and shadows may be among them."""
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda each: -each.evidence):
        if not any(apart(candidate, other) < 3 / 4 for other in kept):
            kept.append(candidate)
    return kept[: MOST_FISH + 3]


def apart(one: Candidate, other: Candidate) -> float:
    """How many fish apart two middles are."""
    across, along = (one.radius - other.radius) / PIXEL, wrap(one.column - other.column)
    return math.hypot(along / _LENGTH, across / _WIDTH)
