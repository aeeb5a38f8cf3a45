"""A painted shark has colours that the segmenter takes for a person's, such as a pale snout or a saddle."""

from dataclasses import replace

import cv2
import numpy as np

from sharkvision.board.segmentation import CELL, Segmenter, Segments
from sharkvision.calibration import Calibration
from sharkvision.calibration.templates import ANCHOR, SIDES, WINDOW, usual_colour
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS

MISTAKEN = 0.2
"""The share of a colour's cells on the shark that must pass for a person's."""
RARE = 0.004
"""A colour that covers less of the shark is an eye or a gleam."""
_BIN_SIZES = np.array([32, 6, 6], np.uint8)
"""Levels of brightness and of the two chromas. Shade changes the first, and tells nothing."""
_BINS = tuple(255 // _BIN_SIZES + 1)


class Paint:
    """Tries the segmenter on the shark's learned look, and mends the same mistakes in play."""

    def __init__(self, calibration: Calibration) -> None:
        sides = calibration.ring_sides
        colour, cells, mistaken = usual_colour(sides), np.zeros(_BINS), np.zeros(_BINS)
        for index in range(0, SIDES, 4):
            picture = sides[index, :, :, :3]
            columns = index * COLUMNS // SIDES - ANCHOR + np.arange(WINDOW)
            empty = calibration.empty_strip.take(columns, axis=1, mode="wrap")
            person = Segmenter(empty, colour).segment(picture).person
            solid = cv2.resize(sides[index, :, :, 3], person.shape[::-1]) == 255
            bins = tuple(each[solid] for each in _bins(picture, person.shape))
            np.add.at(cells, bins, 1)
            np.add.at(mistaken, bins, person[solid])
        self._table = _spread(mistaken) > np.maximum(MISTAKEN * _spread(cells), RARE * cells.sum())
        self._needed = bool(self._table.any())

    def mend(self, picture: Array, segments: Segments) -> Segments:
        """Away from the shark these cells still count as people, like all that has its colour."""
        if not self._needed:
            return segments
        paint = segments.person * self._table[_bins(picture, segments.person.shape)]
        return replace(segments, shark=segments.shark + paint, person=segments.person - paint)


def _bins(picture: Array, shape: tuple[int, ...]) -> tuple[Array, ...]:
    cells = cv2.resize(picture[: shape[0] * CELL], shape[::-1], interpolation=cv2.INTER_AREA)
    return tuple(cv2.split(cv2.cvtColor(cells, cv2.COLOR_BGR2YCrCb) // _BIN_SIZES))


def _spread(counts: Array) -> Array:
    """Each bin with half of its neighbours."""
    for axis in range(counts.ndim):
        counts = counts + (np.roll(counts, 1, axis) + np.roll(counts, -1, axis)) / 2
    return counts
