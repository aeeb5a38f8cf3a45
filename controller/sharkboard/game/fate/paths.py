"""Everything that can happen to a fish in one look, as links between its states.

A fish stands on a spot, or is pushed at the lip, held in a hand, away from the track, or swallowed. This
module says which links exist and which score weighs each. Whatever the fitted scores are, it follows that:

- only the lip's passing over its whole place leads to "swallowed", so a miss of the detector is no bite;
- a miss never counts for a spot, and counts for nothing where the spot is hidden;
- while the shark swims, a fish in plain view can only be a piece that is clearly likelier;
- while it swims, a fish moves to another's place only if the colour there is plainly its own;
- a clear piece further on wins back a fish that was lost.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain
from typing import NamedTuple

from sharkboard.game.fate.looks import Look
from sharkboard.game.fate.scores import Circumstances, Score, features
from sharkboard.game.fate.spots import DEEP, LIKELY_PIECE, OWN_COLOUR, Spot, Spots
from sharkvision.sighting import GAP_SECONDS, Piece, Track

MAX_MOVE = 4
"""Spaces, from two throws of a double."""
MAX_ESCAPE = 10
"""Spaces, for a fish that a child flicks away in a hurry."""
MAX_EVIDENCE = 6.0
"""Log odds from one look."""
MAX_LIFTING, MAX_RETURNING = 3.0, 0.05
"""The most that the odds can be, for each look under a hand."""
MAX_PUSHING, MAX_RELEASING = 2.0, 3.0
"""The same for a push to begin and to end, for each fish length that the mouth comes on."""
CLEARLY_LIKELIER = 0.2
"""A piece that beats the one at home by this likeness shows that the first was a mistake."""

# The recorded games have too few of these, so they are set and not fitted. `Score.EVEN` halves a move's.
CERTAIN = 1e9
GAP_MOVES = 1.0
"""For each further second of a gap: the odds that the fish was lifted, and again that it was kept."""
UNSEEN_VISIT, SNATCHED = 0.1, 0.4
"""For a late look: how far it counts as one under a hand, and the odds that a seen hand takes the fish."""
TAKEN = 0.05
"""For each look: the least odds that a hand which lingers on a fish has taken it for good."""
VANISHED = 0.1
"""For each look that shows a fish gone from the lip: the least odds that the hand keeps it."""
CARRIED_OFF = 1.0
"""For each look with no hand in view and its spot forgotten: the odds that a held fish is away."""
STILL_THERE = 0.5
"""Scales the evidence that a fish gets in any case, while it stays in sight at the lip."""
ESCAPED = 2.0
"""For each look: the least odds that a lost fish is a clear piece of its colour."""
PUT_BACK = 5.0
"""While the shark stands: the odds that a fish which was gone is a piece of its colour in plain view."""


class Off(StrEnum):
    HELD = "held"
    AWAY = "away"
    SWALLOWED = "swallowed"


State = Spot | Off


class Link(NamedTuple):
    source: State
    target: State
    row: int
    """Of the spot whose measurements weigh it."""
    score: Score
    scale: float


@dataclass(slots=True)
class Links:
    rows: list[list[float]] = field(default_factory=list)
    moves: list[Link] = field(default_factory=list)
    """Their odds against staying are `scale * logistic(score)`, so no score can outdo the scale."""
    evidence: list[Link] = field(default_factory=list)
    """The log odds that the look adds to a state are `scale * logistic(score)`."""
    finds: list[Link] = field(default_factory=list)
    """The odds that the fish is a piece that shows on another spot are `scale * exp(score)`."""
    bites: list[Link] = field(default_factory=list)
    """The spots under the mouth."""


class Paths:
    def __init__(self, colour: str, track: Track) -> None:
        self._track, self._start = track, Spot(Piece(track.starts[colour] + 0.5, {}), "space")
        self.spots = Spots(colour, track)
        self.lip = Spot(Piece(0, {}), "lip")
        self.home: Spot | None = None
        """Where the fish last stood for sure."""
        self.now = Circumstances()
        self.others: list[Piece] = []
        """Where the other fish last stood for sure."""
        self._spaces: dict[int, Spot] = {}

    def links(self, look: Look, states: Collection[State], *, paused: bool, other_moved: bool) -> Links:
        """`states` are those that the fish may be in. `other_moved`: another fish has just changed space."""
        self.spots.update(look, self.home)
        for each in self.spots.all:
            if paused and each.reached:  # Whatever lay there, a hand may be putting the fish back on it.
                each.double_looks = 0
        self._look, self._links, self._rows = look, Links(), dict[Spot, int]()
        landing = self._measure(states)
        for state in states:
            if isinstance(state, Off):
                self._add_returns(state, landing)
            else:
                self._add_departures(state)
        after = dict.fromkeys([*states, *(link.target for link in self._links.moves)])
        pieces = [spot for spot in self.spots.all if spot.seen and (spot.in_reach or spot.covered > 2 * DEEP)]
        pieces = [
            spot for spot in pieces if paused or not (self._is_occupied(spot) or self._is_overtaken(spot))
        ]
        for piece in pieces:
            for state in after:
                if piece is not state and _can_turn_up(state, piece):
                    self._add_find(state, piece, paused=paused)
        if len(after) > 1 or self._links.finds:
            for state in after:
                self._add_evidence(state, other_moved=other_moved)
        for spot in dict.fromkeys([*after, *pieces]):
            if isinstance(spot, Spot) and spot is not self.lip and spot.in_reach and spot.covered > 0:
                self._links.bites.append(Link(spot, spot, self._row(spot), Score.EATEN, 1.0))
        return self._links

    def _measure(self, states: Collection[State]) -> list[Spot]:
        """Looks at the places that no piece marks. Returns the spaces on which the fish may be put down."""
        track, look, home, now = self._track, self._look, self.home, self.now
        now.hand_ahead_before, now.hand_ahead = now.hand_ahead, 0.0
        if home is None:
            return []
        if home not in self.spots.all:
            home.measure(track, look)
            home.miss(0.0)
        if home.at_lip or self.lip in states:
            self.spots.watch_lip(self.lip, home.piece, look)
        occupied = [state.space for state in states if isinstance(state, Spot) and state.kind == "space"]
        overrun = 0.2 < track.ahead(look.shark.mouth, home.space) < look.shark.length
        first = int(look.shark.mouth + 0.8) if overrun else home.space
        in_hand = Off.HELD in states or (look.sighting.hands and home.likeness < LIKELY_PIECE)
        landing = [(first + steps) % track.spaces for steps in range(MAX_MOVE + 1) if in_hand]
        self._spaces = {
            space: self._spaces.get(space) or Spot(Piece(space + 0.5, {}, length=home.piece.length), "space")
            for space in (*occupied, *landing)
        }
        for spot in self._spaces.values():
            spot.measure(track, look)
            spot.miss(0.0)
        now.hand_ahead = max((self._spaces[space].patch.person for space in landing), default=0.0)
        return [self._spaces[space] for space in landing]

    def _move(self, source: State, target: State, spot: Spot, score: Score, scale: float) -> None:
        if scale > 0:
            self._links.moves.append(Link(source, target, self._row(spot), score, scale))

    def _add_returns(self, state: Off, landing: list[Spot]) -> None:
        looks = self._look.count
        if state is Off.HELD and self.home:
            for space in landing:
                visited = space.hand_near or space.handled > 0
                self._move(state, space, space, Score.PUT_DOWN, looks * visited)
            self._move(state, Off.AWAY, self.home, Score.KEPT, looks)
            self._move(state, Off.AWAY, self.home, Score.EVEN, VANISHED * looks * self.home.vanished)
            if self.home not in self.spots.all and not self._look.sighting.hands:
                self._move(state, Off.AWAY, self.home, Score.EVEN, CARRIED_OFF * looks)
        elif state is Off.AWAY:
            for space in landing:
                self._move(state, space, space, Score.BROUGHT_BACK, MAX_RETURNING * looks * space.reached)

    def _add_departures(self, spot: Spot) -> None:
        def leave(target: State, score: Score, scale: float) -> None:
            self._move(spot, target, spot, score, scale)

        look = self._look
        seconds, lateness, advance = look.seconds, look.lateness, max(look.advance, 0) / spot.piece.length
        if seconds > GAP_SECONDS:
            for target in (Off.HELD, Off.AWAY):
                leave(target, Score.EVEN, GAP_MOVES * (seconds - GAP_SECONDS) * spot.grip)
        forgotten = spot.kind == "piece" and spot not in self.spots.all
        if spot.in_reach and spot.covered > (1 if forgotten else DEEP):
            leave(Off.SWALLOWED, Score.EVEN, 1 if seconds > GAP_SECONDS else CERTAIN)
        elif forgotten:
            leave(Off.AWAY, Score.EVEN, CERTAIN)
        elif spot.likeness < LIKELY_PIECE:
            handling = max(spot.handling, UNSEEN_VISIT * lateness)
            leave(Off.HELD, Score.LIFTED, MAX_LIFTING * look.count * spot.grip * handling)
            if spot.run == -1:
                leave(Off.AWAY, Score.EVEN, SNATCHED * lateness * spot.grip * spot.patch.person)
            if spot is self.home and spot.is_lingered_on:
                leave(Off.AWAY, Score.EVEN, TAKEN * look.count * spot.patch.person)
            if spot is self.lip and self.home and self.home.covered > 1:
                leave(Off.SWALLOWED, Score.SWALLOWED, MAX_RELEASING * advance)
            elif spot is self.home and spot.at_lip and spot.covered_before < 0.8:
                leave(self.lip, Score.PUSHED, MAX_PUSHING * advance)

    def _add_evidence(self, state: State, *, other_moved: bool) -> None:
        def weigh(spot: Spot, score: Score, scale: float) -> None:
            if scale:
                self._links.evidence.append(Link(state, state, self._row(spot), score, scale * MAX_EVIDENCE))

        if isinstance(state, Spot):
            if state.seen:
                likeness = 0 if self._is_occupied(state) else state.likeness * state.novelty
                weigh(state, Score.SEEN, likeness)
                if state is self.home and state.at_lip and state.run > 1 and not state.reached:
                    weigh(state, Score.EVEN, STILL_THERE * likeness)
            else:
                weigh(state, Score.MISSED, -state.in_view * self._look.sighting.sharpness * self.now.recall)
        elif self.home and state is not Off.SWALLOWED and self._look.seconds <= GAP_SECONDS:
            # A hand seldom goes away with the fish in it, or comes for two fish at once.
            if state is Off.HELD and not self.now.hand_ahead and not self.home.hand_near:
                weigh(self.home, Score.HAND_GONE, -1)
            if other_moved and self.home.handled:
                weigh(self.home, Score.HAND_EXPLAINED, -1)

    def _is_occupied(self, piece: Spot) -> bool:
        """Another fish stands there, and the colour does not say otherwise."""
        if piece in (self.home, self.lip) or piece.last_sight.margin >= OWN_COLOUR:
            return False
        return any(self.spots.distance(piece, other) < 1 for other in self.others)

    def _may_be_fin(self, piece: Spot) -> bool:
        return not piece.in_reach and self._track.is_beside(piece.piece.place, self._look.shark)

    def _is_overtaken(self, piece: Spot) -> bool:
        """No move leads back past the mouth. What shows there is a fin, or an eaten fish that came out."""
        track, place = self._track, piece.piece.place
        if self.home is None or not self._may_be_fin(piece):
            return False
        return MAX_MOVE + 1 - track.spaces <= track.ahead(place, self.home.piece.place) <= -1

    def _can_escape(self, state: State, piece: Spot, *, paused: bool) -> bool:
        """Beside the shark it may be a fin, and far off a die, unless the fish is known to be away."""
        if state is Off.AWAY or self.home is None:
            return paused or not self._may_be_fin(piece)
        ahead = self._track.ahead(piece.piece.place, self.home.piece.place)
        return 0 < ahead < MAX_ESCAPE and not self._may_be_fin(piece)

    def _shows_put_back(self, state: State, piece: Spot) -> bool:
        """The fish was off the track or under the mouth, and a piece of its colour stands in plain view."""
        gone = isinstance(state, Off) or (state.in_reach and state.covered > 1 and not state.seen)
        plain = piece.last_sight.clear or (piece.space == self._start.space and piece.last_sight.margin > -1)
        return gone and plain and piece.settled and piece.in_the_open and piece.novelty > 0.5

    def _add_find(self, state: State, piece: Spot, *, paused: bool) -> None:
        likeness_there = state.likeness if isinstance(state, Spot) else 0.0
        still_there = likeness_there > LIKELY_PIECE
        if piece.stands_clear and not still_there and self._can_escape(state, piece, paused=paused):
            self._links.finds.append(Link(state, piece, self._row(piece), Score.EVEN, ESCAPED))
        if paused and self._shows_put_back(state, piece):
            self._links.finds.append(Link(state, piece, self._row(piece), Score.EVEN, PUT_BACK))
        if isinstance(state, Off):
            score = _FOUND_FROM[state]
        elif state is self.lip:
            score = Score.FROM_LIP
        else:
            near = abs(self._track.ahead(piece.piece.place, state.piece.place)) < 0.6
            score = Score.FROM_ITS_SPACE if near and not state.seen else Score.FROM_ELSEWHERE
        scale = max(piece.likeness, 0.05) * piece.novelty**2
        if still_there and not paused:
            scale *= piece.likeness - likeness_there - CLEARLY_LIKELIER
        if scale > 0:
            self._links.finds.append(Link(state, piece, self._row(piece), score, scale))

    def _row(self, spot: Spot) -> int:
        if spot not in self._rows:
            self._rows[spot] = len(self._rows)
            groups = features(spot, self.home or self._start, self.now, self._look, self._track)
            self._links.rows.append([*chain(*groups)])
        return self._rows[spot]


def _can_turn_up(state: State, piece: Spot) -> bool:
    """Gums and teeth pass for pieces, so one in the jaws can only be a fish that was at the mouth."""
    if piece.in_reach and piece.covered > 0.3:
        return state is Off.SWALLOWED or (isinstance(state, Spot) and state.in_reach and state.covered > -0.5)
    return True


_FOUND_FROM = {Off.HELD: Score.FROM_HAND, Off.AWAY: Score.FROM_AWAY, Off.SWALLOWED: Score.FROM_MOUTH}
