"""What is truly on the simulated table, and how the shark changes it.

The world has no clock and no threads. What a person does is a routine: a generator that yields the seconds to
wait. Each wakes at its own time, and the moment of a bite is worked out exactly, so a seed gives the same
game whatever the size of the steps.
"""

import heapq
import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sharkboard.simulator.limbs import Limb, Point
from sharkboard.simulator.toy import Toy

Routine = Iterator[float]

BEHIND_THE_LINE = -0.1
_NEARLY = 0.9
"""The share of a fish that is covered when only its tip shows."""
_CARRIED_AT = 1.8
"""The mouth goes this many of a fish's lengths past its first touch, and then carries it along."""
_CHOMPS_A_LAP = 60


class Pose(NamedTuple):
    """How the board lies on the table."""

    turn: float = 0.0
    x: float = 0.0
    y: float = 0.0


class Stand(NamedTuple):
    """Where a fish stands. `place` counts on past a whole lap, as the shark's does."""

    place: float
    radius: float
    skew: float
    touched_from: float
    covered_from: float
    """Where the mouth first touches the fish and where it covers it, in spaces from its middle."""

    def covered(self, mouth: float) -> float:
        """Negative before the mouth touches the fish, and 1 when it has just covered it wholly."""
        return (mouth - self.place - self.touched_from) / (self.covered_from - self.touched_from)

    def mouth_at(self, covered: float) -> float:
        return self.place + self.touched_from + covered * (self.covered_from - self.touched_from)


@dataclass(slots=True, eq=False)
class FishPiece:
    colour: str
    stand: Stand
    """While it is in a hand, where it will be put down."""
    lane: int
    hand: Limb | None = None
    toppled: bool = False
    touched_at: float | None = None
    nearly_at: float | None = None
    eaten_at: float | None = None
    sticks_at: float = 0.0
    sticks_for: float = 0.0
    """The shark pushes it along for this many spaces, once it is covered as far as `sticks_at`."""

    @property
    def space(self) -> int:
        return math.floor(self.stand.place)


class Result(NamedTuple):
    winner: str | None
    """None for a draw."""
    t: float


class World:
    def __init__(self, toy: Toy, now: float = 0.0, mouth: float = BEHIND_THE_LINE) -> None:
        self.toy = toy
        self.now = now
        self.mouth = mouth
        self.turns = 0.0
        """Turns of the cam that moves the shark, at one for each space."""
        self.drive = 0.0
        """The shark's speed, as a share of its usual one."""
        self.pose = Pose()
        self.pieces: dict[str, FishPiece] = {}
        self.limbs: list[Limb] = []
        self._agenda: list[tuple[float, int, Routine]] = []
        self._order = itertools.count()

    @property
    def speed(self) -> float:
        """Spaces a second, rests included."""
        return self.drive * self.toy.spaces / self.toy.lap_seconds

    @property
    def gape(self) -> float:
        """From 0 to 1. The wheel drives the jaw, so it follows the way that the shark has come."""
        if self.toy.steps:
            return 0.0
        return math.sin(math.pi * _CHOMPS_A_LAP * (self.mouth - BEHIND_THE_LINE) / self.toy.spaces) ** 2

    @property
    def rearing(self) -> float:
        return self.toy.gait.rearing(self.turns)

    @property
    def eaten(self) -> dict[str, float]:
        times = [(piece.eaten_at, name) for name, piece in self.pieces.items() if piece.eaten_at is not None]
        return {name: t for t, name in sorted(times)}

    def verdict(self, window: float, eaten: Mapping[str, float] | None = None) -> Result | None:
        """None while two fish live, or while the last could yet go within `window` seconds (R14, R15)."""
        eaten = self.eaten if eaten is None else eaten
        if len(self.pieces) < 2 or len(eaten) < len(self.pieces) - 1:
            return None
        decided = sorted(eaten.values())[len(self.pieces) - 2]
        last = max(self.pieces, key=lambda name: eaten.get(name, math.inf))
        if eaten.get(last, math.inf) <= decided + window:
            return Result(None, eaten[last])
        return Result(last, decided) if self.now >= decided + window else None

    def spot(self, place: float, radius: float) -> Point:
        angle = self.toy.angle(place) + self.pose.turn
        return Point(self.pose.x + radius * math.cos(angle), self.pose.y + radius * math.sin(angle))

    def spot_of(self, stand: Stand) -> Point:
        return self.spot(stand.place, stand.radius)

    def run(self, routine: Routine, after: float = 0.0) -> None:
        heapq.heappush(self._agenda, (self.now + after, next(self._order), routine))

    @property
    def busy(self) -> bool:
        """Some routine has yet to end."""
        return bool(self._agenda)

    def step(self, now: float) -> None:
        while self._agenda and self._agenda[0][0] <= now:
            due, _, routine = heapq.heappop(self._agenda)
            self._swim(due)
            if (wait := next(routine, None)) is not None:
                self.run(routine, wait)
        self._swim(now)

    def _swim(self, until: float) -> None:
        if until <= self.now:
            return
        since, self.now = self.now, until
        if self.drive <= 0:
            return
        gait, before = self.toy.gait, self.turns
        self.turns += self.speed * (until - since)
        self.mouth += gait.advance(self.turns) - gait.advance(before)
        for piece in self.pieces.values():
            if piece.hand is None and piece.stand.covered(self.mouth) > 0:
                self._bite(piece, since)

    def _bite(self, piece: FishPiece, since: float) -> None:
        def when(covered: float) -> float:
            gait, past = self.toy.gait, self.mouth - piece.stand.mouth_at(covered)
            then = gait.turns_at(gait.advance(self.turns) - past)
            return max(since, self.now - (self.turns - then) / self.speed)

        if piece.touched_at is None:
            piece.touched_at = when(0)
        self._push(piece)
        if piece.nearly_at is None and piece.stand.covered(self.mouth) >= _NEARLY:
            piece.nearly_at = when(_NEARLY)
        if piece.eaten_at is None and piece.stand.covered(self.mouth) >= 1:
            piece.eaten_at = when(1)
            piece.sticks_at, piece.sticks_for = _CARRIED_AT, math.inf  # R13
            self._push(piece)

    def _push(self, piece: FishPiece) -> None:
        way = min(self.mouth - piece.stand.mouth_at(piece.sticks_at), piece.sticks_for)
        if way > 0:
            piece.stand = piece.stand._replace(place=piece.stand.place + way)
            piece.sticks_for -= way
