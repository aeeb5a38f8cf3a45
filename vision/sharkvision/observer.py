"""Frame in, sighting out."""

from dataclasses import replace

import cv2
import numpy as np

from sharkvision.board.cover import StripSegmenter
from sharkvision.board.light import Light
from sharkvision.board.paint import Paint
from sharkvision.board.people import find_people, is_touched
from sharkvision.board.segmentation import BLOCK, CELL, Segments
from sharkvision.board.tracker import BRIDGE_SECONDS, BoardTracker, Strip
from sharkvision.calibration import Calibration
from sharkvision.calibration.templates import body_pixels
from sharkvision.dice.reader import DiceReader
from sharkvision.fish.detector import FishDetector
from sharkvision.frame import Array, Frame
from sharkvision.geometry import COLUMNS, from_above
from sharkvision.shark.detector import REARING, SharkDetector
from sharkvision.shark.tracker import SharkTracker
from sharkvision.sighting import (
    GAP_SECONDS,
    LOOK_SECONDS,
    MIN_LOOK_SECONDS,
    Dice,
    Flaw,
    Piece,
    Shark,
    Sighting,
)
from sharkvision.survey import StripView, Survey

MAX_FRAME_RATE = 1 / LOOK_SECONDS


class Observer:
    """Watches one table. It follows the board and the shark, so frames must come in order."""

    def __init__(self, calibration: Calibration) -> None:
        self.calibration = calibration
        self._board = BoardTracker(calibration)
        self._light = Light(calibration.empty_strip)
        self._segmenter = StripSegmenter(calibration.empty_strip, Paint(body_pixels(calibration.ring_sides)))
        self._fish_detector = FishDetector(calibration)
        self._survey, self._turn = Survey(calibration), 0.0
        self.shark = SharkTracker(SharkDetector(calibration))
        self._dice = DiceReader(calibration, calibration.dice) if calibration.dice else None
        self._bare: Array | None = None
        self._image: Array | None = None
        self._with_board = np.empty(0)
        """The latest frame in which the board was found."""
        self._last: Sighting | None = None

    @property
    def view(self) -> Array | None:
        """Where the board lies in the frame, or None while it is lost."""
        return self._board.view

    def see(self, frame: Frame) -> Sighting:
        if self._image is not None and self._image.shape != frame.image.shape:
            self._last = None
        self._image = frame.image
        if self._last and 0 <= frame.t - self._last.t < MIN_LOOK_SECONDS:
            return replace(self._last, t=frame.t)
        if (strip := self._board.see(frame)) is None:
            return self._bridge(frame)
        strip = replace(strip, picture=self._light.correct(strip.picture, self._bare))
        flaw: Flaw | None = "track_cut_off" if strip.cut_off else self._light.flaw
        if flaw:
            self._last = None
            return Sighting(frame.t, flaw=flaw)
        if self._last is None or not 0 <= frame.t - self._last.t <= GAP_SECONDS:
            self._segmenter.forget()
        segments = self._segmenter.segment(strip.picture)
        self._bare, self._with_board = segments.board, frame.image
        self._last = replace(self._measure(strip, segments, frame.t), dice=self._read_dice(frame))
        return self._last

    def _bridge(self, frame: Frame) -> Sighting:
        """For a moment after a knock or a shake, all is taken as hidden. Not so for a covered lens."""
        last = self._last
        if (
            last
            and last.shark
            and 0 <= frame.t - last.t <= BRIDGE_SECONDS
            and _contrast(frame.image) > _contrast(self._with_board) / 2
        ):
            return Sighting(frame.t, replace(last.shark, seen=False), hands=True, sharpness=0)
        self._last = None
        return Sighting(frame.t)

    def from_above(self, size: int | None = None) -> Array | None:
        """The latest frame as if the camera hung over the pivot. None until the board has been found."""
        if self._image is None or self._board.last_view is None:
            return None
        return from_above(self._image, self._board.last_view, size or len(self.calibration.plate))

    def pixel(self, piece: Piece) -> tuple[float, float]:
        """The row and column of the strip at which a piece of the latest frame was seen."""
        return self._survey.pixel(piece.place, piece.lane, self._turn)

    def _measure(self, strip: Strip, segments: Segments, t: float) -> Sighting:
        calibration, self._turn = self.calibration, strip.turn
        self.shark.update(segments, strip.turn, t)
        if (column := self.shark.column) is None:
            return Sighting(t)
        near_shark = self.shark.surroundings(column)
        people = find_people(segments, near_shark)
        found = self._fish_detector.detect(strip.picture, segments)
        spaces, nose = len(calibration.dividers) / COLUMNS, float(calibration.mouth.max())
        body = int(nose + calibration.tail + REARING) // CELL  # with the tail's fin, where a hand pushes
        shark = Shark(
            calibration.place(column + nose),
            self.shark.speed * spaces,
            (nose + calibration.tail) * spaces,
            self.shark.seen,
            touched=is_touched(people, near_shark, int(column + nose) // CELL - body, body),
            gape=self.shark.gape * spaces,
        )
        return Sighting(
            t,
            shark,
            tuple(self._survey.piece(each, strip.turn) for each in found),
            hands=bool(people.any()),
            sharpness=strip.sharpness,
            view=StripView(self._survey, strip.turn, segments, people),
        )

    def _read_dice(self, frame: Frame) -> Dice | None:
        if self._dice is None or self.view is None or self.shark.column is None:
            return None
        return self._dice.see(frame, self.view, self._light.matrix, self.shark.column)


def _contrast(image: Array) -> float:
    return float(cv2.meanStdDev(image[::BLOCK, ::BLOCK])[1].sum())
