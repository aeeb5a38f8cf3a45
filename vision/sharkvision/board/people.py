"""Hands, arms and heads."""

import cv2
import numpy as np

from sharkvision.board.segmentation import CELL, Segments
from sharkvision.frame import Array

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
