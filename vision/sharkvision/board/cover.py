"""Segments a strip, which has no ends, and only where it has changed or the last answer was in doubt."""

import cv2
import numpy as np

from sharkvision.board.paint import Paint
from sharkvision.board.segmentation import BLOCK, CELL, Segments, run_network
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS

CHANGED = 7
"""Levels out of 255, in the mean of a few pixels: above the noise of a dim room, below a fish on water."""
DOUBTFUL = (0.15, 0.6)
"""Heights of a peak that noise can give to print and to a faint fish alike. Kept, one such look would count
again in every later one."""
_MIN_ROWS = 56
"""A narrower strip is stretched to this, since the network merges fish that are under 9 pixels apart."""
_BLOCKS = COLUMNS // BLOCK
_AROUND = np.arange(-1, _BLOCKS + 1) % _BLOCKS
_MEAN = np.full((1, 3), 1 / 3, np.float32)


class StripSegmenter:
    def __init__(self, empty: Array, paint: Paint) -> None:
        self._empty, self._paint = empty, paint
        self._maps = np.empty(0)
        self._segmented: Array | None = None
        """In small, what each part of the strip looked like when it was last segmented."""

    def forget(self) -> None:
        """For when a hand may have gone unseen: a fish on its own colour changes too little by itself."""
        self._segmented = None

    def segment(self, picture: Array) -> Segments:
        small = cv2.pyrDown(cv2.pyrDown(picture))
        if self._segmented is None:
            self._segmented, stale = small, np.ones(_BLOCKS, bool)
        else:
            change = cv2.transform(cv2.absdiff(small, self._segmented), _MEAN).max(axis=0)
            stale = change.reshape(_BLOCKS, -1).max(axis=1) > CHANGED
            stale[self._doubtful_blocks()] = True
            stale = _widen(stale)
        # With a block more at either end, for the network to see what a thing is part of.
        if (shown := _widen(stale)).all():
            self._segmented = small
            self._maps = self._run(picture, _AROUND)[..., BLOCK // CELL : -BLOCK // CELL].copy()
        elif stale.any():
            # All runs go side by side, since each call of the network costs as much as five blocks.
            first = int(shown.argmin())
            blocks = (first + np.flatnonzero(np.roll(shown, -first))) % _BLOCKS
            maps, kept = self._run(picture, blocks), stale[blocks]
            self._maps = self._maps.copy()
            _by_block(self._maps, _BLOCKS)[:, blocks[kept]] = _by_block(maps, len(blocks))[:, kept]
            np.copyto(self._segmented, small, where=stale.repeat(small.shape[1] // _BLOCKS)[:, None])
        return Segments.of(self._maps)

    def _doubtful_blocks(self) -> Array:
        last = Segments.of(self._maps)
        rows, columns = last.peaks(DOUBTFUL[0])
        return np.asarray(columns[last.centres[rows, columns] < DOUBTFUL[1]] * CELL // BLOCK)

    def _run(self, picture: Array, blocks: Array) -> Array:
        seen, empty = (
            each.reshape(len(each), _BLOCKS, -1).take(blocks, axis=1).reshape(len(each), -1, 3)
            for each in (picture, self._empty)
        )
        rows, columns = seen.shape[:2]
        if rows >= _MIN_ROWS:
            return run_network(seen, empty, self._paint)
        seen, empty = (
            cv2.resize(each, (columns, _MIN_ROWS), interpolation=cv2.INTER_CUBIC) for each in (seen, empty)
        )
        maps = run_network(seen, empty, self._paint)
        Segments.of(maps).offsets[0] *= rows / _MIN_ROWS
        # Where the middle of each of the strip's cells lies among the stretched ones.
        places = (np.arange(rows // CELL) + 0.5) * _MIN_ROWS / rows - 0.5
        weights = np.maximum(1 - np.abs(places[:, None] - np.arange(_MIN_ROWS // CELL)), 0)
        return np.asarray(weights.astype(np.float32) @ maps)


def _widen(blocks: Array) -> Array:
    around = blocks[_AROUND]
    return np.asarray(around[:-2] | blocks | around[2:])


def _by_block(maps: Array, blocks: int) -> Array:
    return maps.reshape(-1, blocks, BLOCK // CELL)
