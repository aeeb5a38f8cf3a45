"""Turns what is found in the strip's pixels into places on the track, as seen from straight above.

At a slant, a fish is seen beside the place where it stands. How far is known from the shark, which the same
slant carries further because it is taller.
"""

from functools import cache

import numpy as np

from sharkvision.board.segmentation import CELL, RADIUS, Segments
from sharkvision.calibration import Calibration
from sharkvision.calibration.templates import between_sides, lean, lean_outwards
from sharkvision.fish.detector import Detection
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS, PIXEL, place_between
from sharkvision.sighting import Patch, Piece, View

FISH_HEIGHT = 0.2
"""As a share of the shark's height."""
USUAL_FISH_LENGTH = 0.16
"""Board units. The length that a set-up learns can err, so the usual one counts too."""
LIP_LEANS_OUT = 5
"""Rows. The lip is above the board, so a camera over the pivot sees it further out than it is."""
_FOOTPRINT = RADIUS // CELL
"""Cells from the middle of a fish to its edge."""
_CELLS = COLUMNS // CELL
_NEARBY = 4 * RADIUS // CELL


class Survey:
    def __init__(self, calibration: Calibration) -> None:
        self._colours = tuple(calibration.fish)
        self._spaces = spaces = len(calibration.dividers)
        self._space = COLUMNS / spaces
        """Pixels in a space of mean size, which is the unit of lanes."""
        self._edges = calibration.edges
        leans = lean_outwards(calibration.sides), lean(calibration.sides)
        slant = [FISH_HEIGHT * between_sides(each - each.mean(), np.arange(COLUMNS)) for each in leans]
        self._slant: list[list[float]] = np.transpose(slant).tolist()
        """For each column of the set-up's strip: the rows and columns by which slant carries a fish."""
        length = (2 * calibration.fish_size[0] + USUAL_FISH_LENGTH) / 3
        self._lengths: list[float] = (length / PIXEL / calibration.ring.radii).tolist()
        lip = np.pad(calibration.mouth, (0, LIP_LEANS_OUT), "edge")[LIP_LEANS_OUT:]
        self._setbacks: list[float] = (calibration.mouth.max() - lip).tolist()

    def piece(self, found: Detection, turn: float) -> Piece:
        """`turn` is the columns by which the board has turned under the camera since calibration."""
        outwards, forwards = self._slant[round(found.column + turn) % COLUMNS]
        row, place = found.row - outwards, place_between(self._edges, found.column - forwards)
        index, width = min(max(round(row), 0), len(self._lengths) - 1), self._width(int(place))
        return Piece(
            place,
            dict(zip(self._colours, found.colours.tolist(), strict=True)),
            lane=row / self._space,
            strength=found.strength,
            showing=found.showing,
            length=self._lengths[index] / width,
            setback=self._setbacks[index] / width,
        )

    def pixel(self, place: float, lane: float, turn: float) -> tuple[float, float]:
        """The row and column at which a fish is seen that stands there."""
        space, share = divmod(place % self._spaces, 1)
        column = self._edges[int(space)] + share * self._width(int(space))
        outwards, forwards = self._slant[round(column + turn) % COLUMNS]
        return lane * self._space + outwards, column + forwards

    def _width(self, space: int) -> float:
        return self._edges[space + 1] - self._edges[space]


class StripView(View):
    """Keeps each kind of cell as the bits of one integer, column after column and twice round.

    The share of a patch is then a shift, a mask and a count of bits, which is much quicker than NumPy.
    """

    def __init__(self, survey: Survey, turn: float, segments: Segments, people: Array) -> None:
        self.survey, self.turn, self._rows = survey, turn, len(people)
        self._bare, self._shark = (_bits((kind > 0.5) & ~people) for kind in (segments.board, segments.shark))
        self._people = _bits(people)

    def at(self, place: float, lane: float) -> Patch:
        row, column = self.survey.pixel(place, lane, self.turn)
        row, column = min(max(int(row // CELL), 0), self._rows - 1), int(column // CELL)
        footprint = _box(self._rows, row - _FOOTPRINT + 1, row + _FOOTPRINT, 2 * _FOOTPRINT + 1)
        nearby = _box(self._rows, row - _NEARBY, row + _NEARBY + 1, 2 * _NEARBY + 1)
        return self._patch(footprint, column - _FOOTPRINT, nearby, column - _NEARBY)

    def across(self, space: int) -> Patch:
        first, last = (int(self.survey.pixel(place, 0, self.turn)[1] // CELL) for place in (space, space + 1))
        count = max((last - first) % _CELLS, 1)
        lanes = _box(self._rows, _FOOTPRINT, self._rows - _FOOTPRINT, count)
        nearby = _box(self._rows, 0, self._rows, 2 * _NEARBY + 1)
        return self._patch(lanes, first, nearby, first + count // 2 - _NEARBY)

    def _patch(self, box: int, column: int, nearby: int, nearby_column: int) -> Patch:
        return Patch(
            self._share(self._bare, box, column),
            self._share(self._shark, box, column),
            self._share(self._people, box, column),
            self._share(self._people, nearby, nearby_column),
        )

    def _share(self, cells: int, box: int, column: int) -> float:
        return (cells >> column % _CELLS * self._rows & box).bit_count() / box.bit_count() if cells else 0.0


def _bits(cells: Array) -> int:
    once = int.from_bytes(np.packbits(cells.T, bitorder="little").tobytes(), "little")
    return once | once << cells.size


@cache
def _box(rows: int, top: int, bottom: int, columns: int) -> int:
    one_column = (1 << min(bottom, rows)) - (1 << max(top, 0))
    return sum(one_column << column * rows for column in range(columns))
