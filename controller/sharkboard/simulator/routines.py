"""What people do at the simulated table besides playing: the set-up, the switch, leaning on the table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sharkboard.simulator.limbs import Limb, Point
from sharkboard.simulator.players import Players
from sharkboard.simulator.thrower import Thrower
from sharkboard.simulator.world import Routine, World
from sharkvision.sighting import BLANK

_SWITCHED_OFF_AFTER = 1.0
_POLL_SECONDS = 0.05
_RIM = 1.15
_FIDGET_SECONDS = 3.0


@dataclass(frozen=True, slots=True)
class SetUpHabits:
    wait: float = 1.2
    """Seconds before the shark sets off, and after each stage."""
    laps: float = 1.02
    pause: float = 0.0
    """Seconds for which the shark is switched off on the way."""
    placing: float = 0.7
    """Seconds in which a fish is brought in, and again before the next."""


def show_the_table(players: Players, thrower: Thrower | None, habits: SetUpHabits) -> Routine:
    """The sequence that calibration learns from: a lap over the empty board, the fish, one throw."""
    world = players.world
    yield habits.wait
    for share, rest in ((0.4, habits.pause), (0.6, habits.wait)):
        world.drive = 1.0
        yield share * habits.laps * world.toy.lap_seconds
        world.drive = 0.0
        yield rest
    yield from show_the_fish(players, thrower, habits, world.toy.fish)


def show_the_fish(
    players: Players, thrower: Thrower | None, habits: SetUpHabits, colours: Sequence[str]
) -> Routine:
    for colour in colours:
        hand = players.reach_in(colour)
        yield from players.put_down(players.put_on_start(colour), hand, habits.placing)
        yield habits.placing / 4
        yield from players.withdraw(hand)
        yield habits.placing
    if thrower:
        yield from thrower.throw()
        while all(face == BLANK for face in thrower.throws[-1].faces):
            yield habits.wait
            yield from thrower.throw()
    yield 2 * habits.wait


def rest_an_arm(world: World, seat: float, owner: int) -> Routine:
    """It lies at the board's rim from the start, shifts a few times, and stays."""
    arm = Limb(seat, owner)
    world.limbs.append(arm)
    for shift, seconds in ((0.0, _POLL_SECONDS), (0.12, 1.0), (-0.06, 1.0)):
        spot = Point(_RIM * math.cos(seat + shift), _RIM * math.sin(seat + shift), -0.1)
        yield arm.glide(spot, world.now, seconds) + _FIDGET_SECONDS


def switch_off_when_decided(world: World) -> Routine:
    while (verdict := world.verdict(0.0)) is None:
        yield _POLL_SECONDS
    yield max(verdict.t + _SWITCHED_OFF_AFTER - world.now, 0.0)
    world.drive = 0.0
