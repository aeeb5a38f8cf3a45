"""Turns sightings into calls.

Each fish has a model of its whereabouts, and is swallowed when that is sure enough of the mouth. Anything
less leaves the question open, because the fish has the benefit of the doubt (R16).
"""

import math
from dataclasses import dataclass, field, replace

from sharkboard.game.calls import (
    Bite,
    Call,
    Escaped,
    SharkSetOff,
    Stepped,
    Stranger,
    Swallowed,
    Thrown,
    Unclear,
)
from sharkboard.game.events import Notice
from sharkboard.game.whereabouts import NEXT_SPACE, State, Whereabouts
from sharkvision.sighting import GAP_SECONDS, STANDING, Fish, Shark, Sighting, Track

SWIMMING = 0.12  # spaces a second; a lap a minute is about 0.4
SURE = 0.95  # a false call is taken to cost twenty times as much as a late one
CLEAR_OF_THE_MOUTH = 0.8  # a fish that shows and is covered less has escaped
CREEP = 0.4  # spaces: a push moves a fish less than this between two frames, and a hand more
PUSH = 0.15  # spaces: a fish at the mouth that has crept this far is being pushed
STRANGER_SECONDS = 3.0  # longer than dice lie on the board
DOUBT_AFTER_SECONDS = 2.0  # and three times as long while people are in the way

_WHY_UNCLEAR = {
    State.ON_PLACE: "The mouth seems to be over it, but the picture does not settle it.",
    State.IN_HAND: "A hand may have taken it before the mouth got there.",
    State.PUSHED: "The shark may be pushing it along.",
    State.PUT_DOWN: "It may stand further on, where people hide the track.",
    State.OFF_BOARD: "Its place was empty before the mouth got there.",
}


@dataclass(slots=True)
class _Case:
    """What is known about one fish."""

    space: int
    last: Fish
    last_visible: Fish
    rested_at: float
    """Where it stood before the mouth pushed it."""
    whereabouts: Whereabouts = field(default_factory=Whereabouts)
    steps: int = 0
    unpushed_for: float = math.inf
    beyond_for: float = 0.0
    """Seconds since the mouth passed the next space."""
    waited: float = 0.0
    handled: bool = False
    """A hand has been at it since it was last seen."""
    hand_near: bool = False
    """A hand was at it or close by when it was last seen, or has been since."""
    reached_at: float = -math.inf
    """When a hand was last at it while it was out of sight."""
    overrun: bool = False
    """The mouth has come over its place since it was last seen."""
    covered_at: float | None = None
    doubted: bool = False
    swallowed: bool = False

    def withdraw(self) -> None:
        self.covered_at, self.doubted, self.swallowed = None, False, False


class Referee:
    """Watches one game."""

    def __init__(self, track: Track) -> None:
        self._track = track
        self._cases: dict[str, _Case] = {}
        self._swimming = False
        self._throw: int | None = None
        self._last_t: float | None = None
        self._stranger_for = 0.0

    def watch(self, sighting: Sighting) -> list[Call]:
        if sighting.shark is None:
            return []
        seconds = 0.0 if self._last_t is None else max(sighting.t - self._last_t, 0)
        calls = [*self._watch_shark(sighting, sighting.shark.speed), *self._watch_dice(sighting)]
        calls += self._watch_strangers(sighting, seconds)
        for seen in sighting.fish:
            if seen.colour not in self._cases:
                self._cases[seen.colour] = _Case(self._track.starts[seen.colour], seen, seen, seen.position)
            case = self._cases[seen.colour]
            fish = self._as_it_counts(case, seen, sighting.shark)
            calls += self._follow(case, fish, sighting.t)
            self._weigh(case, fish, sighting.shark, seconds, sighting.sharpness)
            calls += self._judge(case, fish, sighting.t, seconds)
            case.last = fish
            if fish.reached and not fish.visible:
                case.reached_at = sighting.t
        self._last_t = sighting.t
        return calls

    def reopen(self, fish: str) -> None:
        """Judges a spared fish afresh: if its place is still covered, that is a new bite."""
        if case := self._cases.get(fish):
            if case.last.missing or ((case.handled or case.hand_near) and not case.last.visible):
                case.whereabouts.spare()
            else:
                case.whereabouts = Whereabouts()
            case.withdraw()
            case.overrun = False

    def _watch_shark(self, sighting: Sighting, speed: float) -> list[Call]:
        was_swimming = self._swimming
        self._swimming = speed > (STANDING if was_swimming else SWIMMING)
        if was_swimming or not self._swimming:
            return []
        playing = (fish.colour for fish in sighting.fish if not fish.missing and fish.covered < 1)
        return [SharkSetOff(sighting.t, tuple(playing))]

    def _watch_dice(self, sighting: Sighting) -> list[Call]:
        if sighting.dice is None or sighting.dice.throw == self._throw:
            return []
        self._throw = sighting.dice.throw
        # Dice that lie there from the first frame were thrown before this game.
        return [] if self._last_t is None else [Thrown(sighting.t, sighting.dice.faces)]

    def _watch_strangers(self, sighting: Sighting, seconds: float) -> list[Call]:
        """One remark a game."""
        if self._stranger_for >= STRANGER_SECONDS:
            return []
        self._stranger_for = self._stranger_for + seconds if sighting.strangers else 0
        return (
            [Stranger(sighting.t, int(sighting.strangers[0]))]
            if self._stranger_for >= STRANGER_SECONDS
            else []
        )

    def _as_it_counts(self, case: _Case, fish: Fish, shark: Shark) -> Fish:
        """Behind the tail its place says nothing new, since an eaten fish leaves it empty too (R13)."""
        bare = case.overrun and not fish.covered and not fish.visible
        if bare and self._track.ahead(shark.mouth, fish.position) > NEXT_SPACE:
            return replace(fish, covered=case.last.covered, missing=case.last.missing)
        return fish

    def _follow(self, case: _Case, fish: Fish, t: float) -> list[Call]:
        space = int(fish.position)
        if space == case.space or not fish.visible:
            return []
        case.steps += round(self._track.ahead(space, case.space))
        case.space = space
        crept = abs(self._track.ahead(fish.position, case.last.position)) < CREEP
        for other in self._cases.values():
            beside = abs(self._track.ahead(other.last.position, case.last.position)) < NEXT_SPACE
            if beside and abs(other.reached_at - case.reached_at) < 2 * GAP_SECONDS:
                other.whereabouts.hand_was_busy()
        return [Stepped(t, fish.colour, case.steps, shoved=(crept or fish.covered > 0) and not case.handled)]

    def _weigh(self, case: _Case, fish: Fish, shark: Shark, seconds: float, sharpness: float) -> None:
        """A frame counts as evidence as far as it is sharp."""
        whereabouts, elapsed = case.whereabouts, seconds
        # The mouth is also ahead of a fish that swims behind the tail, but has not passed it.
        case.overrun = fish.covered > 0 or (case.overrun and not fish.visible)
        passed = self._track.ahead(shark.mouth, fish.position) if case.overrun else 0.0
        if seconds > GAP_SECONDS:  # a hand can have come and gone
            whereabouts.handle(replace(case.last, visible=False, reached=True, escape_hidden=True), seconds)
            case.handled, seconds = True, 0
        case.unpushed_for += seconds
        case.hand_near = fish.reached or fish.approached or (case.hand_near and not fish.visible)
        if fish.visible:
            whereabouts.seen(fish, pushed=self._is_pushed(case, fish))
            case.handled, case.last_visible = False, fish
            if fish.covered and (fish.reached or fish.approached):
                whereabouts.handle(fish, seconds)
        else:
            whereabouts.handle(fish, seconds)
            case.handled |= fish.reached
        whereabouts.cover(fish, elapsed)
        if shark.seen:
            whereabouts.bite(passed, seconds * sharpness)
        if not fish.visible:
            whereabouts.look(fish, seconds * sharpness)
        if passed <= NEXT_SPACE:
            case.beyond_for = 0
        else:
            case.beyond_for += seconds

    def _is_pushed(self, case: _Case, fish: Fish) -> bool:
        if not fish.covered or case.handled:
            case.rested_at = fish.position
        elif self._track.ahead(fish.position, case.rested_at) > PUSH:
            case.rested_at, case.unpushed_for = fish.position, 0
        return case.unpushed_for < GAP_SECONDS

    def _judge(self, case: _Case, fish: Fish, t: float, seconds: float) -> list[Call]:
        whereabouts = case.whereabouts
        calls: list[Call] = []
        if case.covered_at is None:
            if fish.covered < 1 and whereabouts.eaten < SURE:
                return []
            case.covered_at = t - seconds * _share_since_covered(case.last.covered, fish.covered)
            case.waited, seconds = t - case.covered_at, 0
            calls.append(Bite(t, fish.colour, case.covered_at))
        if fish.visible and fish.covered < CLEAR_OF_THE_MOUTH:
            case.withdraw()
            return [Escaped(t, fish.colour)]
        if case.swallowed:
            return []
        in_the_way = fish.reached or fish.escape_hidden or whereabouts.may_be_held
        case.waited = 0 if not case.unpushed_for else case.waited + (seconds / 3 if in_the_way else seconds)
        # Until people are out of the way, a fish that seems to be eaten further on may be in their hand.
        if (whereabouts.belief[State.EATEN] if in_the_way else whereabouts.eaten) >= SURE:
            case.swallowed = True
            if whereabouts.likeliest is State.EATEN_FURTHER_ON:
                case.covered_at = t - case.beyond_for
            calls.append(
                Swallowed(t, fish.colour, case.covered_at, round(whereabouts.eaten, 2), _why_eaten(case))
            )
        elif not case.doubted and case.waited >= DOUBT_AFTER_SECONDS:
            case.doubted = True
            calls.append(Unclear(t, fish.colour, case.covered_at, _why_unclear(whereabouts)))
        return calls


def remark_on(stranger: Stranger) -> Notice:
    text = (
        f"A piece on space {stranger.space} is none of the fish that were learned, so it is not refereed."
        " To play with it, do the set-up again."
    )
    return Notice(stranger.t, "unknown_piece", text, {"space": stranger.space})


def _share_since_covered(before: float, now: float) -> float:
    """The share of the time between two frames for which the fish has been wholly covered."""
    return (now - 1) / (now - before) if before < 1 <= now else 0.0


def _why_unclear(whereabouts: Whereabouts) -> str:
    """The likeliest way in which it is not eaten."""
    return _WHY_UNCLEAR[max(_WHY_UNCLEAR, key=whereabouts.belief.__getitem__)]


def _why_eaten(case: _Case) -> str:
    if case.whereabouts.likeliest is State.EATEN_FURTHER_ON:
        return "It was moved while people hid it, the mouth passed there, and it has not turned up since."
    seen = f"Last seen {min(case.last_visible.covered, 1):.0%} covered"
    if case.handled or case.last_visible.reached:
        return f"{seen}; a hand came near, but the track ahead has been in view without it."
    return f"{seen}; then the mouth passed over it with no hand at it."
