"""The likeliest way round, for a shark that only goes forwards but may step, rest and hurry."""

import numpy as np

from sharkvision.board.segmentation import CELL
from sharkvision.calibration.templates import SIDES
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS
from sharkvision.learning.keyframes import PER_SECOND

FULL_LAP = 0.88
"""Share of the circle: with a wider gap, some side of the shark is never seen."""
WIDEST_GAP = 1 - FULL_LAP
BINS = COLUMNS // CELL  # as fine as the segmenter sees
_JUMP = 10
"""Parts of the circle: skipping one between two keyframes costs as much as a frame's whole score."""


def forward_path(scores: Array, times: Array) -> Array:
    """Takes a score from 0 to 1 for each frame and each of BINS round the circle. Gives rising laps."""
    ahead = np.arange(BINS)
    origins = (ahead - ahead[:, None]) % BINS
    total, steps = scores[0].astype(float), []
    for row, seconds in zip(scores[1:], np.diff(times), strict=True):
        # Moving costs a little, so that with no evidence the shark stays, and a jump costs more than a swim.
        cost = 4 * ahead / BINS + (_JUMP * ahead / BINS) ** 2 / max(PER_SECOND * seconds, 1)
        options = total[origins] - cost[:, None]
        steps.append(options.argmax(axis=0))
        total = options.max(axis=0) + row
    path = [int(total.argmax())]
    for step in reversed(steps):
        path.append(path[-1] - int(step[path[-1] % BINS]))
    laps = np.array(path[::-1]) / BINS
    return np.asarray(laps - np.floor(laps[0]))


def evenly(laps: Array) -> list[int]:
    """The indices of frames that show the first lap from each side. Their median has no shark in it."""
    wanted = laps[0] + np.arange(SIDES) / SIDES
    return sorted(set(np.abs(laps[:, None] - wanted).argmin(axis=0).tolist()))
