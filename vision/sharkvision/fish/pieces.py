"""Things that stand on the track, whoever's they are, followed from frame to frame."""

import math
from dataclasses import dataclass, field

import numpy as np

from sharkvision.board.segmentation import CELL, RADIUS, Segments
from sharkvision.fish.detector import FAINTEST, Detection
from sharkvision.frame import Array
from sharkvision.geometry import cut, wrap
from sharkvision.shark.jaws import Jaws

LOOK = 4.0
"""Log odds that one sharp look gives for a piece, or against one where the board lies bare."""
CERTAIN = 2 * LOOK
"""Log odds: the most that looks add up to, since a fault of the segmenter's repeats itself."""


@dataclass(frozen=True, slots=True)
class Findings:
    """What one frame shows."""

    detections: list[Detection]
    segments: Segments
    people: Array
    jaws: Jaws
    sharpness: float


@dataclass(eq=False)
class TrackedPiece:
    """A piece at a place. It is kept when it has gone, for as long as it is a fish's last place."""

    row: float
    column: float
    colours: Array
    """For each fish, the log odds of that colour against a stranger's."""
    odds: float = 0.0
    """The log odds that it stands there."""
    looks: float = 0.0
    """How much `colours` rests on."""
    detection: Detection | None = None
    """In the latest frame."""
    still: bool = False
    """It has been seen twice at one place."""
    rivals: dict[str, float] = field(default_factory=dict)
    """For each fish, the log odds against it from its having been seen elsewhere at the same time."""

    @property
    def gone(self) -> bool:
        """Its place has been seen empty. Whatever shows there later is another piece."""
        return self.odds < -LOOK / 2

    def distance(self, other: "Detection | TrackedPiece") -> float:
        return math.hypot(other.row - self.row, wrap(other.column - self.column))

    def share(self, cells: Array, radius: float) -> float:
        """The mean of the cells within so many pixels of it."""
        reach, row, column = round(radius / CELL), int(self.row // CELL), int(self.column // CELL)
        row = min(max(row, 0), len(cells) - 1)
        patch = cut(cells[max(row - reach, 0) : row + reach + 1], column - reach, 2 * reach + 1)
        return float(patch.sum()) / patch.size


class PieceTracker:
    def __init__(self) -> None:
        self.pieces: list[TrackedPiece] = []

    def update(self, look: Findings, keep: list[TrackedPiece]) -> None:
        found, in_the_way = self._match(look, keep), look.segments.shark + look.segments.person > 0.5
        for piece in self.pieces:
            piece.detection = found.get(piece)
            if piece.detection:
                _confirm(piece, piece.detection, look.sharpness * (1 - piece.share(look.people, RADIUS)))
                _move(piece, piece.detection, clear=not piece.share(in_the_way, RADIUS + CELL))
            elif not piece.gone:
                _miss(piece, look)
        self.pieces = [piece for piece in self.pieces if piece.detection or piece.odds > 1 or piece in keep]

    def _match(self, look: Findings, fish: list[TrackedPiece]) -> dict[TrackedPiece, Detection]:
        """The nearest pairs first, and a fish before its double. What is left over is a new piece."""
        pairs = sorted(
            (distance + RADIUS / 2 * (piece not in fish), index, number)
            for index, piece in enumerate(self.pieces)
            for number, detection in enumerate(look.detections)
            if not piece.gone
            and abs(piece.row - detection.row) < RADIUS
            and (detection.showing > 0.5 or _is_alike(piece, detection))  # teeth pass for a piece's tip
            and ((distance := piece.distance(detection)) < RADIUS or _is_at_mouth(piece, detection, look))
        )
        found: dict[TrackedPiece, Detection] = {}
        left = dict(enumerate(look.detections))
        for _, index, number in pairs:
            if (piece := self.pieces[index]) not in found and number in left:
                found[piece] = left.pop(number)
                piece.still |= piece.distance(found[piece]) < RADIUS / 2
        for detection in left.values():
            self.pieces.append(piece := TrackedPiece(detection.row, detection.column, detection.colours))
            found[piece] = detection
        return found


def _is_alike(piece: TrackedPiece, detection: Detection) -> bool:
    return bool(detection.colours[piece.colours.argmax()] > 0)


def _is_at_mouth(piece: TrackedPiece, detection: Detection, look: Findings) -> bool:
    """What shows of a piece at the mouth lies ahead of its place, and further still if it is pushed."""
    return (
        0 < wrap(detection.column - piece.column) < 3 * RADIUS
        and _is_alike(piece, detection)
        and (covered := look.jaws.covered(piece.row, piece.column)) < 2
        and (covered > 1 / 4 or piece.share(look.segments.shark, RADIUS) > 1 / 4)
    )


def _confirm(piece: TrackedPiece, detection: Detection, weight: float) -> None:
    # A faint peak that keeps coming is a flaw in the print, so looks lead no further than their strength.
    worth, odds = CERTAIN * min(2 * (detection.strength - FAINTEST), 1), max(piece.odds, 0)
    piece.odds = odds + weight * LOOK / CERTAIN * (worth - odds) * (
        1 if worth > odds else detection.showing / 2
    )
    look = weight * detection.strength * detection.showing + 1e-3
    piece.looks = min(piece.looks + look, CERTAIN)
    piece.colours = (
        piece.colours + (np.maximum(detection.colours, -CERTAIN) - piece.colours) * look / piece.looks
    )


def _miss(piece: TrackedPiece, look: Findings) -> None:
    if piece.odds > 0 and piece.share(look.people, 4 * RADIUS):  # it may be taken, or changed for another
        piece.odds, piece.looks = piece.odds / 2, piece.looks / 2
        piece.rivals = {colour: odds / 2 for colour, odds in piece.rivals.items()}
    if look.jaws.covered(piece.row, piece.column) < 1:  # a shark of the water's colour can pass for board
        piece.odds -= look.sharpness * LOOK * max(2 * piece.share(look.segments.board, RADIUS / 2) - 1, 0)


def _move(piece: TrackedPiece, detection: Detection, *, clear: bool) -> None:
    """Of a half hidden piece the middle is a guess, but a clear step forwards is the shark's pushing."""
    ahead = wrap(detection.column - piece.column)
    if clear or (piece.looks < 2 and detection.showing > 0.5):
        piece.row, piece.column = (piece.row + detection.row) / 2, piece.column + ahead / 2
    elif ahead > (slack := RADIUS * (2 - 3 / 2 * detection.strength * min(2 * detection.showing, 1))):
        piece.row, piece.column = (piece.row + detection.row) / 2, piece.column + ahead - slack / 3
