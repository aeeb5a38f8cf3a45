"""Finds the board in a frame by its print, wherever it has been turned or knocked to."""

import cmath
import math
from functools import cached_property

import cv2
import numpy as np

from sharkvision.board.marks import MIN_MARKS, STILL, WINDOW, Marks, grey, relief
from sharkvision.calibration import Calibration
from sharkvision.frame import Array
from sharkvision.geometry import PIXEL, overhead_view, polar, project, resample, sample, scaling

SIZE = 320
"""Pixels: the side of the picture from above in which the print is matched, about as fine as the strip."""
_SEARCHED = 480
"""Pixels: the shorter side of a frame that is searched."""
HUB = 0.3
"""Board units: inside this radius stands the arm's tall hub, which is no part of the print."""
SHOWING = 0.15
"""Share of the print that does not repeat: another board, or this one turned by a space, shows less."""
NUDGE = 0.012
"""Per board unit: the change of slant when a camera is moved by about 3°."""


class BoardFinder:
    def __init__(self, calibration: Calibration) -> None:
        self._calibration, self._attitude = calibration, _attitude(calibration.view)
        # Only as much of the picture as holds the track, since each pixel of it is warped in each frame.
        edge = max(int(project(overhead_view(SIZE), (-calibration.radii[1], 0))[0]) - WINDOW, 0)
        self._size, inside = (SIZE - 2 * edge,) * 2, (slice(edge, SIZE - edge),) * 2
        self._overhead = np.array([[1, 0, -edge], [0, 1, -edge], [0, 0, 1]]) @ overhead_view(SIZE)
        self._to_board = np.linalg.inv(self._overhead)
        printed = self._relief(SIZE)[inside].copy()
        self._marks = Marks(printed, self._board_mask(SIZE)[inside].copy())
        spaces = len(calibration.dividers)
        angles = np.linspace(0, math.tau, SIZE // spaces * spaces, endpoint=False)[:, None]
        self._wheel = project(self._overhead, polar(np.arange(HUB, calibration.radii[1], 2 * PIXEL), angles))
        self._unique = self._non_repeating(sample(printed, self._wheel))

    def expected(self, image: Array) -> Array:
        """The view if nothing has moved since calibration."""
        return np.asarray(scaling(image.shape[1] / self._calibration.frame_size[0]) @ self._calibration.view)

    def follow(self, image: Array, view: Array, *, may_turn: bool = True) -> Array | None:
        """The view near the given one, or None. Returns the very same object if the board has not moved."""
        image, wheel = grey(image), self._wheel
        for _ in range(3):
            seen = relief(resample(image, view @ self._to_board, self._size))
            shift, held = self._marks.shift(seen)
            if shift is None or (moved := np.linalg.norm(project(shift, held) - held, axis=1).mean()) < STILL:
                break
            view = view @ self._to_board @ shift @ self._overhead
            view /= view[2, 2]
            if moved < WINDOW / 2:  # so near that another pass would find nothing
                wheel = project(shift, wheel)
                break
        if len(held) < MIN_MARKS or not _is_a_view(view):
            return None
        match = self._match_by_turn(sample(seen, wheel))
        if spaces := int(match.argmax()):
            turn = np.vstack([cv2.getRotationMatrix2D((0, 0), -spaces * 360 / len(match), 1), [0, 0, 1]])
            return self.follow(image, view @ turn, may_turn=False) if may_turn else None
        return view if match[0] > SHOWING else None

    def _match_by_turn(self, wheel: Array) -> Array:
        """The dividers fit just as well on a board turned by whole spaces. The rest of the print does not."""
        products = self._unique @ self._non_repeating(wheel).T
        spaces = np.arange(len(products))
        match = products[spaces, (spaces + spaces[:, None]) % len(spaces)].sum(axis=1)
        return np.asarray(match / max(float(np.square(self._unique).sum()), 1.0))

    def _non_repeating(self, wheel: Array) -> Array:
        """One row for each space."""
        by_space = wheel.astype(np.float32).reshape(len(self._calibration.dividers), -1)
        return np.asarray(by_space - by_space.mean(axis=0))

    def search(self, image: Array) -> Array | None:
        """Looks through the whole frame, which takes about ten times as long as following."""
        factor = min(_SEARCHED / min(image.shape[:2]), 1.0)
        small = cv2.resize(grey(image), None, fx=factor, fy=factor, interpolation=cv2.INTER_AREA)
        guess = self._fine_marks.search(relief(small))
        if guess is None or not _is_a_view(guess := guess @ overhead_view(_SEARCHED)):
            return None
        return self.follow(image, scaling(1 / factor) @ guess / guess[2, 2])

    def turn(self, view: Array) -> float:
        """The angle by which the board has turned under the camera since calibration."""
        (bearing, slant), (old_bearing, old_slant) = _attitude(view), self._attitude
        # A phone held another way round turns the picture, and the slant in it, by quarters.
        misfits = [abs(slant - old_slant * 1j**quarters) for quarters in range(4)]
        misfits[0] -= NUDGE
        return bearing - old_bearing - misfits.index(min(misfits)) * math.pi / 2

    @cached_property
    def _fine_marks(self) -> Marks:
        return Marks(self._relief(_SEARCHED), self._board_mask(_SEARCHED))

    def _relief(self, size: int) -> Array:
        return relief(cv2.resize(grey(self._calibration.plate), (size, size), interpolation=cv2.INTER_AREA))

    def _board_mask(self, size: int) -> Array:
        """Leaves out the hub, and the cloth, which stays behind when the board moves."""
        mask, scale = np.zeros((size, size), np.uint8), overhead_view(size)[0, 0]
        for radius, value in ((self._calibration.radii[1], 255), (HUB, 0)):
            cv2.circle(mask, (size // 2, size // 2), round(radius * scale), value, cv2.FILLED)
        return mask


def _attitude(view: Array) -> tuple[float, complex]:
    """The board's bearing in the picture; and which way it recedes there, and how steeply."""
    pivot, east = project(view, [(0, 0), (HUB, 0)])
    bearing = math.atan2(*(east - pivot)[::-1])
    return bearing, complex(*view[2, :2]) * cmath.rect(1, bearing)


def _is_a_view(view: Array) -> bool:
    """The board is not mirrored, and all of it lies in front of the camera."""
    return bool(np.linalg.det(view) * view[2, 2] > 0 and np.hypot(*view[2, :2]) < abs(view[2, 2]) / 2)
