"""Sightings without a picture: what flawless vision would measure, hands in the way included."""

from sharkboard.simulator.limbs import Point
from sharkboard.simulator.thrower import Thrower
from sharkboard.simulator.world import FishPiece, Stand, World
from sharkvision.sighting import BLANK, Dice, Patch, Piece, Shark, Sighting, Speedometer
from sharkvision.sighting import View as TrackView

_MAX_MOVE = 2
_NEARBY = 0.25
_FINGER = 0.08
_SHOWS_UNTIL = 0.85
"""The share of a fish that can be covered before a camera loses it."""
_COLOUR_ODDS = 4.0


class View(TrackView):
    """What the limbs hide at one moment from a camera at `eye`."""

    def __init__(self, world: World, eye: Point) -> None:
        self._world, self._mouth = world, world.mouth
        self._covers = [limb.cover(world.now, eye) for limb in world.limbs]

    def at(self, place: float, lane: float) -> Patch:
        toy = self._world.toy
        radius = lane * toy.space_angle * toy.middle
        touched, covered = toy.setback(radius) / toy.space_angle, toy.fish_length / radius / toy.space_angle
        return self._patch(self._world.spot(place, radius), self._under_shark(place + touched, covered), 0)

    def across(self, space: int) -> Patch:
        toy = self._world.toy
        spot = self._world.spot(space + 0.5, toy.middle)
        return self._patch(spot, self._under_shark(space + 0.5, 1), (toy.outer - toy.inner) / 2)

    def _under_shark(self, middle: float, length: float) -> float:
        toy = self._world.toy
        past = (self._mouth - middle + length / 2) % toy.spaces
        return min(past / length, 1) if past < toy.shark_length else 0.0

    def _patch(self, spot: Point, shark: float, reach: float) -> Patch:
        if not self.hides(spot, reach + _NEARBY):
            return Patch(1 - shark, shark)
        person = 1.0 if self.hides(spot, -reach) else 0.5 * self.hides(spot, reach + _FINGER)
        nearby = 1.0 if self.hides(spot, -_NEARBY) else 0.5
        return Patch((1 - shark) * (1 - person), shark * (1 - person), person, nearby)

    def hides(self, spot: Point, margin: float = 0.0) -> bool:
        return any(cover.hides(spot, margin) for cover in self._covers)

    def hides_stand(self, stand: Stand) -> bool:
        return self.hides(self._world.spot_of(stand))

    def hides_track(self, place: float) -> bool:
        """Whether any lane is hidden there."""
        toy = self._world.toy
        return self.hides(self._world.spot(place, toy.middle), toy.outer - toy.middle)

    def hides_escape(self, stand: Stand) -> bool:
        return any(self.hides_track(stand.place + steps) for steps in range(1, _MAX_MOVE + 1))

    def over_track(self) -> bool:
        pivot = Point(self._world.pose.x, self._world.pose.y)
        return self.hides(pivot, self._world.toy.outer)


class Onlooker:
    def __init__(self, world: World, thrower: Thrower, eye: Point, earlier_throws: int = 0) -> None:
        self._world = world
        self._thrower = thrower
        self._eye = eye
        self._earlier_throws = earlier_throws
        self._speedometer = Speedometer()

    @property
    def throws(self) -> int:
        return self._earlier_throws + len(self._thrower.throws)

    def look(self) -> Sighting:
        world = self._world
        view = View(world, self._eye)
        return Sighting(
            world.now,
            self._shark(view),
            tuple(self._piece(fish) for fish in world.pieces.values() if self._shows(fish, view)),
            hands=view.over_track(),
            dice=self._dice(view),
            view=view,
        )

    def _shark(self, view: View) -> Shark:
        world, toy = self._world, self._world.toy
        speed = self._speedometer.speed(world.now, world.mouth)
        ends = (world.mouth, world.mouth - toy.shark_length / 2)
        hidden = all(view.hides(world.spot(end, toy.middle)) for end in ends)
        touched = view.hides(world.spot(ends[1], toy.middle), _FINGER)
        return Shark(world.mouth % toy.spaces, speed, toy.shark_length, seen=not hidden, touched=touched)

    def _shows(self, fish: FishPiece, view: View) -> bool:
        return not fish.hand and self._covered(fish.stand) < _SHOWS_UNTIL and not view.hides_stand(fish.stand)

    def _piece(self, fish: FishPiece) -> Piece:
        toy, stand = self._world.toy, fish.stand
        return Piece(
            stand.place % toy.spaces,
            {colour: _COLOUR_ODDS if colour == fish.colour else -_COLOUR_ODDS for colour in toy.fish},
            lane=stand.radius / toy.middle / toy.space_angle,
            showing=1 - max(self._covered(stand), 0),
            length=stand.covered_from - stand.touched_from,
            setback=(stand.covered_from + stand.touched_from) / 2,
        )

    def _covered(self, stand: Stand) -> float:
        toy = self._world.toy
        past_touching = (self._world.mouth - stand.mouth_at(0)) % toy.spaces
        return stand.covered(stand.mouth_at(0) + past_touching) if past_touching < toy.shark_length else 0.0

    def _dice(self, view: View) -> Dice | None:
        throw = self._thrower.on_the_table
        if throw is None or self._world.now < throw.rests or any(view.hides(die.end) for die in throw.dice):
            return None
        one, other = (face if face in self._world.toy.fish else BLANK for face in throw.faces)
        return Dice((one, other), self.throws)
