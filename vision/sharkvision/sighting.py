"""What vision measures in a frame. It has no opinion about any fish.

This module imports neither OpenCV nor NumPy.

Places on the track are counted in spaces from the start line, in the direction in which the shark swims.
Space k reaches from k to k + 1, and every place lies in [0, spaces).
"""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Flaw = Literal["track_cut_off", "colour_lost", "colour_cast", "too_dark", "too_bright"]
"""What can be wrong with a picture in which the board is found."""

BLANK = "blank"
"""The face of a die that shows no fish's colour."""

LOOK_SECONDS = 1 / 7.5
"""Between two looks at the table. Twice as many cost twice as much and get no more calls right."""
MIN_LOOK_SECONDS = 2 / 3 * LOOK_SECONDS
"""A frame that comes sooner after the last tells nothing new."""

TAIL_FIN_SPACES = 2.5
"""A thin tail can reach this far beyond the outline that was learned."""

GAP_SECONDS = 0.45
"""Seconds: with longer between two frames, a hand can have come and gone unseen."""

STRIDE_SECONDS = 2.5
"""Seconds: a stepping shark takes one step and one rest in this time, so its speed is taken over it."""


@dataclass(frozen=True, slots=True)
class Track:
    spaces: int
    starts: Mapping[str, int]
    """The start space of each fish, by colour."""

    def ahead(self, place: float, of: float) -> float:
        """How many spaces `place` lies ahead of `of`, the shorter way round: negative if behind."""
        return (place - of + self.spaces / 2) % self.spaces - self.spaces / 2

    def is_beside(self, place: float, shark: "Shark") -> bool:
        """Along its body and tail, where a fin can pass for a fish."""
        return 1 < (shark.mouth - place) % self.spaces < shark.length + TAIL_FIN_SPACES


@dataclass(frozen=True, slots=True)
class Shark:
    mouth: float
    """The front of the mouth, as seen from straight above."""
    speed: float
    """Spaces a second, over the last STRIDE_SECONDS. Near zero when it has stood for that long."""
    length: float
    """Spaces from mouth to tail."""
    seen: bool = True
    """False while it is hidden: `mouth` is then carried on at its last speed."""
    touched: bool = False
    """A hand is on it, or so near that it may be."""
    gape: float = 0.0
    """Spaces by which an open jaw has drawn `mouth` back."""

    @property
    def lip(self) -> float:
        """The front of the shut mouth, by which the rules go. It can lie a little past a whole lap."""
        return self.mouth + self.gape


class Speedometer:
    """Gives a steady and a stepping shark alike their mean speed."""

    def __init__(self) -> None:
        self._fixes: deque[tuple[float, float]] = deque()

    def speed(self, t: float, travelled: float) -> float:
        self._fixes.append((t, travelled))
        while len(self._fixes) > 1 and t - self._fixes[1][0] >= STRIDE_SECONDS:
            self._fixes.popleft()
        then, before = self._fixes[0]
        return (travelled - before) / max(t - then, STRIDE_SECONDS)


@dataclass(frozen=True, slots=True)
class Piece:
    """Something on the track that may be a fish, in one frame."""

    place: float
    """Of its middle, as seen from straight above, also when part of it is hidden."""
    colours: Mapping[str, float]
    """For each fish, the log odds that this is its colour and not a stranger's."""
    lane: float = 0.0
    """Spaces outwards from the inner edge of the picture's ring."""
    strength: float = 1.0
    """From 0 to 1: how much it looks like a piece."""
    showing: float = 1.0
    """The share of it that shows."""
    length: float = 0.6
    """Of a fish in this lane, in spaces."""
    setback: float = 0.0
    """Spaces by which the lip in this lane lies behind the front of the mouth."""


class Patch(NamedTuple):
    """The shares of a part of the track that the picture shows as each thing."""

    bare: float = 1.0
    shark: float = 0.0
    person: float = 0.0
    person_nearby: float = 0.0
    """The share of its surroundings, to two fish lengths."""


class View:
    """What lies over the track. This one shows nothing in the way, and cameras override it."""

    def at(self, place: float, lane: float) -> Patch:
        """Where a fish would be seen that stands there."""
        return Patch()

    def across(self, space: int) -> Patch:
        """A whole space."""
        return Patch()


@dataclass(frozen=True, slots=True)
class Dice:
    """Two dice at rest."""

    faces: tuple[str, str]
    throw: int
    """Counts the throws, so that one which repeats the last can be told from it."""


@dataclass(frozen=True, slots=True)
class Sighting:
    t: float
    """When the frame was taken."""
    shark: Shark | None = None
    """None while the board or the shark cannot be found. Nothing else is reported then."""
    pieces: tuple[Piece, ...] = ()
    hands: bool = False
    """A hand, arm or head is over the track."""
    dice: Dice | None = None
    sharpness: float = 1.0
    """From 0 to 1: how far the frame counts as evidence. A blurred or shaken one counts for less."""
    view: View = field(default_factory=View, compare=False)
    flaw: Flaw | None = None
    """Why the picture is not to be trusted. Nothing is measured in it then, so `shark` is None."""
