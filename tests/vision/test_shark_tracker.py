from pathlib import Path

import numpy as np
import pytest

from sharkvision.board.segmentation import CELL, Segments
from sharkvision.calibration import load_calibration
from sharkvision.calibration.templates import ANCHOR, HEAD, blend
from sharkvision.shark.detector import CELLS, SharkDetector
from sharkvision.shark.tracker import SharkTracker

CALIBRATION = load_calibration(Path(__file__).parents[1] / "formats/calibration-1.json")
DETECTOR = SharkDetector(CALIBRATION)


def segments(column, rearing=0, hand=(0, 0), jaw=0):
    """The head is `rearing` cells across the track, and its front `jaw` cells back.

    A hand lies between two shares of the length.
    """
    body = blend(CALIBRATION.ring_sides, column)[:-1:CELL, ::CELL, 3] > 127
    body[:, HEAD // CELL :] &= np.roll(body, -jaw, axis=1)[:, HEAD // CELL :]
    tail, *_, nose = np.flatnonzero(body.any(axis=0))
    shark, person = np.zeros((2, len(body), CELLS), np.float32)
    for x in range(body.shape[1]):
        along, cell = (x - tail) / (nose - tail), (x + (column - ANCHOR) // CELL) % CELLS
        rows = np.flatnonzero(body[:, x]) + round(rearing * along)
        if hand[0] < along < hand[1]:
            person[:, cell] = 1
        else:
            shark[rows[(rows >= 0) & (rows < len(body))], cell] = 1
    nothing = np.zeros_like(shark)
    return Segments(1 - shark - person, nothing, shark, person, nothing, nothing, nothing)


def error(column, **pose):
    """Columns by which the tracker puts it too far ahead, or None if it does not see it."""
    tracker = SharkTracker(DETECTOR)
    tracker.update(segments(column), 0, 0)
    before = tracker.column
    tracker.update(segments(column, **pose), 0, 0.13)
    return tracker.column - before if tracker.seen else None


@pytest.mark.parametrize("column", range(0, 512, 64))
def test_a_hand_on_the_tail_of_a_reared_shark_does_not_carry_its_mouth_forwards(column):
    errors = [
        error(column, rearing=rearing, hand=(-0.2, share))
        for rearing in range(-14, 15, 2)
        for share in (0.2, 0.3, 0.4, 0.5, 0.6)
    ]
    assert max(found for found in errors if found is not None) <= 4


@pytest.mark.parametrize("column", range(0, 512, 64))
def test_a_shark_with_a_hand_over_most_of_its_front_is_not_taken_for_a_reared_one(column):
    assert error(column, rearing=8) is not None
    assert error(column, hand=(0.35, 1.2)) is None


def after_shut_looks(column, **pose):
    """How far the outline and the shut mouth seem to move, in columns."""
    tracker = SharkTracker(DETECTOR)
    for look in range(3):
        tracker.update(segments(column), 0, look * 0.13)
    before = tracker.column
    tracker.update(segments(column, **pose), 0, 0.4)
    return tracker.column - before, tracker.column + tracker.gape - before


@pytest.mark.parametrize("column", range(0, 512, 64))
def test_an_open_jaw_draws_the_outline_back_but_not_the_shut_mouth(column):
    outline, mouth = after_shut_looks(column, jaw=2)
    assert outline < -0.8
    assert mouth == pytest.approx(0, abs=0.4)


@pytest.mark.parametrize("column", range(0, 512, 64))
@pytest.mark.parametrize("share", [0.1, 0.2, 0.3, 0.4])
def test_a_hand_on_the_tail_is_no_open_jaw(column, share):
    outline, mouth = after_shut_looks(column, hand=(-0.2, share))
    assert mouth - outline < 0.75
