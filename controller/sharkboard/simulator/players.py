"""Simulated children, who put their fish on the board and move them when a colour is called."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from random import Random

from sharkboard.simulator.limbs import Limb
from sharkboard.simulator.simulation import Child
from sharkboard.simulator.toy import LANES
from sharkboard.simulator.world import FishPiece, Routine, Stand, World

WITHIN_REACH = 0.55
"""A fish that is covered further than this can no longer be snatched from the mouth."""
_GAP_BEHIND_TAIL = 0.5


@dataclass(frozen=True, slots=True)
class Move:
    fish: str
    lifted: float
    t: float
    space: int
    covered: float
    """How far the mouth covered the fish as it was lifted."""


class Players:
    def __init__(self, world: World, random: Random, children: Mapping[str, Child] | None = None) -> None:
        self.world = world
        self.moves: list[Move] = []
        self.waiting = False
        """The game is held up, so calls are answered later."""
        self.distracted: set[str] = set()
        """Players who do not hear their colour."""
        self.lingering: dict[str, float] = {}
        """Seconds for which a player's hand stays on the fish after its next move."""
        self._random = random
        self._children = children or {}
        self._missed: Counter[str] = Counter()
        self._owed: Counter[str] = Counter()
        first = random.uniform(0, math.tau)
        self._seats = {
            colour: first + math.tau * (n + random.uniform(-0.2, 0.2)) / LANES
            for n, colour in enumerate(world.toy.fish)
        }

    @property
    def moving(self) -> bool:
        return bool(self._owed)

    def put_on_start(self, colour: str, head_start: int = 0) -> FishPiece:
        lane = self.world.toy.fish.index(colour)
        piece = FishPiece(colour, self._stand(self.world.toy.starts[lane] + head_start, lane, care=3), lane)
        self.world.pieces[colour] = piece
        return piece

    def hear(self, colours: Iterable[str]) -> None:
        """A double is one call, which is heard or missed as a whole."""
        for colour, spaces in Counter(colours).items():
            piece = self.world.pieces.get(colour)
            if piece is None or piece.eaten_at is not None or colour in self.distracted:
                continue
            child = self._children.get(colour, Child())
            self._missed[colour] = spaces if child.misses and self._random.random() < child.misses else 0
            if self._missed[colour]:
                continue
            if colour not in self._owed:
                self.world.run(self._answer(piece), child.reaction * self._random.lognormvariate(0, 0.35))
            self._owed[colour] += spaces

    def hear_again(self, colour: str) -> None:
        """A child who heard the first time knows it for the same call. One who did not may miss it again."""
        self.hear([colour] * self._missed[colour])

    def reach_in(self, colour: str) -> Limb:
        hand = Limb(self._seats[colour], self.world.toy.fish.index(colour))
        self.world.limbs.append(hand)
        return hand

    def withdraw(self, limb: Limb) -> Routine:
        yield limb.glide(limb.home, self.world.now, self._random.uniform(0.45, 0.65))
        self.world.limbs.remove(limb)

    def carry(self, piece: FishPiece, hand: Limb, space: int) -> Routine:
        """Lifts the fish that the hand is at, and puts it down in a free lane of `space`."""
        taken = {other.lane for other in self.world.pieces.values() if other.space == space}
        if piece.lane in taken or self._random.random() < 0.5:
            piece.lane = self._random.choice([n for n in range(LANES) if n not in taken] or [piece.lane])
        piece.stand = self._stand(space, piece.lane)
        yield from self.put_down(piece, hand, self._random.uniform(0.4, 0.6))

    def put_down(self, piece: FishPiece, hand: Limb, seconds: float) -> Routine:
        piece.hand, piece.toppled = hand, False
        yield hand.glide(self.world.spot_of(piece.stand), self.world.now, seconds)
        piece.hand = None

    def _answer(self, piece: FishPiece) -> Routine:
        world = self.world
        while self.waiting:
            yield 0.1
        if self._goal(piece) <= piece.space or piece.eaten_at is not None:
            del self._owed[piece.colour]
            return
        hand = self.reach_in(piece.colour)
        yield hand.glide(world.spot_of(piece.stand), world.now, self._random.uniform(0.4, 0.55))
        while self._owed[piece.colour]:
            yield 0.06
            goal, covered, lifted = self._goal(piece), piece.stand.covered(world.mouth), world.now
            self._owed[piece.colour] = 0
            if covered <= WITHIN_REACH and goal > piece.space:
                piece.touched_at, piece.sticks_for = None, 0.0
                yield from self.carry(piece, hand, goal)
                self.moves.append(Move(piece.colour, lifted, world.now, goal, covered))
                yield 0.05 + self.lingering.pop(piece.colour, 0.0)
        del self._owed[piece.colour]
        yield from self.withdraw(hand)

    def _goal(self, piece: FishPiece) -> int:
        """A fish that catches up with the shark's tail waits behind it."""
        toy = self.world.toy
        last_free = math.floor(self.world.mouth + toy.spaces - toy.shark_length - _GAP_BEHIND_TAIL) - 1
        return min(piece.space + self._owed[piece.colour], last_free)

    def _stand(self, space: int, lane: int, care: float = 1.0) -> Stand:
        along, across, skew = (self._random.uniform(-limit, limit) / care for limit in (0.2, 0.008, 0.35))
        radius = self.world.toy.lane_radius(lane) + across
        return Stand(self.world.toy.centre(space) + along, radius, skew, *self.world.toy.bite(radius, skew))
