"""Says from one picture whether the camera is well aimed. It needs no calibration and no lap.

The board is found as the one large region whose colours are rare round it. It counts as a board only if a
circle on it crosses many lines, as one along the track does: a plate does not, nor does the island in the
middle of a board that fills the picture.
"""

from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from sharkvision.calibration import Calibration
from sharkvision.frame import Array
from sharkvision.geometry import Ring, pixels_per_unit, project, sample

AimFault = Literal["aim_dark", "aim_no_board", "aim_cut_off", "aim_small", "aim_blurred", "aim_glare"]

_COARSE_SIDE = 160
_BINS = (24, 24, 4)
_TRACK = Ring(0.55, 0.85)
"""In board radii: every edition has most of its track here."""
_FINE_RADIUS = 160
"""Pixels of the board's radius at which its print is judged, about as fine as the referee sees it."""
_MIN_LEVEL, _BAR_LEVEL = 25, 2
_MIN_LINES, _MIN_LINES_IF_SMALL = 14, 19
"""Boards give 20 to 30, or 15 when blurred. An island, which is small, gives up to 18."""
_MAX_CUT = 1.0
"""Board radii along the picture's edge. A shorter cut takes only the rim of a round board, or a corner."""
_MIN_RADIUS = 150
"""Pixels. A fish is then about 17 long."""
_MIN_SHARPNESS = 1.55
"""How much steeper the print's edges are than after a blur of 2 pixels. Sharp pictures give 2 to 4."""
_BURNT_OUT = 240
_MAX_GLARE = 0.01
"""Share of the track: about as much as hides one fish."""


@dataclass(frozen=True, slots=True)
class _Board:
    middle: tuple[float, float]
    radius: float
    """Pixels, of the largest circle on it."""
    cut_off: bool


def check_aim(
    image: Array, calibration: Calibration | None = None, view: Array | None = None
) -> list[AimFault]:
    """What is wrong. The first three faults come alone, since nothing else can be judged then.

    `view` is where the calibrated board lies in this picture, if it has been found there.
    """
    if np.quantile(image[::8, ::8], 0.9) < _MIN_LEVEL:
        return ["aim_dark"]
    known = _known_board(image, calibration, view) if calibration and view is not None else None
    if (board := known or _find_board(image := _without_bars(image))) is None:
        return ["aim_no_board"]
    if board.cut_off:
        return ["aim_cut_off"]
    picture = _close_up(image, board)
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY).astype(np.float32)
    soft = cv2.GaussianBlur(grey, (0, 0), 2)
    small = board.radius < _MIN_RADIUS
    if not known and _lines(soft) < (_MIN_LINES_IF_SMALL if small else _MIN_LINES):
        return ["aim_no_board"]
    found: dict[AimFault, bool] = {
        "aim_small": small,
        "aim_blurred": not small and _steepness(grey) < _MIN_SHARPNESS * _steepness(soft),
        "aim_glare": _glare(picture) > _MAX_GLARE,
    }
    return [fault for fault, present in found.items() if present]


def _without_bars(image: Array) -> Array:
    """Black bars round a film or a screenshot would pass for the table, and hide the picture's true edge."""
    levels = image[:, ::8].mean(axis=(1, 2)), image[::8].mean(axis=(0, 2))
    rows, columns = (np.flatnonzero(level > _BAR_LEVEL) for level in levels)
    return image[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def _known_board(image: Array, calibration: Calibration, view: Array) -> _Board:
    x, y = project(view, (0, 0)).tolist()
    radius = calibration.radii[1] * pixels_per_unit(view) / _TRACK.outer
    return _Board((x, y), radius, calibration.is_cut_off(view, image))


def _find_board(image: Array) -> _Board | None:
    factor = _COARSE_SIDE / max(image.shape[:2])
    width, height = (max(round(side * factor), 3) for side in image.shape[1::-1])
    colours = _colour_bins(cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA))
    rows, columns = np.linspace(-1, 1, height)[:, None], np.linspace(-1, 1, width)
    inside, outside = np.hypot(rows, columns) < 0.6, np.maximum(abs(rows), abs(columns)) > 0.85
    for _ in range(3):
        within, without = (_frequencies(colours[each]) for each in (inside, outside))
        belongs = cv2.GaussianBlur((within / (within + without))[colours], (0, 0), 1.5) > 0.65
        outlines, _ = cv2.findContours(belongs.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        if not outlines:
            return None
        hull = cv2.convexHull(max(outlines, key=cv2.contourArea))
        inside = cv2.fillConvexPoly(np.zeros((height, width), np.uint8), hull, 1) > 0
        outside = ~inside
    if inside.all():
        return None
    _, radius, _, (x, y) = cv2.minMaxLoc(cv2.distanceTransform(inside.astype(np.uint8), cv2.DIST_L2, 5))
    board = inside & belongs
    cut = max(int(edge.sum()) for edge in (board[0], board[-1], board[:, 0], board[:, -1]))
    return _Board(((x + 0.5) / factor, (y + 0.5) / factor), radius / factor, cut > _MAX_CUT * radius)


def _colour_bins(image: Array) -> Array:
    """Fine in hue and coarse in brightness, which lamps and shadows change."""
    blue, green, red = cv2.split(np.log(image + np.float32(20)))
    bins = [(blue - green) * 8 + 12, (red - green) * 8 + 12, (blue + green + red - 9) / 2]
    return np.asarray(np.ravel_multi_index([each.astype(int) for each in bins], _BINS, mode="clip"))


def _frequencies(bins: Array) -> Array:
    return np.asarray(np.bincount(bins, minlength=np.prod(_BINS)) / max(len(bins), 1) + 1e-5)


def _close_up(image: Array, board: _Board) -> Array:
    square = cv2.getRectSubPix(image, (round(2 * board.radius),) * 2, board.middle)
    return cv2.resize(square, (2 * _FINE_RADIUS,) * 2, interpolation=cv2.INTER_AREA)


def _along_track(close_up: Array) -> Array:
    return sample(close_up, (_TRACK.grid + 1) * _FINE_RADIUS)


def _lines(soft: Array) -> float:
    """How often a circle along the track steps from dark to light."""
    level = np.log(_along_track(soft) + 10)
    rising = np.roll(level, -2, axis=1) - np.roll(level, 2, axis=1) > 0.05
    return float(np.median((rising & ~np.roll(rising, 1, axis=1)).sum(axis=1)))


def _steepness(grey: Array) -> float:
    slopes = cv2.magnitude(cv2.Scharr(grey, -1, 1, 0), cv2.Scharr(grey, -1, 0, 1))
    return float(np.quantile(_along_track(slopes), 0.98))


def _glare(close_up: Array) -> float:
    """The share of the track that is burnt out in patches wider than a printed white line."""
    return float(
        (_along_track(cv2.erode(close_up, np.ones((5, 5), np.uint8))).min(axis=2) > _BURNT_OUT).mean()
    )
