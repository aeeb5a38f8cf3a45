"""How well the shark's silhouette fits one frame, at every place on the ring."""

import cv2
import numpy as np

from sharkvision.board.segmentation import CELL, Segments
from sharkvision.calibration import Calibration
from sharkvision.calibration.templates import ANCHOR, WINDOW, blend
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS, cut

CELLS = COLUMNS // CELL
REARING = 12
"""Pixels of the strip: how far a reared head, an open jaw or a fin reaches beyond the learned silhouette."""
_REACH = REARING // CELL
_BACK = (ANCHOR + 6) // CELL
"""Cells of a template that lie behind the jaw's hinge."""
_MIN_OUTLINE = 0.7
"""Share of the back's outline that must be free of people."""


class SharkDetector:
    def __init__(self, calibration: Calibration) -> None:
        sides = calibration.ring_sides
        rows = sides.shape[1] // CELL
        self._sides = np.array(
            [
                cv2.resize(side[: rows * CELL, :, 3] / np.float32(255), (WINDOW // CELL, rows))
                for side in sides
            ]
        )
        self._cores = np.array([cv2.erode(side, np.ones((2 * _REACH + 1, 1))) for side in self._sides])
        """What stays covered when it rears, which at a slant carries the head across the track."""
        self._backs = np.array([cv2.GaussianBlur(side, (0, 0), 1)[:, :_BACK] for side in self._sides])
        wider = np.pad(self._sides, ((0, 0), (0, 0), (_REACH, _REACH)))
        self._surroundings = np.array([cv2.dilate(side, np.ones((2 * _REACH + 1,) * 2)) for side in wider])

    def fit(self, segments: Segments, side: float, *, reared: bool = False) -> Array:
        """For each column of cells: from -1 if the silhouette there lies on the board to 1 if on the shark.

        `side` is the column that says from which side the camera sees the shark. People count for nothing.
        """
        silhouette = blend(self._cores if reared else self._sides, side)
        return _mean_under(silhouette, segments.shark - segments.board - segments.piece)

    def hidden(self, segments: Segments, side: float) -> Array:
        """For each column of cells: the share of a reared shark there that people would hide."""
        return _mean_under(blend(self._cores, side), segments.person)

    def locate_back(self, segments: Segments, column: float, side: float) -> float | None:
        """The shark's column by its back alone, in one Lucas-Kanade step from a column near it."""
        back, first = blend(self._backs, side), round((column - ANCHOR) / CELL)
        slopes = cv2.Sobel(back, -1, 1, 0, scale=1 / 8)
        free = 1 - cut(segments.person, first, _BACK)
        weight = float(np.vdot(free * slopes, slopes))
        if weight <= _MIN_OUTLINE * np.vdot(slopes, slopes):
            return None
        misfit = float(np.vdot(slopes, cut(segments.shark, first, _BACK) - free * back))
        return (first - misfit / weight) * CELL + ANCHOR

    def surroundings(self, column: float, side: float) -> Array:
        """The cells in which any part of the shark may be."""
        cells = np.zeros((self._sides.shape[1], CELLS), bool)
        columns = (round((column - ANCHOR) / CELL) + np.arange(-_REACH, WINDOW // CELL + _REACH)) % CELLS
        cells[:, columns] = blend(self._surroundings, side) > 0.5
        return cells


def _mean_under(silhouette: Array, votes: Array) -> Array:
    products = silhouette.T @ cut(votes, -ANCHOR // CELL, CELLS + WINDOW // CELL)
    rows, columns = products.strides
    diagonals = np.lib.stride_tricks.as_strided(products, (len(products), CELLS), (rows + columns, columns))
    return np.asarray(diagonals.sum(axis=0) / (silhouette.sum() + 1))
