"""Watches a staged game with full knowledge: writes its truth file, and says whether it is a fair test."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable

from sharkboard.simulator.onlooker import View
from sharkboard.simulator.players import Move
from sharkboard.simulator.thrower import Throw
from sharkboard.simulator.world import FishPiece, Stand
from tools.footage.hazards import ROUTINES
from tools.footage.staging import Game

Truth = dict[str, object]
"""What a game's JSON file holds."""

LONG_ENOUGH = 0.5
DRAW_GAP, WINNERS_MARGIN = 0.3, 1.3
CLEAR_VIEW, CLEAR_VIEW_WITHIN = 0.3, 1.25


def first_span(times: Iterable[float], seconds: float, rate: float) -> list[float] | None:
    """The first run of consecutive frame times that lasts so long."""
    for _, pairs in itertools.groupby(enumerate(times), lambda pair: round(pair[1] * rate) - pair[0]):
        run = [t for _, t in pairs]
        if run[-1] - run[0] >= seconds:
            return [round(run[0], 2), round(run[-1], 2)]
    return None


class Witness:
    def __init__(self, game: Game) -> None:
        self._game, self._world, self._rate = game, game.world, game.design.rate
        self._in_view: dict[Move | float | str, list[float]] = defaultdict(list)
        """The frame times at which a move's fish, a throw, or the scene of a bite could be seen."""
        self._bitten_at: dict[str, Stand] = {}
        self._fish_collided = False
        for _ in game.frame_times():
            self._look()

    @property
    def fair(self) -> bool:
        game, world = self._game, self._world
        staged = [name for name in game.hazards if name in ROUTINES]
        if not all(game.came_about.get(name, math.inf) < game.decided + 1 for name in staged):
            return False
        if "long" in game.hazards:
            right_length = world.mouth > 0.8 * world.toy.spaces and game.shark_stops < math.inf
        else:
            right_length = game.design.seconds[0] <= game.decided <= game.design.seconds[1]
        bites_seen = all(first_span(self._in_view[name], CLEAR_VIEW, self._rate) for name in world.eaten)
        return right_length and bites_seen and self._clear_verdict() and not self._fish_collided

    def truth(self) -> Truth:
        game, world = self._game, self._world
        seconds = world.now + 1 / self._rate
        moves = sorted((*game.players.moves, *game.shoves), key=lambda move: move.lifted)
        truth: Truth = {
            "hazards": game.hazards,
            "players": list(world.pieces),
            "shark_starts": round(game.shark_starts, 2),
            "shark_stops": round(game.shark_stops, 2),
            "lap_seconds": round(world.toy.lap_seconds / game.drive, 2),
            "moves": [self._move(move) for move in moves],
            "rescues": [
                {"fish": move.fish, "t": round(move.lifted, 2), "covered_share": round(move.covered, 2)}
                for move in game.players.moves
                if move.covered > 0
            ],
            "eaten": [self._bite(world.pieces[name]) for name in world.eaten],
            "winner": self._winner(),
            "decided": round(game.decided, 2),
        }
        if game.design.dice_in_view:
            truth["rolls"] = [self._roll(throw, seconds) for throw in game.thrower.throws]
        return truth | {"seconds": round(seconds, 2)}

    def _bite(self, piece: FishPiece) -> dict[str, object]:
        assert piece.touched_at is not None
        assert piece.nearly_at is not None
        assert piece.eaten_at is not None
        nearly = {"nearly": round(piece.nearly_at, 2)} if self._world.toy.steps else {}
        return {
            "fish": piece.colour,
            "touched": round(piece.touched_at, 2),
            **nearly,
            "t": round(piece.eaten_at, 2),
        }

    def _move(self, move: Move) -> dict[str, object]:
        return {
            "fish": move.fish,
            "lifted": round(move.lifted, 2),
            "t": round(move.t, 2),
            "steps": move.space - self._world.toy.track.starts[move.fish],
            "in_view": first_span(self._in_view[move], LONG_ENOUGH, self._rate),
        } | ({"shoved": True} if move in self._game.shoves else {})

    def _roll(self, throw: Throw, seconds: float) -> dict[str, object]:
        return {
            "t": round(throw.rests, 2),
            "colours": sorted(throw.faces),
            "lifted": round(min(throw.lifted, seconds), 2),
            "in_view": first_span(self._in_view[throw.rests], LONG_ENOUGH, self._rate),
        }

    def _winner(self) -> str | None:
        result = self._world.verdict(DRAW_GAP)
        assert result, "the game is not decided"
        return result.winner

    def _clear_verdict(self) -> bool:
        game, world = self._game, self._world
        if "draw" in game.hazards:
            return self._winner() is None
        speed = game.drive * world.toy.spaces / world.toy.lap_seconds
        turns = world.turns + speed * (game.decided + WINNERS_MARGIN - game.shark_stops)
        unswum = world.toy.gait.advance(turns) - world.toy.gait.advance(world.turns)
        return any(piece.stand.covered(world.mouth + unswum) < 1 for piece in game.living)

    def _look(self) -> None:
        game, world = self._game, self._world
        view = View(world, game.eye)
        for name, t in world.eaten.items():
            stand = self._bitten_at.setdefault(name, world.pieces[name].stand)
            if world.now <= t + CLEAR_VIEW_WITHIN and not (
                view.hides_stand(stand) or view.hides_escape(stand)
            ):
                self._in_view[name].append(world.now)
        standing = [
            one for one in world.pieces.values() if not one.hand and one.stand.covered(world.mouth) < 1
        ]
        for one, other in itertools.combinations(standing, 2):
            apart = math.dist(world.spot_of(one.stand), world.spot_of(other.stand))
            self._fish_collided |= (
                apart < (1.0 if one.lane == other.lane else 0.5) * world.toy.fish_length * 0.8
            )
        if world.now > game.decided:
            return
        for piece in game.living:
            if not piece.hand and (moves := game.moves_of(piece.colour)) and self._can_be_seen(piece, view):
                self._in_view[max(moves, key=lambda move: move.t)].append(world.now)
        throw = game.thrower.on_the_table
        if throw and world.now >= throw.rests and not any(view.hides(die.end, 0.1) for die in throw.dice):
            self._in_view[throw.rests].append(world.now)

    def _can_be_seen(self, piece: FishPiece, view: View) -> bool:
        """No limb is near the line of sight, and the line passes neither through the shark nor close by."""
        world, toy, eye = self._world, self._world.toy, self._game.eye
        spot = world.spot_of(piece.stand)
        if view.hides(spot, toy.fish_length / 2):
            return False
        for share in (0, toy.shark.height / eye.z):
            x, y = spot.x + (eye.x - spot.x) * share, spot.y + (eye.y - spot.y) * share
            place = (math.atan2(y - world.pose.y, x - world.pose.x) - world.pose.turn) / toy.angle(1)
            if (world.mouth + 0.5 - place) % toy.spaces < toy.shark_length + 1:
                return False
        return True
