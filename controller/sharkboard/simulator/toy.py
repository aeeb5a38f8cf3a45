"""The measures of the simulated toy. Lengths are in board radii; places are in spaces from the start line."""

import math
from dataclasses import dataclass, replace

from sharkboard.simulator.gait import Gait, SteppingGait
from sharkvision.sighting import Track

LANES = 4
SECOND_MARK = 2
"""The place of the mark for a faster game (R2)."""
_SETBACK_ROUNDS = 4

FISH_OUTLINE = (
    (0.5, 0.0), (0.43, 0.17), (0.27, 0.28), (0.08, 0.3), (-0.12, 0.22), (-0.27, 0.07), (-0.5, 0.2),
    (-0.42, 0.0),
    (-0.5, -0.2), (-0.27, -0.07), (-0.12, -0.22), (0.08, -0.3), (0.27, -0.28), (0.43, -0.17),
)  # fmt: skip
"""A fish from above, in its own lengths, with the nose towards +x."""


@dataclass(frozen=True, slots=True)
class SharkShape:
    """Measures along the shark are angles from the front of the mouth, as if it were bent along the track."""

    arc: float = 1.45
    nose: float = 0.24
    """The angle at which the head reaches its full width."""
    head: float = 0.56
    """The angle at which the body begins to taper."""
    half_width: float = 0.24
    height: float = 0.24
    bluntness: float = 2.6
    """The exponent of the snout's curve: 2 is an ellipse, more is squarer."""
    straight: bool = False
    """It is rigid, and its centre line touches the middle of the track where the head is widest."""

    def setback(self, sideways: float) -> float:
        """How far behind its foremost point the mouth's edge lies, at a distance from the centre line."""
        across = min(abs(sideways) / self.half_width, 1.0)
        return self.nose * (1 - math.pow(1 - across**self.bluntness, 1 / self.bluntness))


@dataclass(frozen=True, slots=True)
class Toy:
    fish: tuple[str, ...] = ("red", "yellow", "green", "blue")
    spaces: int = 24
    starts: tuple[int, ...] = (5, 5, 5, 5)
    """The start space of each fish. The n-th fish starts in the n-th lane."""
    clockwise: bool = False
    inner: float = 0.52
    outer: float = 0.9
    lap_seconds: float = 55.0
    fish_length: float = 0.135
    fish_height: float = 0.075
    shark: SharkShape = SharkShape()
    steps: bool = False
    line_shifts: tuple[float, ...] = ()
    """For uneven spaces: how far each line between them lies ahead of its even place, by under a quarter."""

    def stepping(self) -> "Toy":
        """This toy with the patent's shark: a straight one that rears, steps, drops and rests."""
        return replace(self, steps=True, shark=replace(self.shark, straight=True))

    @property
    def gait(self) -> Gait:
        return SteppingGait() if self.steps else Gait()

    @property
    def track(self) -> Track:
        return Track(self.spaces, dict(zip(self.fish, self.starts, strict=False)))

    @property
    def space_angle(self) -> float:
        return math.tau / self.spaces

    @property
    def middle(self) -> float:
        return (self.inner + self.outer) / 2

    @property
    def sense(self) -> int:
        return -1 if self.clockwise else 1

    @property
    def shark_length(self) -> float:
        """The shark's length in spaces."""
        return self.on_the_board(self.shark.arc, 0.0)[0] / self.space_angle

    def on_the_board(self, back: float, sideways: float) -> tuple[float, float]:
        """Where a point of the shark lies: its angle behind the tip of the nose, and its radius."""
        if not self.shark.straight:
            return back, self.middle + sideways
        along, out = (back - self.shark.nose) * self.middle, self.middle + sideways
        return math.atan(self.shark.nose) + math.atan2(along, out), math.hypot(along, out)

    def setback(self, radius: float) -> float:
        """The angle behind the tip of the nose at which the mouth's edge crosses a circle."""
        sideways = radius - self.middle
        for _ in range(_SETBACK_ROUNDS if self.shark.straight else 0):
            sideways += radius - self.on_the_board(self.shark.setback(sideways), sideways)[1]
        return self.on_the_board(self.shark.setback(sideways), sideways)[0]

    def lane_radius(self, lane: int) -> float:
        return self.inner + (lane + 0.5) * (self.outer - self.inner) / LANES

    def line(self, space: int) -> float:
        """The place of the line at which a space begins."""
        return space + (self.line_shifts[space % self.spaces] if self.line_shifts else 0.0)

    def centre(self, space: int) -> float:
        return (self.line(space) + self.line(space + 1)) / 2

    def angle(self, place: float) -> float:
        return self.sense * place * self.space_angle

    def bite(self, radius: float, skew: float) -> tuple[float, float]:
        """Where the mouth is, in spaces from a fish's middle, as it touches the fish and as it covers it.

        `skew` turns the fish's nose from the track's direction towards the rim.
        """
        cos, sin = self.fish_length * math.cos(skew), self.fish_length * math.sin(skew)
        reached = []
        for x, y in FISH_OUTLINE:
            along, out = x * cos - y * sin, radius + x * sin + y * cos
            reached.append(math.atan2(along, out) + self.setback(math.hypot(along, out)))
        return min(reached) / self.space_angle, max(reached) / self.space_angle
