"""The filters of all the fish, what they tell each other, and what each says in short."""

from dataclasses import dataclass

from sharkboard.game.fate.filter import FishFilter
from sharkboard.game.fate.looks import Look, Looks
from sharkboard.game.fate.scores import Weights, fitted
from sharkboard.game.fate.spots import Spot
from sharkvision.sighting import Sighting, Track

RECALL_MEMORY = 0.1
"""The weight of one look at a fish in how well the fish are being seen."""
ONE_REACH = 1.5
"""Spaces. A hand that comes for one fish hides others that are as near."""
ONE_VISIT = 5
"""Looks. Another fish explains a hand only if it was lost from sight at most this much later."""


@dataclass(frozen=True, slots=True)
class Fish:
    """Where a fish last stood for sure, and what is happening there now."""

    colour: str
    position: float
    visible: bool = True
    covered: float = 0.0
    """The share of that place under the mouth. It grows past 1, and is 0 again once the head has passed."""
    reached: bool = False
    """A hand, arm or head is at that place."""
    missing: bool = False
    """It has probably left the track, or been eaten."""
    strength: float = 1.0
    """How much it has looked like a piece there, on average."""


class Shoal:
    def __init__(self, track: Track, weights: Weights | None = None) -> None:
        self.filters = {colour: FishFilter(colour, track, weights or fitted()) for colour in track.starts}
        self.look: Look | None = None
        """The latest that counted."""
        self.placed: tuple[Fish, ...] = ()
        self._track, self._looks = track, Looks(track)
        self._recall = 1.0
        self._left: dict[FishFilter, Spot] = {}
        """The homes from which fish were found to have moved, in the look before."""

    @property
    def piece_at_lip(self) -> bool:
        """A clear piece sticks out of the mouth. No filter takes it for its fish if it first showed there."""
        spots = (spot for fish in self.filters.values() for spot in fish.paths.spots.all)
        return any(spot.settled and spot.last_sight.clear and 0 < spot.covered < 1 for spot in spots)

    def see(self, sighting: Sighting, *, paused: bool) -> None:
        if (look := self._looks.take(sighting)) is None:
            return
        self.look = look
        homes = {fish: fish.home for fish in self.filters.values() if fish.home}
        for fish in self.filters.values():
            left = []
            if home := homes.get(fish):
                moved = (spot for other, spot in self._left.items() if other is not fish)
                left = [spot for spot in moved if spot.run - home.run <= ONE_VISIT]
                self._brief(fish, home, left, [homes[f] for f in homes if f is not fish and f.gone < 0.5])
            fish.see(look, paused=paused, other_moved=bool(left))
            if home and fish.shares.get(home, 0) > 0.5 and home.in_the_open and not home.hand_near:
                self._recall += RECALL_MEMORY * (home.seen - self._recall) * (not home.bare)
        self._left = {f: home for f, home in homes.items() if f.home and f.home.space != home.space}
        self.placed = tuple(self._summary(c, f, f.home) for c, f in self.filters.items() if f.home)

    def _brief(self, fish: FishFilter, home: Spot, left: list[Spot], others: list[Spot]) -> None:
        def near(spots: list[Spot]) -> int:
            return sum(abs(self._track.ahead(s.piece.place, home.piece.place)) < ONE_REACH for s in spots)

        fish.paths.others = [spot.piece for spot in others]
        now, unseen = fish.paths.now, not home.seen
        now.recall = self._recall
        now.neighbours = max(near(others), now.neighbours * unseen)
        now.neighbour_moved = unseen and (now.neighbour_moved or near(left) > 0)
        now.other_moved = unseen and (now.other_moved or bool(left))

    def _summary(self, colour: str, fish: FishFilter, home: Spot) -> Fish:
        watched = home in fish.paths.spots.all
        return Fish(
            colour,
            home.piece.place,
            visible=home.seen and fish.at_home,
            covered=max(home.covered, 0.0) if watched and home.in_reach else 0.0,
            reached=watched and home.reached,
            missing=fish.gone > 0.5 or self._is_another_fish(home),
            strength=home.mean_strength,
        )

    def _is_another_fish(self, home: Spot) -> bool:
        """A fish that is not on the board may take one of a like colour for itself."""
        return any(
            other.likeness > home.likeness and home.shows(other)
            for fish in self.filters.values()
            if (other := fish.home)
        )
