"""What goes wrong in a game. Each is a routine that returns whether it came about as meant."""

from __future__ import annotations

import math
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeVar

from sharkboard.simulator.limbs import Limb, Point
from sharkboard.simulator.onlooker import View
from sharkboard.simulator.players import WITHIN_REACH, Move
from sharkboard.simulator.toy import SECOND_MARK
from sharkboard.simulator.world import BEHIND_THE_LINE, FishPiece, Pose, Routine
from tools.footage.film import Light

if TYPE_CHECKING:
    from tools.footage.staging import Game

T = TypeVar("T")
Waiting = Generator[float, None, T]
"""A routine that has a result."""

GLANCE = 0.04
HEAD_HEIGHT = 1.0
PUSHES = {"reset": (-1.8, BEHIND_THE_LINE), "fast": (BEHIND_THE_LINE, SECOND_MARK + BEHIND_THE_LINE)}
"""From where to where a hand pushes the shark before the game."""
PUSH_SECONDS = 5.0


def until(condition: Callable[[], T | None]) -> Waiting[T]:
    while not (found := condition()):
        yield GLANCE
    return found


def about_to_be_touched(game: Game, share: float = -0.3) -> Waiting[FishPiece]:
    def nearest() -> FishPiece | None:
        standing = (one for one in game.living if one.hand is None)
        return next((one for one in standing if share < one.stand.covered(game.world.mouth) < 0), None)

    return (yield from until(nearest))


def first_eaten(game: Game) -> Waiting[FishPiece]:
    eaten = yield from until(lambda: game.world.eaten)
    return game.world.pieces[next(iter(eaten))]


def mid_game(game: Game) -> Routine:
    yield game.random.uniform(6, 15)


def rescue(game: Game) -> Waiting[bool]:
    piece = yield from about_to_be_touched(game, -0.1)
    game.players.hear([piece.colour])
    yield from until(lambda: any(0.2 <= move.covered <= WITHIN_REACH for move in game.players.moves))
    return True


def hold(game: Game) -> Waiting[bool]:
    yield from mid_game(game)
    if not game.living:
        return False
    game.players.lingering[game.random.choice(game.living).colour] = game.random.uniform(2, 3.5)
    yield from until(lambda: not game.players.lingering)
    return True


def topple(game: Game) -> Waiting[bool]:
    yield from mid_game(game)
    moves = game.players.moves
    before = len(moves)
    yield from until(lambda: len(moves) > before)
    game.world.pieces[moves[-1].fish].toppled = True
    return True


def stall(game: Game) -> Waiting[bool]:
    yield from mid_game(game)
    world = game.world
    yield from until(lambda: all(one.stand.covered(world.mouth) < WITHIN_REACH for one in game.living))
    world.drive = 0.0
    yield 2.5
    world.drive = game.drive
    return True


def lights(game: Game) -> Waiting[bool]:
    yield from mid_game(game)
    brightness = game.light.brightness
    game.light = replace(
        Light.random(game.random), brightness=brightness * (0.62 if brightness > 0.75 else 1.5)
    )
    return True


def bump(game: Game) -> Waiting[bool]:
    yield from mid_game(game)
    world, random = game.world, game.random
    yield from until(lambda: not game.players.moving)
    knock = random.choice([-1, 1]) * random.uniform(0.04, 0.1), *(random.uniform(-0.05, 0.05) for _ in "xy")
    for share in (0.5, 0.3, 0.2):
        world.pose = Pose(*(now + share * by for now, by in zip(world.pose, knock, strict=True)))
        yield 0.06
    return True


def lean_over(game: Game, place: float, stay: Waiting[T]) -> Waiting[T]:
    """A head comes between the camera and a place, and remains for the routine `stay`."""
    world, eye = game.world, game.eye
    spot, share = world.spot(place, world.toy.middle), HEAD_HEIGHT / eye.z
    head = Limb(math.atan2(spot.y, spot.x) + game.random.uniform(-0.5, 0.5), 0, is_head=True)
    world.limbs.append(head)
    between = Point(spot.x + (eye.x - spot.x) * share, spot.y + (eye.y - spot.y) * share, HEAD_HEIGHT)
    yield head.glide(between, world.now, 0.7)
    result = yield from stay
    yield from game.players.withdraw(head)
    return result


def lean(game: Game) -> Waiting[bool]:
    yield from mid_game(game)
    before = game.world.eaten
    yield from lean_over(game, game.world.mouth - 0.5, (game.random.uniform(1.2, 2.2) for _ in range(1)))
    return game.world.eaten == before


def hidden(game: Game) -> Waiting[bool]:
    """A head hides the mouth at every threat until one ends in a bite. Some fish get away under it."""

    def watch(piece: FishPiece) -> Waiting[bool]:
        stand = piece.stand
        yield from until(lambda: piece.eaten_at or game.world.mouth > stand.mouth_at(1.05))
        unseen = piece.eaten_at is not None and View(game.world, game.eye).hides_stand(stand)
        yield game.random.uniform(0.0, 0.4)
        return unseen

    while True:
        piece = yield from about_to_be_touched(game, -0.1)
        if game.random.random() < 0.4:
            game.players.hear([piece.colour])
        if (yield from lean_over(game, piece.stand.place, watch(piece))):
            return True


def push_along(game: Game, covered: float) -> Waiting[bool]:
    """The shark pushes a fish to the middle of the next space. Then it is snatched away, or not."""
    world, players = game.world, game.players
    piece = yield from about_to_be_touched(game)
    space = piece.space + 1
    piece.sticks_at, piece.sticks_for = covered, space + 0.5 - piece.stand.place
    players.distracted.add(piece.colour)
    moves = len(game.moves_of(piece.colour))
    yield from until(lambda: piece.stand.covered(world.mouth) >= covered - 0.01 or not piece.sticks_for)
    began = world.now
    yield from until(lambda: piece.sticks_for < 0.35)
    players.distracted.remove(piece.colour)
    if piece.hand or len(game.moves_of(piece.colour)) > moves:
        return False
    game.shoves.append(Move(piece.colour, began, world.now, space, covered))
    if game.random.random() < 0.6:
        players.hear([piece.colour])
    return True


def shoved(game: Game) -> Waiting[bool]:
    return (yield from push_along(game, 0.03))


def dragged(game: Game) -> Waiting[bool]:
    return (yield from push_along(game, game.random.uniform(0.4, 0.52)))


def dropped(game: Game) -> Waiting[bool]:
    piece = yield from first_eaten(game)
    piece.sticks_for = game.random.uniform(0, 0.4)
    world = game.world
    yield from until(lambda: world.mouth - piece.stand.place > 0.9 * world.toy.shark_length)
    return True


def pullback(game: Game) -> Waiting[bool]:
    piece = yield from first_eaten(game)
    yield game.random.uniform(1.6, 2.4)
    world, players = game.world, game.players
    hand = players.reach_in(piece.colour)
    yield hand.glide(world.spot(world.mouth, piece.stand.radius), world.now, 0.5)
    yield 0.3
    yield from players.carry(piece, hand, math.floor(world.mouth) + game.random.randint(2, 3))
    yield from players.withdraw(hand)
    return True


def push_into_place(game: Game, start: float, end: float) -> Routine:
    world, hand = game.world, game.players.reach_in(game.design.toy.fish[0])

    def its_back() -> Point:
        spot = world.spot(world.mouth - 0.4 * world.toy.shark_length, world.toy.middle)
        return spot._replace(z=world.toy.shark.height)

    world.mouth = start
    yield game.random.uniform(0.3, 0.8)
    yield hand.glide(its_back(), world.now, 0.6)
    steps = round(game.random.uniform(1.2, 3.2) / GLANCE)
    for step in range(1, steps + 1):
        world.mouth = start + (end - start) * (1 - math.cos(math.pi * step / steps)) / 2
        hand.glide(its_back(), world.now, 1e-3)
        yield GLANCE
    yield from game.players.withdraw(hand)


def left_at_the_lip(game: Game, covered: float) -> Waiting[FishPiece]:
    """Waits for a fish whose player lets the mouth come this far over it."""
    while True:
        piece = yield from about_to_be_touched(game, -0.6)
        game.players.distracted.add(piece.colour)
        while not piece.hand and -1 < piece.stand.covered(game.world.mouth) < covered:
            yield GLANCE / 4
        if not piece.hand and piece.stand.covered(game.world.mouth) >= covered:
            return piece
        game.players.distracted.discard(piece.colour)


def free(game: Game, piece: FishPiece, away_seconds: float) -> Waiting[bool]:
    """A hand takes it from the lip, keeps it out of the picture for so long, and puts it down ahead."""
    world, players = game.world, game.players
    hand = players.reach_in(piece.colour)
    yield hand.glide(world.spot_of(piece.stand), world.now, 0.4)
    lifted, covered = world.now, piece.stand.covered(world.mouth)
    if piece.hand or covered > 0.85:
        return False
    piece.hand, piece.touched_at = hand, None
    if away_seconds:
        yield hand.glide(hand.home, world.now, 0.5) + away_seconds
    yield from players.carry(piece, hand, math.floor(world.mouth) + game.random.randint(2, 3))
    players.moves.append(Move(piece.colour, lifted, world.now, piece.space, covered))
    players.distracted.discard(piece.colour)
    yield from players.withdraw(hand)
    return True


def snatched(game: Game) -> Waiting[bool]:
    piece = yield from left_at_the_lip(game, game.random.uniform(-0.1, 0.2))
    return (yield from free(game, piece, game.random.uniform(4, 5)))


def halted(game: Game) -> Waiting[bool]:
    piece = yield from left_at_the_lip(game, game.random.uniform(0.6, 0.8))
    game.world.drive, game.players.waiting = 0.0, True
    yield 5.0
    freed = yield from free(game, piece, 0)
    game.world.drive, game.players.waiting = game.drive, False
    return freed


ROUTINES = {
    routine.__name__: routine
    for routine in (
        rescue,
        hold,
        topple,
        stall,
        lights,
        bump,
        lean,
        hidden,
        shoved,
        dragged,
        dropped,
        pullback,
        snatched,
        halted,
    )
}
AT_THE_MOUTH = ("shoved", "rescue", "dropped", "hidden", "draw", "dragged", "hold", "pullback", "topple")
ELSEWHERE = ("lights", "three", "anew", "lean", "two", "bump", "stall", "long", "anew", "three", "bump")


IN_EDITIONS = ("snatched", "halted", "rescue", "dragged", "hidden", "shoved", "hold")


def hazards_of_edition(seed: int) -> list[str]:
    """Any seven neighbouring seeds have them all."""
    push = [*PUSHES][seed % 3 : seed % 3 + 1]
    return sorted([IN_EDITIONS[seed % len(IN_EDITIONS)], *push, "three" if seed // 2 % 3 else "two"])


def hazards_of(seed: int, game: int) -> list[str]:
    """Two for each game, in turn, so that any six neighbouring seeds have them all."""
    n = 3 * seed + game
    one, other = AT_THE_MOUTH[n % len(AT_THE_MOUTH)], ELSEWHERE[n % len(ELSEWHERE)]
    if other == "long" and one in ("dropped", "pullback", "draw"):
        one = "rescue"
    if other == "two" and one in ("dropped", "pullback"):  # The first bite would end the game.
        one = "shoved"
    return sorted([one, other])
