"""The spots at which one fish may stand, and what each look shows there.

A spot begins where a piece of about the fish's colour is seen, and ends once it has long been seen empty or
lies deep under the shark.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

from sharkboard.game.fate.looks import Look
from sharkvision.sighting import Patch, Piece, Track

SAME_SPOT = 0.4
"""Fish lengths within which a piece is the one that stood there."""
SAME_SPOT_AT_LIP = 0.65
"""Forwards, since the middle of a half hidden piece is a guess."""
SLACK, FAINT_SLACK = 0.3, 0.5
"""Fish lengths. A piece at the lip that is further ahead is being pushed. A sliver's middle is less sure."""
DEEP = 2.5
"""Fish lengths past its tail, from where the mouth is done with a fish. The head is twice as long."""
TIP = 0.6
"""Fish lengths ahead of its middle, which is just beyond its tip."""
MAX_COVERING = 3.5
"""Fish lengths a second. A mouth that seems faster has reared, or is mixed up with a sleeve."""
FORGET_AFTER = 8
"""Looks that show a spot empty."""
UNSEEN_HAND = 0.0002
CLEAR_STRENGTH = 0.55
LIKELY_PIECE = 0.5
"""While a spot shows a piece of this likeness, the fish has not left it."""
OWN_COLOUR = 1.0
"""Log odds by which a clear piece's colour beats a stranger's and every other fish's."""
OTHER_COLOUR = -3.0
"""With less, it is not this fish."""


@dataclass(frozen=True, slots=True)
class Sight:
    """A piece, as it showed on a spot."""

    piece: Piece = Piece(0, {}, strength=0, showing=0)  # noqa: RUF009
    margin: float = OTHER_COLOUR
    """Log odds by which the fish's colour beats the best other."""
    ahead: float = 0.0
    """Fish lengths by which it lay ahead of the spot."""

    @property
    def clear(self) -> bool:
        return self.piece.strength >= CLEAR_STRENGTH and self.margin >= OWN_COLOUR

    @property
    def likeness(self) -> float:
        """From 0 to 1."""
        return self.piece.strength / (1 + math.exp(-self.margin))


@dataclass(eq=False, slots=True)
class Spot:
    """Where a piece was seen, a whole space on which none has been seen, or the lip that pushes a fish."""

    piece: Piece
    kind: Literal["piece", "space", "lip"] = "piece"
    covered: float = -math.inf
    """Fish lengths by which the mouth has passed its tail: 1 when it is just wholly covered."""
    covered_before: float = -math.inf
    in_reach: bool = False
    """It lies ahead of the lip, or the lip has passed over it. A fish behind the shark is not in reach."""
    patch: Patch = Patch()  # noqa: RUF009
    patch_before: Patch = Patch()  # noqa: RUF009
    tip: Patch = Patch()  # noqa: RUF009
    """Where the last of a fish would show, while the mouth is near. Otherwise the same as `patch`."""
    last_sight: Sight = Sight()
    covered_when_seen: float = -math.inf
    sightings: int = 0
    mean_strength: float = 0.0
    clear_looks: int = 0
    double_looks: int = 0
    """Those in which it showed a piece while the fish itself was seen at its home."""
    run: int = 0
    """In how many looks running it has been seen or, if negative, missed."""
    empty_looks: int = 0
    intruder: float = 0.0
    """The strength of a piece of another colour that is on it."""
    creep: float = 0.0
    """About how many of the latest looks showed it pushed ahead, with no finger on it."""
    drift: float = 0.0
    """Fish lengths by which its latest sights at the lip lay ahead of it, as far as they were like it."""
    handled: float = 0.0
    """Since it was last plainly seen: for how many looks people have covered it."""
    covered_when_handled: float = -math.inf
    _looks: int = 1
    """That the latest counts for. A run goes on through lost looks, but does not begin in them."""

    @property
    def space(self) -> int:
        return int(self.piece.place)

    @property
    def seen(self) -> bool:
        return self.run > 0

    @property
    def likeness(self) -> float:
        return self.last_sight.likeness if self.seen else 0.0

    @property
    def hand_near(self) -> bool:
        return self.patch.person_nearby > 0

    @property
    def reached(self) -> bool:
        """A hand, arm or head is at it."""
        return self.patch.person > 0.1

    @property
    def grip(self) -> float:
        """From 0 to 1: how much is left for fingers to take hold of."""
        if not self.in_reach:
            return 1.0
        # A sleeve on the shark misplaces the lip, and a slant hides the fish, so both measures count.
        covered = (self.covered_when_seen + 1 - self.last_sight.piece.showing) / 2
        return min(max((0.8 - covered) / 0.3, 0.05), 1) * (self.covered_before < 1.2)

    @property
    def is_lingered_on(self) -> bool:
        """By a hand, and not a head, that came while there was something to take hold of."""
        return self.handled > 3 and self.patch.person_nearby < 0.9 and self.covered_when_handled < 0.55

    @property
    def bare(self) -> bool:
        return not self.seen and self.patch.bare >= 0.7

    @property
    def vanished(self) -> bool:
        """People were at it, and the board now shows where the fish would stick out of the mouth."""
        return self.handled > 0 and self.tip.bare > 0.7 and 0 < self.covered < 0.9

    @property
    def at_lip(self) -> bool:
        return -0.2 < self.covered < 1.2

    @property
    def sticks_out(self) -> bool:
        """Of the mouth: too much of a piece for a gum, and never seen beside the fish."""
        return self.in_reach and self.at_lip and self.last_sight.piece.showing > 0.4 and self.novelty == 1

    @property
    def stands_clear(self) -> bool:
        """Not deep in the mouth, plainly of the fish's colour for a while, and never seen beside the fish."""
        in_the_mouth = self.in_reach and self.covered > 0.6
        return self.last_sight.clear and self.clear_looks > 2 and self.novelty == 1 and not in_the_mouth

    @property
    def in_view(self) -> float:
        """The share of a fish here that would show."""
        uncovered = 1 - self.covered if self.in_reach else 1
        return max(min(1 - self.patch.person - self.patch.shark, uncovered), 0)

    @property
    def in_the_open(self) -> bool:
        return self.patch.shark + self.patch.person < 0.25 and not -0.2 < self.covered < 3 * DEEP

    @property
    def novelty(self) -> float:
        """Falls from 1 for a thing of the fish's colour, such as a die, that is there beside the fish."""
        return 1 / (1 + self.double_looks / 4)

    @property
    def handling(self) -> float:
        """From 0 to 1: how far people have been at it since the look before. Vision may miss a hand."""
        now, before = self.patch, self.patch_before
        near = max(now.person_nearby, before.person_nearby) / 2
        # A hand of the shark's own colour shows only by leaving again.
        return max(now.person, before.person, near, (before.shark - now.shark) * now.bare, UNSEEN_HAND)

    def shows(self, other: "Spot") -> bool:
        """The same piece."""
        return self.seen and self.last_sight.piece is other.last_sight.piece

    @property
    def settled(self) -> bool:
        """A piece stands here, and is not being carried past."""
        return self.run > 1 and (not self.hand_near or self.sightings > 3)

    def measure(self, track: Track, look: Look) -> None:
        piece, view, self._looks = self.piece, look.sighting.view, look.count
        covered = (track.ahead(look.shark.lip, piece.place) - piece.setback) / piece.length + 0.5
        self.covered_before = covered if self.covered == -math.inf else self.covered
        if -1 < covered < 2 * DEEP:
            covered = min(covered, max(self.covered_before, 0) + MAX_COVERING * look.seconds)
        self.covered, self.in_reach = covered, covered < (2 * DEEP if self.in_reach else 1)
        self.patch_before = self.patch
        self.patch = view.across(self.space) if self.kind == "space" else view.at(piece.place, piece.lane)
        mouth_is_near = -1 < covered < DEEP and self.kind != "space"
        self.tip = view.at(piece.place + TIP * piece.length, piece.lane) if mouth_is_near else self.patch

    def see(self, sight: Sight) -> None:
        self.last_sight, self.covered_when_seen = sight, self.covered
        looks = self._looks if self.seen else 1
        self.run, self.sightings = max(self.run, 0) + looks, self.sightings + looks
        self.mean_strength += (sight.piece.strength - self.mean_strength) * looks / self.sightings
        self.clear_looks += sight.clear * looks
        self.drift += (sight.ahead * self.at_lip - self.drift) * sight.likeness
        self.empty_looks, self.intruder = 0, 0.0
        self.handled *= sight.likeness < LIKELY_PIECE / 2

    def miss(self, intruder: float) -> None:
        self.run, self.intruder = self.run - self._looks if self.run < 0 else -1, intruder
        if not self.handled:
            self.covered_when_handled = self.covered
        self.handled += self.patch.person * self._looks
        empty = (self.bare or intruder > CLEAR_STRENGTH or self.sightings == 1) and not self.at_lip
        self.empty_looks += empty or DEEP < self.covered < 2 * DEEP


class Spots:
    def __init__(self, colour: str, track: Track) -> None:
        self._colour, self._track = colour, track
        self.all: list[Spot] = []

    def update(self, look: Look, home: Spot | None) -> None:
        pieces = look.sighting.pieces
        self.all = [spot for spot in self.all if spot.empty_looks < FORGET_AFTER]
        found, new = self._match([piece for piece in pieces if self._margin(piece) > OTHER_COLOUR])
        for piece in new:
            self.all.append(spot := Spot(piece))
            found[spot] = piece
        for spot in self.all:
            spot.measure(self._track, look)
            if spot in found:
                spot.see(self._sight(spot, found[spot]))
                self._follow(spot, found[spot])
            else:
                spot.miss(max((p.strength for p in pieces if self.distance(spot, p) < 1), default=0.0))
        if home in found and not home.hand_near and home.novelty == 1:
            for spot in found:
                lesser = home.last_sight.clear or spot.likeness < home.likeness
                spot.double_looks += lesser and spot is not home and not spot.hand_near

    def watch_lip(self, lip: Spot, home: Piece, look: Look) -> None:
        """Moves `lip` to where the mouth would push a fish in the lane of `home`.

        The sliver that shows has no true colour, so any piece counts that no other fish accounts for.
        """
        place = look.shark.lip - home.setback + home.length / 10
        lip.piece = replace(home, place=place % self._track.spaces)
        lip.measure(self._track, look)
        piece = min(look.sighting.pieces, key=lambda each: self.distance(lip, each), default=None)
        if piece is None or self.distance(lip, piece) >= 1:
            lip.miss(0.0)
        elif (margin := max(self._margin(piece), -self._rival(piece))) > OTHER_COLOUR:
            lip.see(replace(self._sight(lip, piece), margin=margin))
        else:
            lip.miss(piece.strength)

    def _margin(self, piece: Piece) -> float:
        return piece.colours.get(self._colour, -math.inf) - self._rival(piece)

    def _rival(self, piece: Piece) -> float:
        """The log odds of the likeliest other fish, or else those of a stranger."""
        return max([0.0, *(odds for colour, odds in piece.colours.items() if colour != self._colour)])

    def _sight(self, spot: Spot, piece: Piece) -> Sight:
        ahead = self._track.ahead(piece.place, spot.piece.place) / piece.length
        return Sight(piece, max(self._margin(piece), OTHER_COLOUR), ahead)

    def distance(self, spot: Spot, piece: Piece) -> float:
        """1 at the edge of the spot."""
        ahead = self._track.ahead(piece.place, spot.piece.place)
        reach = SAME_SPOT_AT_LIP if ahead > 0 and -0.2 < spot.covered < DEEP else SAME_SPOT
        return math.hypot(ahead / reach, (piece.lane - spot.piece.lane) / SAME_SPOT) / piece.length

    def _match(self, pieces: list[Piece]) -> tuple[dict[Spot, Piece], list[Piece]]:
        """The spots that were seen most choose first, so that a fish keeps its piece from a double."""
        found = {}
        for spot in sorted(self.all, key=lambda spot: (spot.empty_looks > 1, -spot.sightings)):
            near = [(distance, n) for n, p in enumerate(pieces) if (distance := self.distance(spot, p)) < 1]
            if near:
                found[spot] = pieces.pop(min(near)[1])
        return found, pieces

    def _follow(self, spot: Spot, piece: Piece) -> None:
        """In the open a spot settles on its piece. At the lip it stays, unless the piece is pushed on.

        A new one settles there too, since its first sight may have been of a fish that fingers still moved.
        """
        ahead = spot.last_sight.ahead
        slack = SLACK if piece.strength >= CLEAR_STRENGTH else FAINT_SLACK
        possible = spot.last_sight.margin > 0 and spot.likeness > LIKELY_PIECE / 2
        pushed = possible and ahead > slack and -0.2 < spot.covered < 1 + ahead
        spot.creep = 0.9 * spot.creep + (pushed and not spot.patch.person)
        unhidden = not spot.at_lip and (spot.patch.shark + spot.patch.person == 0 or spot.clear_looks < 3)
        just_put_down = spot.clear_looks < 4 and spot.last_sight.clear and piece.showing > 0.95
        if pushed:
            spot.covered, spot.piece = spot.covered - ahead, piece
        elif unhidden or just_put_down:
            place, lane = piece.place - ahead / 2 * piece.length, (spot.piece.lane + piece.lane) / 2
            spot.piece = replace(piece, place=place % self._track.spaces, lane=lane)
