"""The pieces in one frame, and how much each looks like each fish."""

from dataclasses import dataclass

import cv2
import numpy as np

from sharkvision.board.segmentation import CELL, RADIUS, Segments
from sharkvision.calibration import Calibration
from sharkvision.fish.palette import Palette
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS

MIN_PEAK = 0.2
"""Height of a peak of the segmenter's: an empty start spot gives up to 0.15, and a fish on it from 0.25."""
UNLIKE_PRINT = 0.09
"""Share of a patch's pattern that is not the print's: about 0.04 if bare, and from 0.12 with a fish on it."""

_ALONG = np.arange(-RADIUS, RADIUS + 1)
_ACROSS = _ALONG[1:-1, None]
_NEARNESS = np.exp(-(_ACROSS**2 + _ALONG**2) / 2 / (RADIUS / 2) ** 2).astype(np.float32).ravel()
_TERMS = 5
"""The print, its two slopes, its blur, and what is seen."""
_RIDGE = np.eye(_TERMS)


@dataclass(frozen=True, slots=True)
class Detection:
    row: float
    column: float
    """Of the middle of the whole piece, also when part of it is hidden."""
    strength: float
    showing: float
    """The share of it that shows."""
    colours: Array
    """For each fish, the log odds of that colour against a stranger's."""


class FishDetector:
    def __init__(self, calibration: Calibration) -> None:
        self._palette = Palette(np.array([fish.samples[1] for fish in calibration.fish.values()]))
        empty = calibration.empty_strip.astype(np.float32)
        slopes = (cv2.Sobel(empty, -1, *way) for way in ((1, 0), (0, 1)))
        terms = [empty, *slopes, cv2.Laplacian(empty, -1, ksize=3), np.zeros_like(empty)]
        self._print = np.stack(terms, axis=-1).reshape(-1, 3, _TERMS)
        """Sums of these give the print in any light, a little out of place and out of focus."""
        rows = len(empty) // CELL * CELL
        self._rows = (np.arange(0, rows, CELL)[:, None, None] + _ACROSS).clip(0, rows - 1)
        self._columns = (np.arange(0, COLUMNS, CELL)[:, None, None] + _ALONG) % COLUMNS

    def detect(self, picture: Array, segments: Segments) -> list[Detection]:
        rows, columns = segments.peaks(MIN_PEAK)
        if not len(rows):
            return []
        y, x = self._rows[rows], self._columns[columns]
        pixels = (y * COLUMNS + x).reshape(len(rows), -1)
        cells = (y // CELL * (COLUMNS // CELL) + x // CELL).reshape(len(rows), -1)
        patches, piece = picture.reshape(-1, 3).take(pixels, axis=0), segments.piece.take(cells)
        terms = self._print.take(pixels, axis=0)
        terms[..., -1] = patches
        unlike = _unexplained(terms, piece + segments.board.take(cells))
        colours = self._palette.odds(_mean(patches, piece**2 * _NEARNESS)[:, 0])
        middles = np.array([rows, columns]) * CELL + (CELL - 1) / 2 + segments.offsets[:, rows, columns]
        strengths, showing = segments.centres[rows, columns], segments.showing[rows, columns].clip(0, 1)
        numbers = np.array([*middles, strengths, showing]).T.tolist()
        return [Detection(*numbers[index], colours[index]) for index in np.flatnonzero(unlike > UNLIKE_PRINT)]  # type: ignore[call-arg]


def _unexplained(terms: Array, weights: Array) -> Array:
    """A piece hides the print. A printed spot that the segmenter takes for one does not."""
    terms = terms.reshape(*weights.shape, -1)
    terms = ((terms - _mean(terms, weights)) * weights[..., None]).reshape(len(terms), -1, _TERMS)
    products = terms.mT @ terms + _RIDGE
    return np.asarray(1 / np.linalg.inv(products)[:, -1, -1] / products[:, -1, -1])


def _mean(patches: Array, weights: Array) -> Array:
    weights = weights[:, None] + 1e-6
    return np.asarray(weights @ patches / weights.sum(axis=2, keepdims=True))
