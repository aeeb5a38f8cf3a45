"""Turns the filters' probabilities into calls, by what each mistake costs.

To call a living fish eaten is far worse than to be late or to ask, so the fish has the
benefit of the doubt (R16). Silence is a mistake too: a bite that stays open is put to the players.
`fate` gives each fish's probability of being eaten. A `Bite` opens when that is no longer small, or when the
mouth has passed a fish that is out of sight. It is called once the risk is low and the mouth has been seen
past the fish's tip, and dropped once the fish shows again. The referee only proposes: `round` gives verdicts.

Invariants: every `Bite` ends in `Eaten`, `Spared` or `Unclear`, for as long as frames come. A call uses no
later frame than the one that it is stamped with.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from sharkboard.game.calls import Bite, Call, Unclear
from sharkboard.game.events import Eaten, Moved, Notice, Roll, Spared
from sharkboard.game.fate.filter import FishFilter
from sharkboard.game.fate.looks import MAX_LEAP, Look
from sharkboard.game.fate.spots import CLEAR_STRENGTH, DEEP, LIKELY_PIECE, Spot
from sharkboard.game.scene import Scene
from sharkboard.game.swimming import MAX_SHARK_SPEED
from sharkvision.sighting import BLANK, GAP_SECONDS, STRIDE_SECONDS, Dice, Sighting

RISK_AT_ONCE, MAX_RISK, PLAIN_VIEW_SECONDS = 0.025, 0.08, 0.65
"""Of calling a fish eaten that is not. A living fish soon shows once people are out of the way, so the risk
that is taken grows from the first to the second over that long a plain view."""
SUSPECTED = 0.15
"""From this probability, no verdict is given before the fish's fate is known."""
CLEARED = 0.03
ASK_AFTER_SECONDS = 2.0
"""And three times as long while people are in the way, or the fish has most likely been taken away."""
REACQUIRE_SECONDS = 0.6
"""After a gap in the frames, the fish that are in view have been found by then."""
MIN_SHARPNESS = 0.1
STEADY_LOOKS, STANDING_SPEED, WELL_COVERED, CLOSE_CALL_LOOKS = 14, 0.15, 1.25, 8
"""The mouth's place jitters. If the shark swims, one look well past the fish's tip is enough. So are two
just past it, if it has come on for longer than a step lasts. Otherwise it takes many."""
BLURRED, CHOMP_LOOKS = 0.5, 12
"""It takes many in a blurred picture too, and after a push, when the fish may show only at a chomp
within so many looks."""
LIP_SECONDS = 0.9
"""If people hid what may have been a push, the lip must be seen empty for as long as a slow chomp takes."""
LIFT_SECONDS = 0.3  # fingers hide a fish about this long before they lift it
STRANGER_SECONDS = 3.0  # longer than dice lie on the board


@dataclass(slots=True)
class _Bite:
    covered_at: float
    waited: float = 0.0
    ask_by: float = math.inf
    call: Eaten | Unclear | None = None


class _FishJudge:
    """Makes the calls about one fish. What it remembers gives their times and reasons."""

    def __init__(self, colour: str, start: int, scene: Scene) -> None:
        self._colour, self._track = colour, scene.track
        self._fish: FishFilter = scene.shoal.filters[colour]
        self._space, self._steps = start, 0
        self._bite: _Bite | None = None
        self._covered_at: float | None = None
        self._covered_looks = 0
        """In how many looks running the mouth has been seen past the fish's tip."""
        self._plain_view = 0.0
        """Seconds since then in which nobody hid where it could be."""
        self._covered_when_seen = self._covered_when_lifted = 0.0
        self._seen_at = self._empty_at = self._gap_ended = self._push_hidden_at = -math.inf
        self._hand_came = self._hand_stays = self._passed_in_gap = False
        self._maybe_pushed = False
        """Since it was last in sight."""
        self._maybe_held = False
        """People have hidden the way ever since the mouth came to a space where it may stand unseen."""

    def judge(self, look: Look) -> list[Call]:
        if (home := self._fish.home) is None:
            return []
        calls = self._follow(home, look.sighting.t)
        self._note(home, look)
        return [*calls, *self._weigh(home, look)]

    def reopen(self) -> None:
        call = self._bite and self._bite.call
        if call and call.t >= self._seen_at:  # A sight of the fish since the call is newer than the ruling.
            self._fish.spare()
        self._bite = None

    def _follow(self, home: Spot, t: float) -> list[Call]:
        if home.space == self._space:
            return []
        self._steps += round(self._track.ahead(home.space, self._space))
        self._space = home.space
        touched = 0 < self._covered_when_seen < DEEP
        shoved = (touched or home.at_lip) and not self._hand_came
        escaped = 0 < self._covered_when_lifted < DEEP and not shoved
        reason = "A narrow escape: the mouth was right at it." if escaped else None
        return [Moved(t, self._colour, self._steps, shoved, reason)]

    def _note(self, home: Spot, look: Look) -> None:
        t = look.sighting.t
        if self._fish.in_sight:
            self._covered_when_seen, self._hand_came, self._seen_at = home.covered, False, t
        if t - self._seen_at < LIFT_SECONDS:
            self._covered_when_lifted = home.covered
        if look.seconds > 2 * GAP_SECONDS or look.advance > MAX_LEAP:  # As after a frozen picture.
            self._gap_ended = t
            past = self._track.ahead(look.shark.mouth, home.piece.place)
            self._passed_in_gap = past > 0 or look.seconds * MAX_SHARK_SPEED > past % self._track.spaces
        if home.bare and home.covered < 0 and not self._hand_came:
            self._empty_at = t
        self._passed_in_gap &= self._seen_at < self._gap_ended
        self._hand_came |= home.hand_near and home.covered < 1
        self._hand_stays = home.reached and (home.covered < 2 or self._hand_stays)
        self._maybe_pushed |= self._fish.shares.get(self._fish.paths.lip, 0) > SUSPECTED or home.creep > 0
        self._maybe_pushed &= home.covered < DEEP and not self._fish.in_sight
        if self._maybe_pushed and home.tip.person > 0.5:
            self._push_hidden_at = t
        spot = self._fish.bitten_at
        put_down_unseen = spot is not None and spot.kind == "space"
        self._maybe_held = self._fish.way_hidden and (self._maybe_held or put_down_unseen)
        if spot is None or spot.covered < 1:
            self._covered_at, self._covered_looks, self._plain_view = None, 0, 0.0
            return
        if spot.covered_before < 1:
            self._covered_at = t - look.seconds * (spot.covered - 1) / (spot.covered - spot.covered_before)
        if look.shark.seen and look.sighting.sharpness > MIN_SHARPNESS:
            self._covered_looks += look.count if self._covered_looks else 1
            if not self._fish.way_hidden:
                self._plain_view += min(look.seconds, GAP_SECONDS) * look.sighting.sharpness

    def _weigh(self, home: Spot, look: Look) -> list[Call]:
        fish, t, calls = self._fish, look.sighting.t, list[Call]()
        tip_shows = self._tip_shows(home)
        if self._bite is None:
            past = self._track.ahead(look.shark.mouth, home.piece.place)
            overrun = home.piece.length / 2 < past < look.shark.length
            lost = (overrun or self._passed_in_gap) and not fish.in_sight and self._covered_when_seen < 1
            if tip_shows or (fish.eaten < SUSPECTED and not lost):
                return []
            self._bite = _Bite(self._covered_at or t)
            calls.append(Bite(t, self._colour, self._bite.covered_at))
        bite = self._bite
        if tip_shows or (fish.in_sight and fish.eaten < CLEARED):
            self._bite = None
            return [Spared(t, self._colour, "referee")]
        if isinstance(bite.call, Eaten):
            return calls
        bite.covered_at = self._covered_at or bite.covered_at
        slowly = look.sighting.hands or fish.eaten < SUSPECTED
        bite.waited += min(look.seconds, GAP_SECONDS) / (3 if slowly else 1)
        if t - self._gap_ended < REACQUIRE_SECONDS + look.seconds:  # Waiting sheds no light on a gap.
            bite.ask_by = min(bite.ask_by, self._gap_ended + REACQUIRE_SECONDS)
        if self._is_sure(look, bite):
            confidence = round(fish.eaten, 3)
            bite.call = Eaten(t, self._colour, bite.covered_at, "referee", confidence, t, self._why_eaten())
        elif bite.call is None and (bite.waited >= ASK_AFTER_SECONDS or t >= bite.ask_by):
            bite.call = Unclear(t, self._colour, bite.covered_at, self._why_unclear(home))
        else:
            return calls
        return [*calls, bite.call]

    def _tip_shows(self, home: Spot) -> bool:
        """A fish that the mouth only partly covers is still in (R12)."""
        return home.covered < 1 and home.likeness > LIKELY_PIECE and self._fish.at_home

    def _is_sure(self, look: Look, bite: _Bite) -> bool:
        spot = self._fish.bitten_at
        if spot is None or self._hand_stays or self._maybe_held or self._fish.turning_up:
            return False
        if look.sighting.t - self._push_hidden_at < LIP_SECONDS:
            return False
        well_past, steady = spot.covered > WELL_COVERED, look.advances >= STEADY_LOOKS
        if spot.likeness > LIKELY_PIECE and spot.patch.shark < 0.25 and not (well_past and steady):
            return False  # It shows in the open. The slant may do that, but so may a misplaced mouth.
        swims_over = look.shark.speed > STANDING_SPEED and (well_past or steady)
        may_reappear = (spot.creep > 0 and -spot.run < CHOMP_LOOKS) or look.sighting.sharpness < BLURRED
        looks_needed = 1 if well_past else 2
        if may_reappear or not swims_over:
            looks_needed = CLOSE_CALL_LOOKS
        # Waiting shows whether a hand has the fish, but not whether a resting mouth is past its tip.
        # Once the players have been asked about a hand, the risk that is taken no longer grows.
        asked = bite.call and self._hand_came and self._seen_at < bite.call.t
        waited = min(self._plain_view / PLAIN_VIEW_SECONDS, 1) if well_past and not asked else 0.0
        risk = RISK_AT_ONCE + (MAX_RISK - RISK_AT_ONCE) * waited
        return self._covered_looks >= looks_needed and self._fish.eaten >= 1 - risk

    def _why_eaten(self) -> str:
        if self._covered_when_seen > 0:
            seen = "It was seen at the shark's lip, and then the mouth passed over that place."
        else:
            seen = "It was last seen ahead of the shark, and then the mouth passed over that place."
        return f"{seen} A hand came near, but the fish has not turned up since." if self._hand_came else seen

    def _why_unclear(self, home: Spot) -> str:
        if self._gap_ended > self._seen_at:
            return "The camera missed a while, in which the mouth may have passed over it."
        if self._fish.in_sight or 0 < home.covered < 1.4:
            return "It is at the edge of the mouth, and the picture does not show whether its tip is covered."
        if self._empty_at > self._seen_at:
            return "Its place was empty before the mouth got there, and it has not been seen since."
        if self._hand_came:
            return "A hand came near before the mouth had covered it, and the fish has not been seen since."
        return "The camera lost sight of it before the mouth had covered it, and has not seen it since."


class Referee:
    """Watches one game. Each sighting must have been shown to the scene first."""

    def __init__(self, scene: Scene, starts: Mapping[str, int]) -> None:
        self._scene = scene
        self._judges = {colour: _FishJudge(colour, start, scene) for colour, start in starts.items()}
        self._called: Dice | None = None
        self._strange_since: dict[int, float] | None = {}
        """By space, also while people hide it, until the one remark of a game has been made."""

    def watch(self, sighting: Sighting, in_play: bool = True) -> list[Call]:
        if sighting.shark is None:
            return []
        calls = self._watch_dice(sighting.t) if in_play else []
        if (look := self._scene.shoal.look) and look.sighting is sighting:
            calls += self._watch_strangers(sighting)
            calls += (call for judge in self._judges.values() for call in judge.judge(look))
        return calls

    def reopen(self, fish: str) -> None:
        """People have spared this fish, and its time of grace is over."""
        self._judges[fish].reopen()

    def _watch_dice(self, t: float) -> list[Call]:
        """A throw from just before play counts too, since the shark's start takes a while to be sure of."""
        dice = self._scene.dice
        if dice is None or dice is self._called or t - self._scene.thrown_at > STRIDE_SECONDS:
            return []
        self._called = dice
        return [Roll(t, dice.faces, tuple(face for face in dice.faces if face != BLANK), "people")]

    def _watch_strangers(self, sighting: Sighting) -> list[Call]:
        if (since := self._strange_since) is None:
            return []
        strange = (p for p in sighting.pieces if p.strength > CLEAR_STRENGTH and max(p.colours.values()) < 0)
        seen = {int(p.place): since.get(int(p.place), sighting.t) for p in strange}
        self._strange_since = seen | {at: t for at, t in since.items() if sighting.view.across(at).person}
        for space, t in seen.items():
            if sighting.t - t >= STRANGER_SECONDS:
                self._strange_since = None
                return [_unknown_piece(sighting.t, space)]
        return []


def _unknown_piece(t: float, space: int) -> Notice:
    text = (
        f"A piece on space {space} is none of the fish that were learned, so it is not refereed."
        " To play with it, do the set-up again."
    )
    return Notice(t, "unknown_piece", text, {"space": space})
