"""The likeliest way round, for a shark that only goes forwards but may step, rest and hurry."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from sharkvision.board.segmentation import CELL
from sharkvision.calibration.templates import SIDES
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS
from sharkvision.learning.keyframes import PER_SECOND

FULL_LAP = 0.88
"""Share of the circle: with a wider gap, some side of the shark is never seen."""
MAX_GAP = 1 - FULL_LAP
BINS = COLUMNS // CELL  # as fine as the segmenter sees
_LAP_COST = 4
"""Frames whose whole score it takes to pay for one lap."""
_JUMP = 10
"""Parts of the circle: skipping one between two keyframes costs as much as a frame's whole score."""


def forward_path(scores: Array, times: Array) -> Array:
    """Takes a score from 0 to 1 for each frame and each of BINS round the circle. Gives rising laps."""
    bins = np.arange(BINS)
    ahead = bins[::-1].astype(np.float32) / BINS
    total, steps = scores[0].astype(np.float32), []
    for row, seconds in zip(scores[1:].astype(np.float32), np.diff(times).tolist(), strict=True):
        # Moving costs a little, so that with no evidence the shark stays, and a jump costs more than a swim.
        cost = _LAP_COST * ahead + (_JUMP * ahead) ** 2 / max(PER_SECOND * seconds, 1)
        options = sliding_window_view(np.concatenate([total[1:], total]), BINS) - cost
        best = options.argmax(axis=1)
        steps.append(BINS - 1 - best)
        total = options[bins, best] + row
    path = [int(total.argmax())]
    for step in reversed(steps):
        path.append(path[-1] - int(step[path[-1] % BINS]))
    laps = np.array(path[::-1]) / BINS
    return np.asarray(laps - np.floor(laps[0]))


def evenly(laps: Array) -> list[int]:
    """The indices of frames that show the first lap from each side. Their median has no shark in it."""
    wanted = laps[0] + np.arange(SIDES) / SIDES
    return sorted(set(np.abs(laps[:, None] - wanted).argmin(axis=0).tolist()))
