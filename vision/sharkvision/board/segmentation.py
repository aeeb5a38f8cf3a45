"""What covers the board: a small network compares a picture with the empty board.

A shadow or a glare keeps the print's pattern, and a thing hides it. Nothing is learned in play, so a hand is
a hand for as long as it lies there. tools/segmenter trains the network, on invented pictures only.
"""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike

from sharkvision.board.networks import LEVELS, load_network
from sharkvision.frame import Array

NETWORK = Path(__file__).with_name("segmenter.onnx")
CELL = 2
"""Fixed by the network: it answers for each square of this many pixels."""
BLOCK = 8
"""Fixed by the network: a picture's sides are multiples of this many pixels."""
RADIUS = 5
"""Pixels of the strip: half a fish's width, within which there is room for only one."""
PLANES = 8
"""Fixed by the network: three colours, their change, and the hue and shade beside the shark's."""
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


class Segmenter:
    def __init__(self, empty: Array, shark_colour: ArrayLike | None = None) -> None:
        """In `empty` a fish would be about 12 pixels long. Without a colour, the shark is taken as grey."""
        self._empty = empty
        self._shark_colour = np.full(3, 128) if shark_colour is None else np.asarray(shark_colour)

    def segment(self, picture: Array) -> Segments:
        """`picture` is in register with the empty board, and within about a quarter of its exposure."""
        return Segments.of(run_network(picture, self._empty, self._shark_colour))


def run_network(picture: Array, empty: Array, shark_colour: Array) -> Array:
    """The maps of `Segments`, one above the other."""
    rows, columns = picture.shape[:2]
    padded = (
        cv2.copyMakeBorder(each, 0, -rows % BLOCK, 0, -columns % BLOCK, cv2.BORDER_REPLICATE)
        for each in (picture, empty)
    )
    network = load_network(NETWORK)
    network.setInput(features(next(padded), next(padded), shark_colour)[None])
    return np.asarray(network.forward()[0, :, : rows // CELL, : columns // CELL])


def features(picture: Array, empty: Array, shark_colour: Array) -> Array:
    """The network's input: the picture, how it differs from the empty board, and from the shark's colour."""
    planes = np.empty((PLANES, *picture.shape[:2]), np.float32)
    seen, change, (hue, shade) = planes[:3], planes[3:6], planes[6:]
    for channel, (now, then) in enumerate(zip(cv2.split(picture), cv2.split(empty), strict=True)):
        cv2.LUT(now, LEVELS, seen[channel])
        cv2.subtract(seen[channel], cv2.LUT(then, LEVELS), change[channel])
    blue, green, red = (LEVELS[int(level)] for level in shark_colour.tolist())
    np.abs(seen[0] - seen[1] - (blue - green), out=hue)
    hue += np.abs(seen[2] - seen[1] - (red - green))
    np.minimum(hue, 1, out=hue)
    np.subtract(seen[1], green, out=shade)
    return planes
