"""The simulated table as the controller meets it: time and calls go in, sightings or frames come out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from random import Random
from typing import TYPE_CHECKING

from sharkboard.simulator.look import Look, Mount
from sharkboard.simulator.onlooker import Onlooker
from sharkboard.simulator.players import Players
from sharkboard.simulator.routines import SetUpHabits, show_the_fish, show_the_table, switch_off_when_decided
from sharkboard.simulator.simulation import Child
from sharkboard.simulator.thrower import Thrower
from sharkboard.simulator.toy import LANES, SECOND_MARK, Toy
from sharkboard.simulator.world import BEHIND_THE_LINE, Result, Routine, World
from sharkvision.sighting import Sighting

if TYPE_CHECKING:
    from sharkboard.simulator.drawing.painter import Painter
    from sharkvision.frame import Frame

_SET_UP_DEGREES_A_FRAME = 4
_SET_UP_SECONDS_A_FRAME = 0.2
_START = 5 / 24
"""The share of the track that lies between the start line and the fish."""


class SimulatedTable:
    def __init__(
        self,
        seed: int,
        fish: Sequence[str] = Toy().fish,
        *,
        players: Sequence[str] | None = None,
        spaces: int = Toy().spaces,
        own_dice: bool = False,
        faces: Sequence[str] | None = None,
        stepping: bool = False,
        children: Mapping[str, Child] | None = None,
    ) -> None:
        start = max(round(_START * spaces), SECOND_MARK + 1)
        self._toy = Toy(tuple(fish), spaces, starts=(start,) * LANES)
        if stepping:
            self._toy = self._toy.stepping()
        self.track = self._toy.track
        self._random = Random(f"table {seed}")  # Not the same numbers as dice with the same seed.
        self._own_dice = own_dice
        self._faces = tuple(faces or fish)
        self._children = children
        self._stepped = False
        self._lay_out(World(self._toy), fish if players is None else players, {}, earlier_throws=0)

    def set_up(
        self,
        players: Sequence[str],
        fast_start: bool = False,
        move_shark: bool = True,
        head_starts: Mapping[str, int] | None = None,
    ) -> None:
        """Makes ready for the next game. With no players, it clears the board.

        A shark that stands on the start spaces is moved in any case.
        """
        toy, old, ahead = self._toy, self._world, head_starts or {}
        first, last = min(toy.starts), max(toy.starts) + max(ahead.values(), default=0)
        mouth = first - (first - old.mouth) % toy.spaces
        in_the_way = not last + 1 < mouth + toy.spaces - toy.shark_length
        if move_shark or (in_the_way and players):
            mouth = BEHIND_THE_LINE + SECOND_MARK * fast_start
            if toy.steps:  # Or it would rest at the same place in every space, in every game.
                mouth -= self._random.random()
        self._lay_out(World(toy, old.now, mouth), players, ahead, self._onlooker.throws)
        self.turn_cam_to(old.turns)

    def turn_cam_to(self, turns: float) -> None:
        """A shark that was switched off in mid-step goes on from there, wherever it is put."""
        self._world.turns = turns

    def step(self, now: float, drive: float | None = None) -> None:
        """Advances to `now`, with the shark at `drive` times its usual speed, or else left to `switch`."""
        if not self._stepped:
            self._world.now, self._stepped = now, True
        if drive is not None:
            self._world.drive = drive
        self._world.step(now)

    def switch(self, on: bool) -> None:
        """A person switches the untouched toy, and will switch it off once the game is decided."""
        self._world.drive = float(on)
        if on:
            self._world.run(switch_off_when_decided(self._world))

    def in_play(self, on: bool) -> None:
        """Out of play, the players finish the move in hand and wait. At first they follow the shark."""
        self._thrower.in_play, self._players.waiting = on, not on

    def call(self, colours: Iterable[str]) -> None:
        self._players.hear(colours)

    def call_again(self, colour: str) -> None:
        self._players.hear_again(colour)

    def sighting(self) -> Sighting:
        return self._onlooker.look()

    def frame(self) -> "Frame":
        return _painter(self._toy).paint(self._world, self._thrower.on_the_table)

    def setup_frames(self) -> Iterator["Frame"]:
        """The sequence to calibrate from. It leaves the game on the table as it is."""
        world, random = World(self._toy), Random(0)
        players = Players(world, random)
        thrower = Thrower(players, random, self._toy.fish)
        world.run(show_the_table(players, thrower if self._own_dice else None, SetUpHabits()))
        swimming = self._toy.lap_seconds * _SET_UP_DEGREES_A_FRAME / 360
        if self._toy.steps:  # It covers the same way in under half the time.
            swimming /= 2.5
        while world.busy:
            yield _painter(self._toy).paint(world, thrower.on_the_table)
            world.step(world.now + (swimming if world.drive else _SET_UP_SECONDS_A_FRAME))

    def show_fish(self, colours: Sequence[str]) -> None:
        """A grown-up puts the fish down one by one and throws the dice. `showing` is true meanwhile."""

        def show() -> Routine:
            known = [colour for colour in colours if colour in self._toy.fish]
            yield SetUpHabits().wait
            yield from show_the_fish(self._players, self._thrower, SetUpHabits(), known)
            self.showing = False

        self.showing = True
        self._world.run(show())

    @property
    def still(self) -> bool:
        return not (self._world.drive or self._world.limbs or self.showing)

    @property
    def eaten(self) -> dict[str, float]:
        """When each eaten fish was wholly covered, earliest first."""
        return self._world.eaten

    @property
    def nearly_eaten(self) -> dict[str, float]:
        """Since when no more than the tip of each fish has been outside the mouth."""
        pieces = self._world.pieces.values()
        return {piece.colour: piece.nearly_at for piece in pieces if piece.nearly_at is not None}

    def verdict(self, window: float = 0.5, eaten: Mapping[str, float] | None = None) -> Result | None:
        return self._world.verdict(window, eaten)

    @property
    def shark(self) -> float:
        """The true place of the mouth."""
        return self._world.mouth % self._toy.spaces

    def _lay_out(
        self, world: World, players: Sequence[str], ahead: Mapping[str, int], earlier_throws: int
    ) -> None:
        self._world = world
        self._players = Players(world, self._random, self._children)
        self._thrower = Thrower(self._players, self._random, self._faces)
        self._onlooker = Onlooker(world, self._thrower, Mount().eye, earlier_throws)
        self.showing = False
        for colour in players:
            self._players.put_on_start(colour, ahead.get(colour, 0))
        if self._own_dice:
            world.run(self._thrower.play())


@cache  # Each game has a new table, and the print and the shapes take as long to make as 100 frames.
def _painter(toy: Toy) -> "Painter":
    from sharkboard.simulator.drawing.painter import Painter  # Undrawn games do without OpenCV.

    return Painter(toy, Look())
