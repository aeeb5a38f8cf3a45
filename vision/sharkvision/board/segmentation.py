"""What covers the board: a small network compares a picture with the empty board.

A shadow or a glare keeps the print's pattern, and a thing hides it. Nothing is learned in play, so a hand is
a hand for as long as it lies there. tools/segmenter trains the network, on invented pictures only.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from sharkvision.board.networks import LEVELS, load_network
from sharkvision.board.paint import Paint
from sharkvision.frame import Array

NETWORK = Path(__file__).with_name("segmenter.onnx")
CELL = 2
"""Fixed by the network: it answers for each square of this many pixels."""
BLOCK = 8
"""Fixed by the network: a picture's sides are multiples of this many pixels."""
RADIUS = 5
"""Pixels of the strip: half a fish's width, within which there is room for only one."""
PLANES = 7
"""Fixed by the network: three colours, their change, and the likeness to the shark's paint."""
_AROUND_PEAK = np.ones((3, RADIUS), np.uint8)


@dataclass(frozen=True, slots=True)
class Segments:
    """One value for each cell. The first four are probabilities, and add up to 1."""

    board: Array
    piece: Array
    shark: Array
    person: Array
    centres: Array
    """Peaks, of at most 1, at the middle of what shows of each piece."""
    offsets: Array
    """At a peak: the pixels down and to the right from the cell's middle to the middle of the whole piece."""
    showing: Array
    """At a peak: the share of the piece that shows."""

    @classmethod
    def of(cls, maps: Array) -> "Segments":
        board, piece, shark, person, centres, *_, showing = maps
        return cls(board, piece, shark, person, centres, maps[-3:-1], showing)

    def peaks(self, min_height: float) -> tuple[Array, Array]:
        """The rows and columns of the cells of a strip at which a piece may be, no two on one piece."""
        centres = cv2.copyMakeBorder(self.centres, 0, 0, 2, 2, cv2.BORDER_WRAP)
        highest = cv2.dilate(centres, _AROUND_PEAK)[:, 2:-2]
        return np.divmod(np.flatnonzero(self.centres >= np.maximum(highest, min_height)), highest.shape[1])


def segment(picture: Array, empty: Array, paint: Paint) -> Segments:
    """`picture` is in register with the empty board, and within about a quarter of its exposure.

    A fish in it would be about 12 pixels long.
    """
    return Segments.of(run_network(picture, empty, paint))


def run_network(picture: Array, empty: Array, paint: Paint) -> Array:
    """The maps of `Segments`, one above the other."""
    rows, columns = picture.shape[:2]
    padded = (
        cv2.copyMakeBorder(each, 0, -rows % BLOCK, 0, -columns % BLOCK, cv2.BORDER_REPLICATE)
        for each in (picture, empty)
    )
    network = load_network(NETWORK)
    network.setInput(features(next(padded), next(padded), paint)[None])
    return np.asarray(network.forward()[0, :, : rows // CELL, : columns // CELL])


def features(picture: Array, empty: Array, paint: Paint) -> Array:
    """The network's input: the picture, how it differs from the empty board, and from the shark's paint."""
    planes = np.empty((PLANES, *picture.shape[:2]), np.float32)
    seen, change = planes[:3], planes[3:6]
    for channel, (now, then) in enumerate(zip(cv2.split(picture), cv2.split(empty), strict=True)):
        cv2.LUT(now, LEVELS, seen[channel])
        cv2.subtract(seen[channel], cv2.LUT(then, LEVELS), change[channel])
    np.multiply(paint.likeness(picture), np.float32(1 / 255), out=planes[6])
    return planes
