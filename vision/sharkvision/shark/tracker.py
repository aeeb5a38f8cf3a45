"""Follows the shark round the strip, and carries it on while it is hidden. It may step, rear and rest."""

import math
from collections import deque

import numpy as np

from sharkvision.board.segmentation import CELL, Segments
from sharkvision.calibration.templates import peak
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS, wrap
from sharkvision.shark.detector import CELLS, REARING, SharkDetector
from sharkvision.sighting import Speedometer

IN_VIEW = 0.4
"""Share of the silhouette that must fit: less fits in many places. A jump takes half as much more."""
MAX_SPEED = 60.0
"""Columns a second: in the middle of a step, a shark covers a space in under half a second."""
CARRY_SECONDS = 6.0
"""Seconds for which a hidden shark is carried on: longer than a head leans over it."""
MAX_GAPE = 4.0
"""Columns by which an open jaw or a reared head draws the whole outline back."""
CHOMP_LOOKS = 30
"""The jaw is shut in several of so many, whether the shark chomps or steps."""


class SharkTracker:
    def __init__(self, detector: SharkDetector) -> None:
        self._detector = detector
        self._speedometer = Speedometer()
        self._fix, self._fixed_at, self._turn = 0.0, -math.inf, 0.0
        self.column: float | None = None
        self.speed = 0.0
        """Columns a second."""
        self.seen = False
        self.gape = 0.0
        """Columns by which the shut mouth would be further ahead."""
        self._leads: deque[float] = deque(maxlen=CHOMP_LOOKS)

    def update(self, segments: Segments, turn: float, t: float) -> None:
        """`turn` is the columns by which the board has turned under the camera since calibration."""
        self._turn, unseen = turn, t - self._fixed_at
        found, jumped = self._find(segments, unseen)
        self.seen, self.gape = found is not None, 0.0
        if found is not None:
            if jumped:
                self._speedometer = Speedometer()
            self.column = self._fix = self._fix + wrap(found - self._fix)
            self._fixed_at, self.speed = t, self._speedometer.speed(t, self._fix)
            self.gape = self._gape(segments)
        else:
            self.column = self._fix + max(self.speed, 0) * unseen if unseen <= CARRY_SECONDS else None

    def surroundings(self, column: float) -> Array:
        return self._detector.surroundings(column, column + self._turn)

    def _gape(self, segments: Segments) -> float:
        """The back does not move with the jaw, so it leads the whole outline least when that is shut."""
        back = self._detector.locate_back(segments, self._fix + MAX_GAPE / 2, self._fix + self._turn)
        if back is None:
            return 0.0
        self._leads.append(lead := back - self._fix)
        shut = sorted(self._leads)[len(self._leads) // 8]
        return min(max(lead - shut, 0.0), MAX_GAPE)

    def _find(self, segments: Segments, unseen: float) -> tuple[float | None, bool]:
        """Its column, and whether it cannot have swum there."""
        fit = self._detector.fit(segments, self._fix + self._turn)
        ahead = (np.arange(CELLS) * CELL - self._fix + REARING) % COLUMNS
        within_reach = ahead <= 2 * REARING + MAX_SPEED * unseen if self.column is not None else ahead < 0
        best = int((fit - IN_VIEW / 2 * ~within_reach).argmax())
        jumped = not within_reach[best]
        if abs(wrap(best * CELL - self._fix)) > REARING:  # the camera sees it from another side there
            fit = self._detector.fit(segments, best * CELL + self._turn)
        near = np.arange(best - REARING // CELL, best + REARING // CELL + 1)
        fit = fit[near % CELLS]
        if 0 < fit.max() <= IN_VIEW:
            side = best * CELL + self._turn
            fit = self._detector.fit(segments, side, reared=True)[near % CELLS]
            # The smaller silhouette would fit behind a hand on the head. People must not move its peak.
            fit -= self._detector.hidden(segments, side)[near[fit.argmax()] % CELLS]
        found = fit.max() - IN_VIEW / 2 * (jumped and self.column is not None) > IN_VIEW
        return (int(near[0]) + peak(fit)) * CELL if found else None, jumped
