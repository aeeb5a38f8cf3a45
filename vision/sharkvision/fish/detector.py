"""The pieces in one frame, and how much each looks like each fish."""

from dataclasses import dataclass

import cv2
import numpy as np

from sharkvision.board.segmentation import CELL, RADIUS, Segments
from sharkvision.calibration import Calibration
from sharkvision.fish.palette import Palette
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS

MIN_PEAK = 0.3
"""Height of a peak of the segmenter's: a lower one is more often nothing than a piece."""
UNLIKE_PRINT = 0.09
"""Share of a patch's pattern that is not the print's: about 0.04 if bare, and from 0.12 with a fish on it."""

_ALONG = np.arange(-RADIUS, RADIUS + 1)
_ACROSS = _ALONG[1:-1, None]
_NEARNESS = np.exp(-(_ACROSS**2 + _ALONG**2) / 2 / (RADIUS / 2) ** 2)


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
        self._print = np.stack([empty, *slopes, cv2.Laplacian(empty, -1, ksize=3)], axis=-1)
        """Sums of these give the print in any light, a little out of place and out of focus."""

    def detect(self, picture: Array, segments: Segments) -> list[Detection]:
        rows, columns = peaks(segments)
        if not len(rows):
            return []
        y = (rows[:, None, None] * CELL + _ACROSS).clip(0, len(segments.centres) * CELL - 1)
        x = (columns[:, None, None] * CELL + _ALONG) % COLUMNS
        patches, piece = picture[y, x], segments.piece[y // CELL, x // CELL]
        unlike = _unexplained(patches, self._print[y, x], piece + segments.board[y // CELL, x // CELL])
        colours = self._palette.odds(_mean(patches, piece**2 * _NEARNESS))
        middles = np.array([rows, columns]) * CELL + (CELL - 1) / 2 + segments.offsets[:, rows, columns]
        strengths, showing = segments.centres[rows, columns], segments.showing[rows, columns].clip(0, 1)
        numbers = np.array([*middles, strengths, showing]).T.tolist()
        return [Detection(*numbers[index], colours[index]) for index in np.flatnonzero(unlike > UNLIKE_PRINT)]  # type: ignore[call-arg]


def peaks(segments: Segments) -> tuple[Array, Array]:
    """The rows and columns of the cells at which a piece may be, no two on one piece."""
    centres = cv2.copyMakeBorder(segments.centres, 0, 0, 2, 2, cv2.BORDER_WRAP)
    highest = cv2.dilate(centres, np.ones((3, RADIUS), np.uint8))[:, 2:-2]
    return np.divmod(np.flatnonzero(segments.centres >= np.maximum(highest, MIN_PEAK)), COLUMNS // CELL)


def _unexplained(patches: Array, prints: Array, weights: Array) -> Array:
    """A piece hides the print. A printed spot that the segmenter takes for one does not."""
    both = np.concatenate([prints, patches[..., None]], axis=-1)
    both -= _mean(both, weights)[:, None, None]
    both = (both * weights[..., None, None]).reshape(len(both), -1, both.shape[-1])
    products = (both.transpose(0, 2, 1) @ both).astype(float) + np.eye(both.shape[-1])
    return np.asarray(1 / np.linalg.inv(products)[:, -1, -1] / products[:, -1, -1])


def _mean(patches: Array, weights: Array) -> Array:
    shares = (weights + 1e-6) / (weights + 1e-6).sum(axis=(1, 2), keepdims=True)
    return np.asarray(np.einsum("nyx,nyx...->n...", shares, patches))
