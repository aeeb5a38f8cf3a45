"""What is known about one board, shark and set of fish."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sharkvision.calibration.templates import ANCHOR, SWEEP, front_from_above, outline_from_above
from sharkvision.frame import Array
from sharkvision.geometry import COLUMNS, PIXEL, Ring, in_frame, overhead_view, place_between, project, unwrap
from sharkvision.sighting import Track

SPACES = range(8, 61)
"""Fixed by the calibration file."""
_MARGIN = 0.05
"""Board units by which the strip reaches beyond the track: room for half a fish that is put on the edge."""


@dataclass(frozen=True)
class Piece:
    start: int
    samples: Array
    """Shaded, middling and lit BGR."""
    home: tuple[float, float]
    """Where it was put in the set-up: the radius, and degrees as for the dividers."""


@dataclass(frozen=True)
class DiceLook:
    spot_radius: float
    """Of the coloured spot on a face, in board units."""
    body: Array
    """BGR."""
    light: bool
    """The body is lighter than its spots."""


@dataclass(frozen=True, eq=False)
class Calibration:
    frame_size: tuple[int, int]
    view: Array
    """Where the board lay in a frame of that size."""
    plate: Array
    """The empty board from above."""
    direction: int
    """1 if the shark swims clockwise in the picture, else -1."""
    radii: tuple[float, float]
    """The inner and outer edge of the track."""
    dividers: tuple[float, ...]
    """Degrees, the shark's way from three o'clock on the plate, rising. The first is the start line."""
    printed_spaces: int | None
    """How many even spaces the print shows, if it shows any."""
    sides: Array
    """The shark's templates."""
    mouth_shift: float
    """Degrees by which the mouth lies ahead of its learned outline."""
    fish: Mapping[str, Piece]
    fish_size: tuple[float, float]
    """Length and width, in board units."""
    dice: DiceLook | None
    cropped: bool = False
    """Learned when a ribbon camera showed only the middle of its view, which it must then go on doing."""

    @property
    def track(self) -> Track:
        return Track(len(self.dividers), {colour: piece.start for colour, piece in self.fish.items()})

    @cached_property
    def ring(self) -> Ring:
        """The track and a margin, on the same rows as the templates."""
        inner = max(SWEEP[0] + round((self.radii[0] - _MARGIN - SWEEP[0]) / PIXEL) * PIXEL, SWEEP[0])
        return Ring(inner, min(self.radii[1] + _MARGIN, SWEEP[1] - PIXEL), self.direction)

    @cached_property
    def ring_sides(self) -> Array:
        return self.sides[:, self._ring_rows]

    @cached_property
    def outline(self) -> Array:
        """The shark from straight above, on the rows of the ring."""
        return outline_from_above(self.sides)[self._ring_rows]

    @property
    def _ring_rows(self) -> slice:
        first = round((self.ring.inner - SWEEP[0]) / PIXEL)
        return slice(first, first + len(self.ring.radii))

    @cached_property
    def empty_strip(self) -> Array:
        return unwrap(self.plate, project(overhead_view(len(self.plate)), self.ring.fine_grid))

    @cached_property
    def mouth(self) -> Array:
        """For each row of the ring, how many columns the front of the mouth lies ahead of the shark."""
        front = front_from_above(self.sides)[self._ring_rows]
        # Rows beside the head would give the fins or the arm.
        front = np.maximum(front, front.max() - self.fish_size[0] / PIXEL)
        return np.asarray(front + self.mouth_shift * COLUMNS / 360)

    @cached_property
    def tail(self) -> float:
        """How many columns the tip of the tail lies behind the shark."""
        return ANCHOR - float(self.outline.any(axis=0).argmax())

    def is_cut_off(self, view: Array, image: Array) -> bool:
        """With the middle of a fish on the track's outer edge in view, enough of any fish is."""
        return not in_frame(view, self.radii[1] - self.fish_size[1], image.shape[1::-1])

    @cached_property
    def edges(self) -> list[float]:
        """The dividers as columns of the strip, and the first again a lap later."""
        return [degrees * COLUMNS / 360 for degrees in (*self.dividers, self.dividers[0] + 360)]

    def place(self, column: float) -> float:
        """From a column of the strip to spaces from the start line."""
        return place_between(self.edges, float(column))
