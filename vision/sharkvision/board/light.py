"""Brings each picture of the track to the colours of the set-up, or says why that cannot be done."""

import cv2
import numpy as np

from sharkvision.board.chart import Chart, Reading
from sharkvision.board.segmentation import BLOCK
from sharkvision.frame import Array
from sharkvision.sighting import Flaw

BLACK = 10
"""Levels out of 255: added before any ratio is taken, so that noise in the dark is no pattern and no hue."""
_USUAL_SATURATION = (0.8, 1.25)
"""Blur alone moves the chart's reading this far, and the fish are still told apart."""
_MIN_SATURATION = 0.58
"""Restored from half the saturation, a picture has so much noise that a bite can be missed."""
_MAX_MISFIT = 0.4
_MAX_TURN = 13
"""Good pictures stay under 0.3 and 9°. Hues that are turned by 18° make yellow pass for another fish."""
_RECOVERY = 0.75
"""Share of each limit that a flawed picture must come within, so that a flaw does not come and go."""
_MAX_EXPOSURE_GAIN, _MIN_EXPOSURE_GAIN = 3.0, 0.6
"""Beyond these, colours that do not fit are put down to noise in the dark, or to burning out."""
_READ_EVERY = 4
_TINT_JUMP = 0.02
"""A sudden fault of colour moves the gains apart, and the chart is read at once. A slow one can wait."""


class Gains:
    """Follows exposure and white balance, where the print shows."""

    def __init__(self, empty: Array) -> None:
        self._size = empty.shape[1] // BLOCK, len(empty) // BLOCK
        self._printed = self._blocks(empty) + 1

    def fit(self, picture: Array, board: Array | None = None, first: Array | None = None) -> Array:
        """The colour matrix that applies `first`, and then the best gain for each channel.

        `board` is the probability that the board lay bare a moment ago, on any grid.
        """
        first = np.eye(3, dtype=np.float32) if first is None else first
        ratios = self._printed / ((first @ self._blocks(picture)).clip(min=0) + 1)
        # Blue water has little red to go by, so a block counts for a channel as much as it has of it.
        weights = np.square(self._printed)
        if board is not None:
            weights *= cv2.resize(board, self._size).ravel() + 1e-3
        gains = np.empty((3, 1), np.float32)
        for channel, order in enumerate(ratios.argsort(axis=1)):
            sums = weights[channel, order].cumsum()
            gains[channel] = ratios[channel, order[sums.searchsorted(sums[-1] / 2)]]
        return np.asarray(gains * first)

    def _blocks(self, picture: Array) -> Array:
        blocks = cv2.resize(picture[: self._size[1] * BLOCK], self._size, interpolation=cv2.INTER_AREA)
        return np.asarray(blocks.reshape(-1, 3).T, np.float32)


class Light:
    def __init__(self, empty: Array) -> None:
        self._gains, self._chart = Gains(empty), Chart(empty)
        self._restore: Array | None = None
        self._unread, self._tint_when_read = _READ_EVERY, np.zeros(3)
        self.matrix: Array = np.eye(3, dtype=np.float32)
        """The colour matrix that brings the latest frame to the light of the set-up."""
        self.flaw: Flaw | None = None
        """Why no matrix can. It stands while people hide the print."""

    def correct(self, picture: Array, board: Array | None) -> Array:
        """`board` is the probability that the board lay bare a moment ago, on any grid."""
        self.matrix = self._gains.fit(picture, board, self._restore)
        self._unread += 1
        if (
            self.flaw
            or self._unread >= _READ_EVERY
            or np.ptp(self._tint() - self._tint_when_read) > _TINT_JUMP
        ):
            self._read_chart(picture, board)
        return cv2.transform(picture, self.matrix)

    def _read_chart(self, picture: Array, board: Array | None) -> None:
        if reading := self._chart.read(picture):
            self.flaw = _flaw(reading, _RECOVERY if self.flaw else 1)
            usual = _USUAL_SATURATION[0] <= reading.saturation <= _USUAL_SATURATION[1]
            restore = None if usual or self.flaw else reading.restore()
            if restore is not self._restore:
                self._restore, self.matrix = restore, self._gains.fit(picture, board, restore)
        self._unread, self._tint_when_read = 0, self._tint()

    def _tint(self) -> Array:
        return np.asarray(np.log(self.matrix.diagonal()))


def _flaw(reading: Reading, tolerance: float) -> Flaw | None:
    fits = reading.misfit <= tolerance * _MAX_MISFIT and reading.turn <= tolerance * _MAX_TURN
    if fits and tolerance * reading.saturation >= _MIN_SATURATION:
        return None
    if reading.exposure_gain > _MAX_EXPOSURE_GAIN:
        return "too_dark"
    if reading.exposure_gain < _MIN_EXPOSURE_GAIN:
        return "too_bright"
    return "colour_lost" if reading.colourfulness() < 0.7 else "colour_cast"
