"""What the shark looks like from the camera at each part of its lap.

A template is a window of the strip with the shark's true angle at column ANCHOR. Slant is therefore part
of the picture: matching it gives the angle as seen from straight above.
"""

import cv2
import numpy as np
from numpy.typing import ArrayLike

from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS

SIDES, WINDOW, ANCHOR = 24, 240, 140
"""Fixed by the calibration file: the number of templates, their columns, and the shark's own column."""
SWEEP = (0.45, 1.65)
"""Fixed by the calibration file: the radii that a template spans."""
HEAD = ANCHOR + 15
"""The first column ahead of the arm, which meets the shark at about its middle."""
_SLANT_SWELLS = 0.25
"""From any side a slanted view adds some of the head's height to its outline: this share of the lean."""
_RIM = np.ones((5, 5), np.uint8)


def peak(scores: Array) -> float:
    """Where the scores are highest, between their indices."""
    best = int(scores.argmax())
    if not 0 < best < len(scores) - 1:
        return float(best)
    left, middle, right = scores[best - 1 : best + 2]
    return best + float(0.5 * (left - right) / min(left - 2 * middle + right, -1e-9))


def blend(sides: Array, column: float) -> Array:
    """The template at a column between two sides."""
    side, share = divmod(column / COLUMNS * SIDES, 1)
    return np.asarray(
        cv2.addWeighted(sides[int(side) % SIDES], 1 - share, sides[(int(side) + 1) % SIDES], share, 0)
    )


def body_pixels(sides: Array) -> Array:
    """BGR, without those at the rim, where the board shows through."""
    return np.concatenate([side[cv2.erode(side[..., 3], _RIM) > 127, :3] for side in sides[::2, ::2, ::2]])


def outline_from_above(sides: Array) -> Array:
    """Slant pushes each edge forward for half of the lap and back for the other, so the median is true."""
    return np.asarray(_centred(sides).sum(axis=0, dtype=np.uint8) >= SIDES / 2)


def front_from_above(sides: Array) -> Array:
    """For each row, the columns by which the outline reaches ahead of the shark's angle.

    The middle half of the sides is averaged, since a median is a whole column and that is 0.1 s of swimming.
    """
    fronts = np.sort([np.where(side, np.arange(WINDOW) + 0.5, 0).max(axis=1) for side in _centred(sides)], 0)
    swell = _SLANT_SWELLS * lean(sides).std()
    return np.asarray(fronts[SIDES // 4 : -SIDES // 4].mean(axis=0) - swell - ANCHOR)


def _centred(sides: Array) -> Array:
    """Slant pushes the head in and out as well, which would round off its corners."""
    solid, leans = sides[..., 3] > 127, lean_outwards(sides)
    return np.array([np.roll(side, -round(rows), axis=0) for side, rows in zip(solid, leans, strict=True)])


def lean(sides: Array) -> Array:
    """For each side, the columns by which slant carries the middle of the silhouette forward."""
    opacity = sides[..., 3].sum(axis=1, dtype=float)
    return np.asarray(opacity @ np.arange(WINDOW) / np.maximum(opacity.sum(axis=1), 1) - ANCHOR)


def lean_outwards(sides: Array) -> Array:
    """For each side, the rows by which slant carries the head outwards."""
    head = (sides[:, :, HEAD:, 3] > 127).sum(axis=2)
    middles = head @ np.arange(head.shape[1]) / np.maximum(head.sum(axis=1), 1)
    return np.asarray(middles - middles.mean())


def between_sides(values: Array, columns: ArrayLike) -> Array:
    """From one value for each side to those at any columns."""
    return np.asarray(
        np.interp(np.asarray(columns), np.arange(SIDES) * COLUMNS / SIDES, values, period=COLUMNS)
    )
