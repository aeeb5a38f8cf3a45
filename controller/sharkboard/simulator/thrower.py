"""The player who throws real dice beside the board and calls them (R4, R7)."""

import math
from dataclasses import dataclass
from random import Random

from sharkboard.simulator.limbs import Limb, Point
from sharkboard.simulator.players import Players
from sharkboard.simulator.toy import LANES
from sharkboard.simulator.world import Routine

_LANDING_RADIUS = 1.33
_RELEASE_RADIUS = 1.85
_POLL_SECONDS = 0.1
_MIN_DRIVE = 0.1


@dataclass(frozen=True, slots=True)
class Die:
    faces: tuple[str, ...]
    """All six as it will lie: the top, the four sides, the bottom."""
    start: Point
    end: Point
    turn: float


@dataclass(slots=True)
class Throw:
    dice: tuple[Die, Die]
    released: float
    rests: float
    lifted: float = math.inf

    @property
    def faces(self) -> tuple[str, str]:
        return self.dice[0].faces[0], self.dice[1].faces[0]


class Thrower:
    def __init__(self, players: Players, random: Random, faces: tuple[str, ...], seat: float = 0.0) -> None:
        self.throws: list[Throw] = []
        self.in_play: bool | None = None
        """Whether the game is on. With nobody to say so, it is on while the shark swims."""
        self._players = players
        self._world = players.world
        self._random = random
        self._faces = faces
        self._hand = Limb(seat, LANES)

    @property
    def on_the_table(self) -> Throw | None:
        return self.throws[-1] if self.throws and self.throws[-1].lifted == math.inf else None

    def play(self) -> Routine:
        """Throws whenever the game is on and the fish have moved. It never ends."""
        while True:
            while not self._game_is_on() or self._players.moving:
                yield _POLL_SECONDS
            yield from self.throw()
            self._players.hear(self.throws[-1].faces)
            yield self._random.uniform(0.5, 0.9)
            yield from self._pick_up(self.throws[-1])

    def throw(self) -> Routine:
        world, hand, start = self._world, self._hand, self._beside(_RELEASE_RADIUS, 0.0)._replace(z=0.2)
        world.limbs.append(hand)
        yield hand.glide(start, world.now, 0.3)
        dice = self._die(start, -1), self._die(start, 1)
        self.throws.append(Throw(dice, world.now, world.now + self._random.uniform(0.55, 0.8)))
        yield hand.glide(hand.home, world.now, 0.4)
        world.limbs.remove(hand)
        yield self.throws[-1].rests - world.now

    def _game_is_on(self) -> bool:
        return self._world.drive > _MIN_DRIVE if self.in_play is None else self.in_play

    def _pick_up(self, throw: Throw) -> Routine:
        world, hand = self._world, self._hand
        one, other = (die.end for die in throw.dice)
        world.limbs.append(hand)
        yield hand.glide(Point((one.x + other.x) / 2, (one.y + other.y) / 2), world.now, 0.45)
        throw.lifted = world.now
        yield hand.glide(hand.home, world.now, 0.35)
        world.limbs.remove(hand)

    def _die(self, start: Point, side: int) -> Die:
        random = self._random
        end = self._beside(_LANDING_RADIUS + random.uniform(-0.06, 0.06), side * random.uniform(0.09, 0.2))
        return Die(tuple(random.choices(self._faces, k=6)), start, end, random.uniform(0, math.tau))

    def _beside(self, out: float, across: float) -> Point:
        cos, sin = math.cos(self._hand.seat), math.sin(self._hand.seat)
        return Point(out * cos - across * sin, out * sin + across * cos)
