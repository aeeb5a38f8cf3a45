"""Turns the filters' probabilities into calls, by what each mistake costs.

To call a living fish eaten is far worse than to be late or to ask, so the fish has the
benefit of the doubt (R16). Silence is a mistake too: a bite that stays open is put to the players.

Invariant: every `Bite` ends in `Eaten`, `Spared` or `Unclear`, for as long as frames come.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from sharkboard.game.calls import Bite, Call, Unclear
from sharkboard.game.events import Eaten, Moved, Notice, Roll, Spared
from sharkboard.game.fate.filter import FishFilter, Look
from sharkboard.game.fate.spots import CLEAR_STRENGTH, DEEP, Spot
from sharkboard.game.scene import Scene
from sharkvision.sighting import BLANK, GAP_SECONDS, Sighting

MAX_RISK = 0.035
"""Of calling a living fish eaten."""
TIP_COST = 0.6
"""What it costs to call a fish whose tip is outside the mouth, beside calling one that has got away."""
MAX_RISK_AFTER_DOUBT = 0.01
"""Once the players have been asked, the mere passing of time is not to settle it."""
WORTH_WAITING = 0.005
"""A call waits for people to get out of the way while they hide the living fish with this probability."""
SUSPECTED = 0.15
"""From this probability, no verdict is given before the fish's fate is known."""
CLEARED = 0.03
ASK_AFTER_SECONDS = 2.0
"""And three times as long while people are in the way, or the fish has most likely been taken away."""
STOCKTAKE_SECONDS = 0.6
"""After a gap in the frames, the fish that are in view have been found by then."""
MAX_SHARK_SPEED = 0.8  # spaces a second
MIN_SHARPNESS = 0.1
STANDING_SPEED, WELL_COVERED, CLOSE_CALL_LOOKS = 0.15, 1.2, 4
"""The mouth's place jitters, so one look is not enough while it stands or is only just past the fish."""
BLURRED, REAPPEAR_SECONDS = 0.5, 1.0
"""A pushed fish may show only at the next chomp, and in a blurred picture only after several frames."""
STRANGER_SECONDS = 3.0  # longer than dice lie on the board


@dataclass(slots=True)
class _Bite:
    covered_at: float
    waited: float = 0.0
    covered_in_view: float = 0.0
    """How far the mouth had come when the shark was last seen."""
    call: Eaten | Unclear | None = None


class _FishJudge:
    """Makes the calls about one fish. What it remembers gives their times and reasons."""

    def __init__(self, colour: str, start: int, scene: Scene) -> None:
        self._colour, self._track = colour, scene.track
        self._fish: FishFilter = scene.shoal.filters[colour]
        self._space, self._steps = start, 0
        self._home: Spot | None = None
        self._bite: _Bite | None = None
        self._covered_at: float | None = None
        self._covered_when_seen = 0.0
        self._seen_at = self._empty_at = self._gap_ended = -math.inf
        self._hand_came = self._passed_in_gap = False
        self._sure_looks = 0

    def judge(self, look: Look) -> list[Call]:
        if (home := self._fish.home) is None:
            return []
        calls = self._follow(home, look.sighting.t)
        self._note(home, look)
        return [*calls, *self._weigh(home, look)]

    def reopen(self) -> None:
        call = self._bite and self._bite.call
        if (
            call and call.t >= self._seen_at
        ):  # or else the ruling is about an earlier moment than the evidence
            self._fish.spare()
        self._bite = None

    def _follow(self, home: Spot, t: float) -> list[Call]:
        if home is not self._home:
            self._home, self._covered_at = home, None
        if home.space == self._space:
            return []
        self._steps += round(self._track.ahead(home.space, self._space))
        self._space = home.space
        touched = 0 < self._covered_when_seen < DEEP
        shoved = (touched or home.at_lip) and not self._hand_came
        reason = "A narrow escape: the mouth had reached it." if touched and not shoved else None
        return [Moved(t, self._colour, self._steps, shoved, reason)]

    def _note(self, home: Spot, look: Look) -> None:
        if home.seen and self._fish.standing.get(home, 0) > 0.5:
            self._covered_when_seen, self._hand_came, self._seen_at = home.covered, False, look.sighting.t
        if look.seconds > 2 * GAP_SECONDS:
            self._gap_ended = look.sighting.t
            past = self._track.ahead(look.shark.mouth, home.piece.place)
            self._passed_in_gap = past > 0 or look.seconds * MAX_SHARK_SPEED > past % self._track.spaces
        if home.sight == "bare" and home.covered < 0 and not self._hand_came:
            self._empty_at = look.sighting.t
        self._passed_in_gap &= self._seen_at < self._gap_ended
        self._hand_came |= home.hand != "none" and home.covered < 1
        if moment := self._fish.covering():
            self._covered_at = look.sighting.t - moment * look.seconds

    def _weigh(self, home: Spot, look: Look) -> list[Call]:
        fish, t, calls = self._fish, look.sighting.t, list[Call]()
        in_sight = home.seen and fish.standing.get(home, 0) > 0.5
        if self._bite is None:
            overrun = 0.6 < self._track.ahead(look.shark.mouth, home.piece.place) < look.shark.length
            overrun |= self._passed_in_gap
            lost = overrun and not in_sight and self._covered_when_seen < 1
            if fish.eaten < SUSPECTED and not lost:
                return []
            self._bite = _Bite(self._covered_at or t)
            calls.append(Bite(t, self._colour, self._bite.covered_at))
        bite = self._bite
        if in_sight and fish.eaten < CLEARED:
            self._bite = None
            return [Spared(t, self._colour, "referee")]
        if isinstance(bite.call, Eaten):
            return calls
        bite.covered_at = self._covered_at or bite.covered_at
        patient = look.sighting.hands or fish.eaten < SUSPECTED
        bite.waited += look.seconds / (3 if patient else 1)
        if t - self._gap_ended < STOCKTAKE_SECONDS + look.seconds:  # Waiting sheds no light on a gap.
            bite.waited = ASK_AFTER_SECONDS * (t - self._gap_ended >= STOCKTAKE_SECONDS)
        # Once the players have been asked about a hand, only a new sight of the fish can settle it.
        left_to_players = bite.call and self._hand_came and self._seen_at < bite.call.t
        sure = not left_to_players and self._is_sure(home, asked=bite.call is not None)
        if in_view := look.shark.seen and look.sighting.sharpness > MIN_SHARPNESS:
            bite.covered_in_view = home.covered
        in_view |= bite.covered_in_view > 1.5
        self._sure_looks = self._sure_looks + 1 if sure and in_view else 0
        close = look.shark.speed < STANDING_SPEED or 0 < home.covered < WELL_COVERED
        obscured = home.creep > 0 or look.sighting.sharpness < BLURRED
        may_reappear = obscured and t - bite.covered_at < REAPPEAR_SECONDS
        if self._sure_looks >= (CLOSE_CALL_LOOKS if close else 1) and not may_reappear:
            confidence = round(fish.eaten, 3)
            bite.call = Eaten(t, self._colour, bite.covered_at, "referee", confidence, t, self._why_eaten())
        elif bite.call is None and bite.waited >= ASK_AFTER_SECONDS:
            bite.call = Unclear(t, self._colour, bite.covered_at, self._why_unclear(home, in_sight))
        else:
            return calls
        return [*calls, bite.call]

    def _is_sure(self, home: Spot, *, asked: bool) -> bool:
        fish = self._fish
        if fish.may_turn_up >= WORTH_WAITING or (home.reached and home.covered < 2):
            return False
        return 1 - fish.eaten - (1 - TIP_COST) * fish.at_lip <= (MAX_RISK_AFTER_DOUBT if asked else MAX_RISK)

    def _why_eaten(self) -> str:
        if self._covered_when_seen > 0:
            seen = "It was seen at the shark's lip, and then the mouth passed over that place."
        else:
            seen = "It was last seen ahead of the shark, and then the mouth passed over that place."
        return f"{seen} A hand came near, but the fish has not turned up since." if self._hand_came else seen

    def _why_unclear(self, home: Spot, in_sight: bool) -> str:
        if self._gap_ended > self._seen_at:
            return "The camera missed a while, in which the mouth may have passed over it."
        if in_sight or 0 < home.covered < 1.4:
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
        self._throw: int | None = None
        self._watching = False
        self._strange_since: dict[int, float] | None = {}
        """By space, until the one remark of a game has been made."""

    def watch(self, sighting: Sighting) -> list[Call]:
        if sighting.shark is None:
            return []
        calls = self._watch_dice(sighting)
        if (look := self._scene.shoal.look) and look.sighting is sighting:
            calls += self._watch_strangers(sighting)
            calls += (call for judge in self._judges.values() for call in judge.judge(look))
        self._watching = True
        return calls

    def reopen(self, fish: str) -> None:
        """People have spared this fish, and its time of grace is over."""
        self._judges[fish].reopen()

    def _watch_dice(self, sighting: Sighting) -> list[Call]:
        if sighting.dice is None or sighting.dice.throw == self._throw:
            return []
        self._throw, faces = sighting.dice.throw, sighting.dice.faces
        called = tuple(face for face in faces if face != BLANK)
        # Dice that lie there from the first frame were thrown before this game.
        return [Roll(sighting.t, faces, called, "people")] if self._watching else []

    def _watch_strangers(self, sighting: Sighting) -> list[Call]:
        if (since := self._strange_since) is None:
            return []
        strange = (p for p in sighting.pieces if p.strength > CLEAR_STRENGTH and max(p.colours.values()) < 0)
        self._strange_since = {int(p.place): since.get(int(p.place), sighting.t) for p in strange}
        for space, t in self._strange_since.items():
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
