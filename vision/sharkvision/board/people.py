"""Hands, arms and heads."""

import cv2
import numpy as np

from sharkvision.board.segmentation import CELL, Segments
from sharkvision.frame import Array
from sharkvision.geometry import cut

MIN_AREA = 200
"""Square pixels of the strip, or two fish: a smaller thing is a jaw, a fin or a fingertip at the rim."""
_SPECK = np.ones((3, 3), np.uint8)


def find_people(segments: Segments, near_shark: Array | None = None) -> Array:
    """Their cells. Away from the shark, what has its colour is a sleeve."""
    likely = segments.person + (segments.shark if near_shark is None else segments.shark * ~near_shark)
    likely += np.minimum(segments.piece, likely)  # real fingers pass half for pieces
    cells = cv2.morphologyEx((likely > 0.5).view(np.uint8), cv2.MORPH_OPEN, _SPECK)
    if cv2.countNonZero(cells) * CELL**2 < MIN_AREA:
        return np.zeros(cells.shape, bool)
    found = cv2.connectedComponentsWithStats(cells)
    labels, areas = np.asarray(found[1], np.int32), found[2][:, cv2.CC_STAT_AREA] * CELL**2
    # A hand may lie across the strip's two ends.
    ends = labels[:, [0, -1]][labels[:, [0, -1]].all(axis=1)]
    areas[ends] = areas[ends].sum(axis=1, keepdims=True)
    areas[0] = 0
    return np.asarray((areas >= MIN_AREA).take(labels))


def is_touched(people: Array, near_shark: Array, first: int, columns: int) -> bool:
    """Whether someone reaches in to these columns of cells. What the shark wholly surrounds is its gleam."""
    if not (there := cut(people, first, columns)).any():
        return False
    labels, outside = cv2.connectedComponents(people.view(np.uint8))[1], ~near_shark
    outside[[0, -1]] = True  # An arm can lie on the shark from the strip's inner or outer rim.
    return bool(np.isin(cut(labels, first, columns)[there], labels[outside]).any())
