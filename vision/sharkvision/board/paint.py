"""The colours of one shark, by which the segmenter tells its pale snout or its saddle from a hand."""

import cv2
import numpy as np

from sharkvision.board.networks import LEVELS
from sharkvision.frame import Array

# All of these are fixed by the network.
_LOGS = np.rint(255 * (LEVELS - LEVELS[0]) / np.ptp(LEVELS)).astype(np.uint8)
_AXES = np.array([[0.5, -0.5, 0, 128], [0, -0.5, 0.5, 128], [0, 1, 0, 0]])
"""Blue and red beside green, which shade leaves as they are, and green."""
_BINS, _RANGES = [64, 64, 10], [0, 256] * 3
_FOREIGN = 10
"""Bins: a colour that is so far from all of the shark's has no likeness left."""


class Paint:
    def __init__(self, pixels: Array | None = None) -> None:
        """`pixels` are BGR, from all over the shark. Without any, as early in a set-up, all colours pass."""
        likeness = np.ones(_BINS)
        if pixels is not None and len(pixels):
            shares = cv2.calcHist([_colours(pixels[None])], [0, 1, 2], None, _BINS, _RANGES) / len(pixels)
            for bins in _BINS:  # Each round spreads one axis, and moves it to the end.
                nearness = np.exp(-np.abs(np.arange(bins) - np.arange(bins)[:, None]))
                shares = np.tensordot(shares, nearness, (0, 0))
            likeness = 1 + np.log(shares + np.exp(-_FOREIGN)) / _FOREIGN
        self._table = cv2.Mat(likeness.astype(np.float32), wrap_channels=False)  # type: ignore[no-untyped-call]

    def likeness(self, picture: Array) -> Array:
        """From 0 to 255: how near each pixel is to a colour that is common on the shark."""
        return cv2.calcBackProject([_colours(picture)], [0, 1, 2], self._table, _RANGES, 255)


def _colours(picture: Array) -> Array:
    return cv2.transform(cv2.LUT(picture, _LOGS), _AXES)
