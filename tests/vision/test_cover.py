"""Which parts of a strip that has not changed are segmented again."""

import numpy as np
import pytest

from sharkvision.board import cover
from sharkvision.board.paint import Paint
from sharkvision.board.segmentation import CELL
from sharkvision.geometry import COLUMNS

STRIP = np.full((56, COLUMNS, 3), 100, np.uint8)
STRIP[20:22, 200:202] = 255


def strengths(monkeypatch, answers):
    """Of the white speck in each of six looks, from a network that gives these answers in turn."""
    answers = iter(answers)

    def network(picture, *_):
        speck = picture[::CELL, ::CELL, 0] == 255
        maps = np.zeros((8, *speck.shape), np.float32)
        maps[4][speck] = next(answers)
        return maps

    monkeypatch.setattr(cover, "run_network", network)
    segmenter = cover.StripSegmenter(STRIP, Paint())
    return [round(float(segmenter.segment(STRIP).centres.max()), 2) for _ in range(6)]


@pytest.mark.parametrize(
    ("answers", "seen"),
    [
        ([0.5, 0.3, 0.0], [0.5, 0.3, 0, 0, 0, 0]),
        ([0.2, 0.4, 0.8], [0.2, 0.4, 0.8, 0.8, 0.8, 0.8]),
        ([0.9], [0.9] * 6),
    ],
    ids=["print that noise made a piece", "a faint fish", "a plain fish"],
)
def test_a_doubtful_piece_is_measured_again_until_it_is_plain_or_gone(monkeypatch, answers, seen):
    assert strengths(monkeypatch, answers) == seen
