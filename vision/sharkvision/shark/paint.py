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
_RANGES = [end for count, size in zip(_BINS, _BIN_SIZES, strict=True) for end in (0, int(count) * int(size))]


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
            bins = tuple((_colours(picture, person.shape)[solid] // _BIN_SIZES).T)
            np.add.at(cells, bins, 1)
            np.add.at(mistaken, bins, person[solid])
        table = _spread(mistaken) > np.maximum(MISTAKEN * _spread(cells), RARE * cells.sum())
        self._table = cv2.Mat(table.astype(np.float32), wrap_channels=False)  # type: ignore[no-untyped-call]
        self._needed = bool(table.any())

    def mend(self, picture: Array, segments: Segments) -> Segments:
        """Away from the shark these cells still count as people, like all that has its colour."""
        if not self._needed:
            return segments
        colours = _colours(picture, segments.person.shape)
        paint = segments.person * cv2.calcBackProject([colours], [0, 1, 2], self._table, _RANGES, 1)
        return replace(segments, shark=segments.shark + paint, person=segments.person - paint)


def _colours(picture: Array, shape: tuple[int, ...]) -> Array:
    cells = cv2.resize(picture[: shape[0] * CELL], shape[::-1], interpolation=cv2.INTER_AREA)
    return cv2.cvtColor(cells, cv2.COLOR_BGR2YCrCb)


def _spread(counts: Array) -> Array:
    """Each bin with half of its neighbours."""
    for axis in range(counts.ndim):
        counts = counts + (np.roll(counts, 1, axis) + np.roll(counts, -1, axis)) / 2
    return counts
