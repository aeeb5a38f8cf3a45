"""Decides when a camera finds its focus, exposure and white balance, and when it holds them.

Left to itself, a camera follows every sleeve. So it is held as soon as it has had a calm look at the board.
It is let go when the middle of its picture comes to rest looking different: in other light, or aimed anew.
"""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from sharkvision.frame import Array, Frame
from sharkvision.sources.controls import Hold

CALM_SECONDS = 2.0
"""Longer than a webcam's automatics take to settle."""
SETTLING_SECONDS = 1.0
"""From an order to the first picture that is sure to show it."""
STIR, CHANGE = 0.06, 0.15
"""Shares of a block's brightness: more than noise and flicker, and more than is worth metering for."""
MIN_CHANGED_BLOCKS = 1 / 3
"""Share of the blocks: more than the fish, the shark and their shadows take."""
_BLACK = 30
_BLOCKS = (12, 12)
_TRIES = 2
"""Times in a row that a hold must spoil the picture before it is given up. Once can be chance."""


@dataclass(frozen=True, slots=True)
class _Middle:
    """The part of a picture in which the board lies."""

    blocks: Array
    sharpness: float

    @classmethod
    def of(cls, image: Array) -> Self:
        height, width = image.shape[:2]
        half = min(height, width) * 2 // 5
        middle = image[height // 2 - half : height // 2 + half, width // 2 - half : width // 2 + half]
        small = cv2.resize(middle, (20 * _BLOCKS[0], 20 * _BLOCKS[1]), interpolation=cv2.INTER_LINEAR)
        blocks = cv2.resize(small, _BLOCKS, interpolation=cv2.INTER_AREA).astype(np.float32) + _BLACK
        edges = cv2.meanStdDev(cv2.Laplacian(cv2.extractChannel(small, 1), cv2.CV_16S, ksize=3))[1]
        return cls(np.log(blocks), float(edges[0, 0] / blocks.mean()))

    def differs(self, other: Self, share: float, in_any_light: bool = False) -> bool:
        change = self.blocks - other.blocks
        if in_any_light:
            change -= np.median(change, axis=(0, 1))
        return bool((np.abs(change).max(axis=2) > share).mean() > MIN_CHANGED_BLOCKS)


class Steering:
    def __init__(self) -> None:
        self._spoiled = dict.fromkeys(Hold, 0)
        self._calm: _Middle | None = None
        self._calm_since = 0.0
        self._metered: _Middle | None = None
        """As the picture was just after the last order."""
        self._unheld: _Middle | None = None
        self._ordered_at: float | None = None

    def see(
        self, frame: Frame, held: Hold, hands: bool, stay_automatic: bool, may_begin: bool
    ) -> Hold | None:
        """What to hold from now on, or None for no order. An order can cost a second of pictures.

        Without `may_begin` there is only one: to undo a hold that has just spoiled the picture.
        """
        if self._ordered_at is None:
            self._ordered_at = frame.t
        if frame.t - self._ordered_at < SETTLING_SECONDS:
            return None
        if self._metered and not may_begin:
            self._calm = None
            return None
        now = _Middle.of(frame.image)
        if self._metered is None:
            self._metered, self._calm, self._calm_since = now, now, self._ordered_at
            if held and self._unheld and not hands and self._is_spoiled(self._unheld, now, held):
                return self._order(Hold.NOTHING, None)
        if hands or self._calm is None or now.differs(self._calm, STIR):
            self._calm, self._calm_since = now, frame.t
        if not may_begin or frame.t - self._calm_since < CALM_SECONDS:
            return None
        if now.differs(self._metered, CHANGE, in_any_light=Hold.LIGHT not in held):
            return self._order(Hold.NOTHING, None)
        possible = Hold(sum(what.value for what, times in self._spoiled.items() if times < _TRIES))
        return self._order(possible, now) if possible and not held and not stay_automatic else None

    def _is_spoiled(self, before: _Middle, now: _Middle, held: Hold) -> bool:
        """Many webcams do not tell what their automatics have found, and are held at some other value."""
        spoiled = Hold.NOTHING
        if now.differs(before, CHANGE):
            spoiled = held & Hold.LIGHT
        elif now.sharpness < before.sharpness * (1 - 2 * CHANGE):
            spoiled = held & Hold.FOCUS
        for what in held:
            self._spoiled[what] = self._spoiled[what] + 1 if what in spoiled else 0
        return bool(spoiled)

    def _order(self, hold: Hold, unheld: _Middle | None) -> Hold:
        self._unheld, self._metered, self._ordered_at = unheld, None, None
        return hold
