"""Holds the board still from frame to frame, and unwraps its track."""

import math
from dataclasses import dataclass

import numpy as np

from sharkvision.board.edges import Edges
from sharkvision.board.registration import BoardFinder
from sharkvision.calibration import Calibration
from sharkvision.frame import Array, Frame
from sharkvision.geometry import PIXEL, pixels_per_unit, project, unwrap

SLIPPED = 0.8
"""Share of the edges that were in place: with fewer, the board or the camera may have moved."""
_RECOVERY = 0.2
"""Share by which that measure rises in a frame. At once, each flicker would count as a slip."""
BRIDGE_SECONDS = 1.0
"""Seconds for which the board may be lost before the game hears of it: time for a knock to end."""
_SEARCH_SECONDS = 0.33
"""Seconds between searches for a lost board, each of which costs as much as ten frames."""


@dataclass(frozen=True, slots=True)
class Strip:
    picture: Array
    sharpness: float
    """From 0 to 1, which is as sharp as in the set-up."""
    turn: float
    """Columns by which the board has turned under the camera since calibration."""
    cut_off: bool


class BoardTracker:
    def __init__(self, calibration: Calibration) -> None:
        self._calibration = calibration
        self._finder, self._edges = BoardFinder(calibration), Edges(calibration)
        self.view: Array | None = None
        """Where the board lies in the frame, or None while it is lost."""
        self.last_view: Array | None = None
        self._shape: tuple[int, ...] = ()
        self._pixels, self._quick, self._turn, self._cut_off = np.empty(0), False, 0.0, False
        self._in_place, self._moving = 0.0, True
        self._searched_at = -math.inf

    def see(self, frame: Frame) -> Strip | None:
        if frame.image.shape != self._shape:
            self._shape, self.view, self.last_view = frame.image.shape, None, None
        in_place, sharpness = (0.0, 0.0) if self.view is None else self._edges.check(frame.image, self.view)
        if self._moving or in_place <= SLIPPED * self._in_place:
            self._locate(frame)
            if self.view is None:
                return None
            self._in_place, sharpness = self._edges.check(frame.image, self.view)
        else:
            self._in_place += _RECOVERY * max(in_place - self._in_place, 0)
        return Strip(
            unwrap(frame.image, self._pixels, quick=self._quick), sharpness, self._turn, self._cut_off
        )

    def _locate(self, frame: Frame) -> None:
        last = self.last_view
        view = self._finder.follow(frame.image, self._finder.expected(frame.image) if last is None else last)
        if view is None and not 0 <= frame.t - self._searched_at < _SEARCH_SECONDS:
            self._searched_at = frame.t
            view = self._finder.search(frame.image)
        self.view, self._moving = view, view is not last
        if view is not None and view is not last:
            self.last_view, self._pixels = view, project(view, self._calibration.ring.fine_grid)
            self._quick = pixels_per_unit(view) * PIXEL >= 2
            self._turn = self._finder.turn(view) * self._calibration.direction / PIXEL
            self._cut_off = self._calibration.is_cut_off(view, frame.image)
