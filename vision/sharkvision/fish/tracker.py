"""Says which piece is which fish, and reports what is happening at the place where each last stood."""

import itertools
import math

import numpy as np

from sharkvision.board.segmentation import CELL, RADIUS
from sharkvision.calibration import Calibration
from sharkvision.fish.pieces import CERTAIN, LOOK, Findings, PieceTracker, TrackedPiece
from sharkvision.geometry import COLUMNS, cut, wrap
from sharkvision.shark.jaws import HEAD_LENGTH
from sharkvision.sighting import Fish

LONGEST_MOVE = 4.5
"""Spaces: two doubles, with the fish hidden in between."""
USUAL_MOVE = LOOK / 2
"""Log odds against a move forwards, or to the start space: one good look outweighs them."""
ODD_MOVE = 7.0
"""Log odds against any other move: it takes several looks and the right colour."""


class FishTracker:
    def __init__(self, calibration: Calibration) -> None:
        self._calibration = calibration
        self._space = COLUMNS / len(calibration.dividers)
        self._pieces = PieceTracker()
        self.places: dict[str, TrackedPiece] = {}
        """Where each fish that has been seen last stood."""
        self._owners: dict[TrackedPiece, str] = {}
        self._doubts: dict[str, float] = {}
        """For each fish, the log odds against its place from the way in which it got there."""
        self._behind_mouth: dict[str, bool] = {}
        """For each fish, whether its place is by the shark's body or behind it, where nothing is bitten."""
        self._lifted: dict[str, bool] = {}
        """For each fish, whether its place was seen empty ahead of the shark or at its mouth."""

    def update(self, look: Findings) -> tuple[Fish, ...]:
        self._pieces.update(look, keep=[*self.places.values()])
        self._owners = {piece: colour for colour, piece in self._assign(look).items()}
        for piece, colour in self._owners.items():
            if piece is not self.places.get(colour):
                self._doubts[colour] = self._surprise(colour, piece, look) - USUAL_MOVE
                self.places[colour] = piece
                self._behind_mouth[colour] = look.jaws.covered(piece.row, piece.column) >= HEAD_LENGTH
                self._lifted[colour] = False
        self._note_rivals()
        return tuple(self._report(colour, look) for colour in self._calibration.fish if colour in self.places)

    def strangers(self) -> list[TrackedPiece]:
        """Pieces in plain view that are none of the fish."""
        return [
            piece
            for piece in self._pieces.pieces
            if piece.detection
            and min(piece.odds, piece.looks) > CERTAIN - 1
            and piece not in self.places.values()
        ]

    def _assign(self, look: Findings) -> dict[str, TrackedPiece]:
        """The likeliest way to give each fish a piece of its own, or none."""
        choices = [self._choices(index, colour, look) for index, colour in enumerate(self._calibration.fish)]
        ways = (
            way for way in itertools.product(*choices) if _all_differ([piece for _, piece in way if piece])
        )
        best = max(ways, key=lambda way: sum(odds for odds, _ in way))
        return {
            colour: piece for colour, (_, piece) in zip(self._calibration.fish, best, strict=True) if piece
        }

    def _choices(self, index: int, colour: str, look: Findings) -> list[tuple[float, TrackedPiece | None]]:
        choices: list[tuple[float, TrackedPiece | None]] = []
        for piece in self._pieces.pieces:
            odds = piece.odds + float(piece.colours[index])
            if piece is self.places.get(colour):
                choices.append((odds - self._doubts[colour], piece))
            elif piece.detection and piece.still and piece.colours[index] > -1:
                choices.append(
                    (odds - self._surprise(colour, piece, look) - piece.rivals.get(colour, 0), piece)
                )
        return [
            (LOOK, None),
            *sorted((each for each in choices if each[0] > LOOK), key=lambda each: -each[0])[:3],
        ]

    def _surprise(self, colour: str, piece: TrackedPiece, look: Findings) -> float:
        last = self.places.get(colour)
        if last is None:
            ahead = self._calibration.track.ahead(
                int(self._place(piece, look)), self._calibration.fish[colour].start
            )
            usual = ahead == 0
        else:
            ahead = wrap(piece.column - last.column) / self._space
            usual = -0.5 < ahead < LONGEST_MOVE
        if usual:  # but nobody puts a fish into the mouth, where teeth and gleam pass for one
            in_mouth = 1 / 4 < look.jaws.covered(piece.row, piece.column) < HEAD_LENGTH
            return ODD_MOVE if in_mouth else USUAL_MOVE
        if piece.share(look.segments.shark, 2 * RADIUS) > 1 / 4:  # print in its shade can pass for a piece
            return math.inf
        return ODD_MOVE - USUAL_MOVE * (last is None and ahead > 0)  # a head start

    def _note_rivals(self) -> None:
        for colour, own in self.places.items():
            if own.detection and own.odds > LOOK:
                for piece in self._pieces.pieces:
                    if piece.detection and piece is not own:
                        piece.rivals[colour] = min(piece.rivals.get(colour, 0) + 1, CERTAIN / 2)
            own.rivals.pop(colour, None)

    def _place(self, piece: TrackedPiece, look: Findings) -> float:
        return self._calibration.place(look.jaws.foot(piece.row, piece.column)[1])

    def _report(self, colour: str, look: Findings) -> Fish:
        piece = self.places[colour]
        own_colour = piece.colours[list(self._calibration.fish).index(colour)] > piece.colours.max() - LOOK
        mine = own_colour and self._owners.get(piece, colour) == colour
        visible = bool(piece.detection and mine)
        covered = look.jaws.covered(piece.row, piece.column)
        if not covered:
            self._behind_mouth[colour] = wrap(piece.column - look.jaws.column) < 0
        elif covered < HEAD_LENGTH / 2:  # the shark only seemed to have passed
            self._behind_mouth[colour] = False
        if not self._behind_mouth[colour]:
            self._lifted[colour] = piece.gone
        return Fish(
            colour,
            self._place(piece, look),
            visible=visible,
            covered=0.0 if self._behind_mouth[colour] else covered,
            reached=piece.share(look.people, 2 * RADIUS) > 0,
            escape_hidden=not visible and self._may_have_escaped(colour, piece, look),
            missing=not visible and (piece.gone or not mine),
            approached=bool(covered or not visible) and piece.share(look.people, 4 * RADIUS) > 0,
        )

    def _may_have_escaped(self, colour: str, last: TrackedPiece, look: Findings) -> bool:
        """A trace of its colour counts too, so that being slow to find a fish never gets it eaten."""
        index, reach = list(self._calibration.fish).index(colour), (2 + 0.5) * self._space
        if last.gone:  # it may be put down ahead of the mouth, however far that has come
            reach += max(wrap(look.jaws.front - last.column), 0)
        if not self._lifted[colour]:  # an eaten fish leaves its place too, so only as far as the dice allow
            reach = min(reach, (LONGEST_MOVE + 0.5) * self._space)
        ahead = cut(look.people, round(last.column / CELL), round(reach / CELL))
        return int(np.count_nonzero(ahead)) * CELL**2 > (2 * RADIUS) ** 2 or any(
            piece.detection
            and piece.detection.colours[index] > max(piece.detection.colours.max() - LOOK / 2, 0)
            and piece not in self.places.values()
            and piece.rivals.get(colour, 0) < CERTAIN / 2
            and 0 < wrap(piece.column - last.column) < reach
            for piece in self._pieces.pieces
        )


def _all_differ(pieces: list[TrackedPiece]) -> bool:
    return len(set(pieces)) == len(pieces)
