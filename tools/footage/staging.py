"""Plays one game on an invented table."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random

from sharkboard.simulator.limbs import Point
from sharkboard.simulator.players import Move, Players
from sharkboard.simulator.routines import rest_an_arm, switch_off_when_decided
from sharkboard.simulator.simulation import Child
from sharkboard.simulator.thrower import Thrower
from sharkboard.simulator.world import FishPiece, Routine, World
from tools.footage.hazards import PUSH_SECONDS, PUSHES, ROUTINES, push_into_place, until
from tools.footage.variety import Design, on_another_day

PLAYERS = {"two": 2, "long": 2, "three": 3}
AFTER_THE_END = 3.0
LONGEST = 90.0


class Game:
    """The same arguments give the same game, whether or not it is drawn."""

    def __init__(self, design: Design, hazards: Sequence[str], seed: str) -> None:
        self.random = random = Random(seed)
        self.design = design = on_another_day(design, random) if "anew" in hazards else design
        self.hazards = hazards
        self.eye, self.light = design.look.mount.eye, design.light
        self.drive = random.uniform(0.92, 1.1)
        self.shark_starts = random.uniform(1, 2)
        self.shark_stops = math.inf
        self._longest = LONGEST if "long" in hazards else design.seconds[1] + AFTER_THE_END
        self.shoves: list[Move] = []
        self.came_about: dict[str, float] = {}
        """When each hazard with a routine had run its course."""

        self.world = World(design.toy)
        self.world.pose = design.pose
        child = Child(reaction=random.uniform(0.25, 0.45))
        self.players = Players(self.world, random, dict.fromkeys(design.toy.fish, child))
        playing = random.sample(design.toy.fish, min(PLAYERS.get(name, 4) for name in hazards))
        for colour in design.toy.fish:
            if colour in playing:
                self.players.put_on_start(colour)
        self.faces = tuple(playing) if "long" in hazards else design.faces
        self.thrower = Thrower(self.players, random, self.faces, design.dice_seat)
        spare = [colour for colour in design.toy.fish if colour not in playing]
        self.look = replace(design.look, spare_fish=tuple(zip(spare, self._places_aside(), strict=False)))
        for name in PUSHES.keys() & hazards:
            self.shark_starts += PUSH_SECONDS
            self.world.run(push_into_place(self, *PUSHES[name]))
        self.world.run(self._run(), self.shark_starts)
        for owner, seat in enumerate(design.arms):
            self.world.run(rest_an_arm(self.world, seat, owner))

    @property
    def living(self) -> list[FishPiece]:
        return [piece for piece in self.world.pieces.values() if piece.eaten_at is None]

    @property
    def decided(self) -> float:
        """When the last fish but one was eaten."""
        times = list(self.world.eaten.values())[len(self.world.pieces) - 2 :]
        return times[0] if times else math.inf

    def moves_of(self, colour: str) -> list[Move]:
        return [move for move in (*self.players.moves, *self.shoves) if move.fish == colour]

    def frame_times(self) -> Iterator[float]:
        """Steps the world to each."""
        for n in itertools.count():
            t = n / self.design.rate
            if t > min(self.decided + AFTER_THE_END, self._longest):
                return
            self.world.step(t)
            yield t

    def _run(self) -> Routine:
        world = self.world
        world.drive, self.thrower.in_play = self.drive, True
        world.run(self.thrower.play() if self.design.dice_in_view else self._call_from_out_of_view())
        for name in self.hazards:
            if name in ROUTINES:
                world.run(self._stage(name))
        yield from until(lambda: len(self.living) < 2)
        self.thrower.in_play = False
        self.players.distracted.update(world.pieces)
        yield from switch_off_when_decided(world)
        self.shark_stops = world.now

    def _stage(self, name: str) -> Routine:
        if (yield from ROUTINES[name](self)):
            self.came_about[name] = self.world.now

    def _call_from_out_of_view(self) -> Routine:
        while True:
            yield self.random.uniform(0.8, 1.2)
            self.players.hear(self.random.choices(self.faces, k=2))
            yield from until(lambda: not self.players.moving)

    def _places_aside(self) -> list[Point]:
        """One near the dice and one across the board, in either order."""
        seat = self.design.dice_seat
        angles = [seat + self.random.choice([-0.42, 0.42]), seat + math.pi + self.random.uniform(-0.4, 0.4)]
        self.random.shuffle(angles)
        return [Point(1.27 * math.cos(angle), 1.27 * math.sin(angle)) for angle in angles]
