"""Finds what was put on the track after the lap, with the referee's own segmenter."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sharkvision.board.cover import StripSegmenter
from sharkvision.board.paint import Paint
from sharkvision.board.people import find_people
from sharkvision.board.segmentation import BLOCK, CELL, RADIUS, Segments
from sharkvision.calibration.templates import ANCHOR, SIDES, blend, body_pixels
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS, PIXEL, Ring, wrap
from sharkvision.learning.keyframes import STILLS_KEPT, Keyframe
from sharkvision.learning.outline import LearnedShark
from sharkvision.learning.path import FULL_LAP
from sharkvision.learning.pictures import disc, median, spread
from sharkvision.learning.strips import Strips
from sharkvision.shark.detector import REARING

MAX_FISH = 4
"""The game is for up to four players."""
MIN_EVIDENCE = 0.3
"""More than in play, where a piece must also have the colour of a known fish."""
_LENGTH, _WIDTH = 12, 8
"""Pixels of the strip, roughly: four fish stand abreast on a track that the shark's head spans."""
_CELLS = COLUMNS // CELL
_SPREADS = 3.6
"""Standard deviations in a fish's length: 4 in an ellipse, less the tenth that blur and slant add."""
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
    band = slice(first, outer + BLOCK // 2)
    paint = Paint(body_pixels(shark.sides))
    rest, moments = _rest(keyframes, shark.columns), []
    # Two moments share one keyframe at most, so that neither decides the other's median.
    for index in spread(rest[:: 1 - STILLS_KEPT], SIDES):
        strip = median([strips.of(key) for key in keyframes[max(index + 1 - STILLS_KEPT, 0) : index + 1]])
        segments = StripSegmenter(strips.empty[band], paint).segment(strip[band])
        others = find_people(segments) | (segments.shark > 0.5)  # fingers and teeth can pass for pieces
        barred = cv2.dilate(others.view(np.uint8), disc(2 * RADIUS / CELL))
        barred = np.maximum(barred, _fins(shark, index, band, len(barred)))
        found = [
            _candidate(strips.ring, strip, first + row, column, size, strength)
            for row, column, size, strength in _pieces(segments, barred)
            if inner - CELL <= first + row <= outer + CELL
        ]
        moments.append(LineUp(index, rest[-1], strip, _distinct(found)))
    moments = [replace(moment, candidates=_lasting(moment, moments)) for moment in moments]
    # The moments run backwards. Of two that are as good, the later has the fish where they are meant to be.
    totals = np.array([sum(each.evidence for each in moment.candidates[:MAX_FISH]) for moment in moments])
    return moments[int(np.argmax(totals >= _AS_GOOD * totals.max()))]


def pointed_at(ring: Ring, line_up: LineUp, row: float, column: float) -> Candidate:
    """The fish at or near a spot of the strip, on a person's word."""
    spot = _candidate(ring, line_up.strip, row, column, (_LENGTH, _WIDTH), 1.0)
    near = [each for each in line_up.candidates if apart(each, spot) < 0.75]
    return replace(min(near, key=lambda each: apart(each, spot), default=spot), evidence=1.0)


def fish_size(fish: Iterable[Candidate]) -> tuple[float, float]:
    """Length and width. A shadow or a neighbour spoils the measure, so the usual size counts a little."""
    measured, usual = np.median([each.size for each in fish], axis=0), PIXEL * np.array([_LENGTH, _WIDTH])
    length, width = (0.75 * measured + 0.25 * usual).round(3).tolist()
    return length, width


def _fins(shark: LearnedShark, index: int, band: slice, rows: int) -> Array:
    """The cells round the back half of the shark in a keyframe, where a fin's tip can pass for a piece."""
    column = float(shark.columns[index])
    solid = (blend(shark.sides, column)[::CELL, :ANCHOR:CELL, 3] > 127).view(np.uint8)
    near = cv2.dilate(solid, disc(2 * REARING / CELL))[band.start // CELL :][:rows]
    cells = np.zeros((rows, _CELLS), np.uint8)
    cells[: len(near), : near.shape[1]] = near
    return np.roll(cells, round((column - ANCHOR) / CELL), axis=1)


def _pieces(segments: Segments, barred: Array) -> Iterator[tuple[float, float, tuple[float, float], float]]:
    """The row, column, length and width in pixels, and strength of each piece that is not barred."""
    spots = np.array(segments.peaks(MIN_EVIDENCE)).T
    if not len(spots):
        return
    cells = np.argwhere(segments.piece > 0.2)
    offsets = (cells[:, None] - spots + _CELLS // 2) % _CELLS - _CELLS // 2  # the strip has no ends
    distances = np.linalg.norm(offsets * CELL / (_WIDTH, _LENGTH), axis=2)
    shares = segments.piece[*cells.T]
    for index, (row, column) in enumerate(spots.tolist()):
        own = (distances.argmin(axis=1) == index) & (distances[:, index] < 1.1)
        if barred[row, column] or not own.any():
            continue
        way = offsets[own, index] * CELL
        middle = np.average(way, axis=0, weights=shares[own])
        width, length = _SPREADS * np.sqrt(np.average((way - middle) ** 2, axis=0, weights=shares[own]))
        down, along = middle + (CELL - 1) / 2
        yield row * CELL + down, column * CELL + along, (length, width), float(segments.centres[row, column])


def _lasting(moment: LineUp, moments: list[LineUp]) -> list[Candidate]:
    """A fish stays, so it counts in full only if other frames show it too. A fingertip does not stay."""
    others = [each for other in moments if other is not moment for each in other.candidates]

    def lasting(one: Candidate) -> Candidate:
        again = max((each.evidence for each in others if apart(one, each) < 0.5), default=0)
        return replace(one, evidence=min(one.evidence, max(again, one.evidence / 2)))

    return sorted(map(lasting, moment.candidates), key=lambda each: -each.evidence)


def _rest(keyframes: Sequence[Keyframe], columns: Array) -> range:
    """The shark's longest rest after its lap, or all after the lap if it never stopped. A game may follow."""
    first = int(np.argmax(columns >= min(columns[0] + FULL_LAP * COLUMNS, columns.max())))
    furthest = np.maximum.accumulate(columns)
    ends = np.searchsorted(furthest, furthest + COLUMNS / SIDES)
    start = max(range(first, len(keyframes)), key=lambda index: ends[index] - index)
    usual = np.median((ends - np.arange(len(ends)))[: first + 1])
    return range(start, ends[start]) if ends[start] - start > 1.5 * usual else range(first, len(keyframes))


def _candidate(
    ring: Ring, strip: Array, row: float, column: float, pixels: tuple[float, float], evidence: float
) -> Candidate:
    """Takes the colours from the middle of what stands there."""
    y, x = np.mgrid[-_WIDTH : _WIDTH + 1, -_LENGTH : _LENGTH + 1]
    core = np.hypot(x / _LENGTH, y / _WIDTH) < 0.33
    colours = strip[(round(row) + y[core]).clip(0, len(strip) - 1), (round(column) + x[core]) % COLUMNS]
    by_brightness = colours[np.argsort(colours.sum(axis=1))]
    samples = np.array([np.median(part, axis=0) for part in np.array_split(by_brightness, 3)])
    radius, column = ring.inner + PIXEL * float(row), float(column)
    return Candidate(
        radius, column % COLUMNS, samples, (PIXEL * pixels[0] * radius, PIXEL * pixels[1]), evidence
    )


def _distinct(candidates: list[Candidate]) -> list[Candidate]:
    """Best first, and no two on one fish. Dice and shadows may be among them."""
    kept: list[Candidate] = []
    for candidate in sorted(candidates, key=lambda each: -each.evidence):
        if not any(apart(candidate, other) < 0.75 for other in kept):
            kept.append(candidate)
    return kept[: MAX_FISH + 3]


def apart(one: Candidate, other: Candidate) -> float:
    """How many fish apart two middles are."""
    across, along = (one.radius - other.radius) / PIXEL, wrap(one.column - other.column)
    return math.hypot(along / _LENGTH, across / _WIDTH)
