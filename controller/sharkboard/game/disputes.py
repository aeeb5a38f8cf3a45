"""Where the referee's calls meet the people's word: doubts, overruling and spared fish (R16).

People win: a fish that they are asked about, or have put in doubt, is out of the referee's hands. A spared
fish may still lie under the mouth, so it has a time of grace, and does not win without being seen again.
A fish that is eaten while the shark stands still is spared in the same way.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from sharkboard.game.calls import Bite, Unclear
from sharkboard.game.commands import MarkEaten, RefusedError, Ruling, Spare, fish_meant
from sharkboard.game.events import Doubt, Eaten, Event, Spared
from sharkboard.game.round import Case, Clock, Round

GRACE_SECONDS = 3.0
NOT_SEEN_SINCE = "It has not been seen since it was spared, so it may still lie in the mouth."


class Disputes:
    def __init__(self, round_: Round, shark_time: Clock, suggest_only: bool) -> None:
        self._round, self._shark_time, self._suggest_only = round_, shark_time, suggest_only
        self.asked: Doubt | None = None
        """The question that the players are to answer now."""
        self._queue: dict[str, Doubt] = {}
        self.needs_answer: set[str] = set()
        """The fish whose doubt silence does not settle."""
        self._grace_from: dict[str, float] = {}
        self._bitten: set[str] = set()
        """The fish that have not been seen since the mouth came over them."""
        self._unseen: dict[str, tuple[float, float]] = {}
        """For each bitten fish that is spared and still unseen: when it was covered, and when judged."""
        self._put_off: dict[str, Bite | Unclear | Eaten] = {}
        """The latest call about each bite that began while the shark stood still."""
        self._was_out: set[str] = set()
        """The fish that were out when people raised a doubt about them."""

    @property
    def waiting(self) -> tuple[str, ...]:
        return tuple(self._queue)

    def seen(self, fish: str) -> None:
        """Notes that the camera has seen this fish outside the mouth."""
        self._bitten.discard(fish)
        self._unseen.pop(fish, None)
        self._put_off.pop(fish, None)
        self.needs_answer.discard(fish)

    def apply_call(self, call: Bite | Unclear | Eaten | Spared, counts: bool) -> None:
        """`counts` is False while the shark stands still. A new bite is then put off until `go_on`."""
        fish, case = call.fish, self._round.cases.get(call.fish)
        if not isinstance(call, Spared):
            self._bitten.add(fish)
        if fish not in self._round.alive or self._is_asked(fish):
            return
        if isinstance(call, Spared):
            self._grace_from.pop(fish, None)
        if fish in self._grace_from or (fish in self._queue and self._queue[fish].why == "asked"):
            return
        if not (counts or isinstance(call, Spared) or (case and case.open)):
            self._put_off[fish] = call
        elif isinstance(call, Eaten) and self._suggest_only:
            self._question(Doubt(call.t, fish, "suggested", call.reason), call.covered_at)
        else:
            self._round.apply_call(call)
            self._queue.pop(fish, None)
            if isinstance(call, Unclear):
                self._queue[fish] = Doubt(call.t, fish, "unclear", call.reason)

    def go_on(self, counts: Callable[[Bite | Unclear | Eaten], bool]) -> None:
        """Takes up the bites that were put off. One that does not count spares its fish."""
        calls, self._put_off = self._put_off, {}
        for fish, call in calls.items():
            if counts(call):
                self.apply_call(call, counts=True)
            else:
                self._give_grace(fish, call.covered_at, now=call.covered_at, judged_at=call.covered_at)

    def end_grace(self, now: float) -> list[str]:
        """Returns the spared fish whose time of grace has just run out."""
        over = [fish for fish, at in self._grace_from.items() if self._shark_time(now) - at >= GRACE_SECONDS]
        for fish in over:
            del self._grace_from[fish]
        return over

    def question_unseen_winner(self, now: float) -> None:
        """A fish that was spared and never seen again may lie in the mouth, so people say whether it wins."""
        cases = self._round.cases
        for fish, (covered_at, judged_at) in list(self._unseen.items()):
            if cases.keys() ^ self._round.players == {fish}:
                del self._unseen[fish]
                if any(case.covered_at > judged_at for case in cases.values()):
                    self._question(Doubt(now, fish, "unclear", NOT_SEEN_SINCE), covered_at)
                    self.needs_answer.add(fish)

    def ask_next(self, now: float, in_play: bool) -> Doubt | None:
        """Puts the next doubt to the players, once the shark has run through the window for a draw."""
        if self.asked or not self._queue or self._round.verdict:
            return None
        if in_play and self._round.window_open(now) and all(d.why != "asked" for d in self._queue.values()):
            return None
        fish = min(self._queue, key=lambda fish: self._round.cases[fish].covered_at)
        self.asked = replace(self._queue.pop(fish), t=now)
        return self.asked

    def execute(self, ruling: Ruling, now: float) -> tuple[list[Event], str | None]:
        """Returns the ruling's events, and a reason to pause if it overrules a call or puts one in doubt."""
        named = fish_meant(ruling, self.asked.fish if self.asked else None)
        for fish in named:
            self._check(ruling, fish)
        covered_at = min(self._round.cases.get(fish, Case(now)).covered_at for fish in named)
        if isinstance(ruling, MarkEaten):
            for fish in named:
                self._close(fish)
                self._round.apply_call(Eaten(now, fish, covered_at, "people"))
            return [], None
        fish, is_out = named[0], named[0] not in self._round.alive
        if isinstance(ruling, Spare):
            reason = "overruled" if is_out or fish in self._was_out else None
            return [self.spare(fish, now, "people")], reason
        self._question(Doubt(now, fish, "asked"), covered_at)
        if is_out:
            self._was_out.add(fish)
        return [], "doubt" if is_out else None

    def spare(self, fish: str, now: float, by: Literal["people", "silence"]) -> Spared:
        # Silence says nothing of a bite that a toy made while it swam on through the doubt.
        judged_at = self.asked.t if self.asked and by == "silence" else now
        self._close(fish)
        case = self._round.cases.pop(fish)
        if fish in self._bitten:
            self._give_grace(fish, case.covered_at, now, judged_at)
        return Spared(now, fish, by)

    def reopen(self, still_in: tuple[str, ...], now: float) -> None:
        """Drops the verdict, after a correction of the record. All the other players are out."""
        round_ = self._round
        round_.verdict, round_.reopened_at = None, now
        for fish in round_.players:
            self._close(fish)
            if fish in still_in and fish in round_.cases:
                self.spare(fish, now, "people")
            elif fish not in still_in and fish in round_.alive:
                round_.cases[fish] = Case(now, out=True)

    def _give_grace(self, fish: str, covered_at: float, now: float, judged_at: float) -> None:
        self._grace_from[fish], self._unseen[fish] = self._shark_time(now), (covered_at, judged_at)

    def _question(self, doubt: Doubt, covered_at: float) -> None:
        self._round.cases[doubt.fish] = Case(covered_at)
        if not self._is_asked(doubt.fish):
            self._queue[doubt.fish] = doubt

    def _is_asked(self, fish: str) -> bool:
        return self.asked is not None and self.asked.fish == fish

    def _check(self, ruling: Ruling, fish: str) -> None:
        if fish not in self._round.players:
            players = ", ".join(self._round.players)
            raise RefusedError("which_fish", f"No {fish} fish is playing. Choose from {players}.")
        if isinstance(ruling, MarkEaten) and fish not in self._round.alive:
            raise RefusedError(
                "which_fish", f"The {fish} fish is already out. `sharkboard spare` undoes that."
            )
        if isinstance(ruling, Spare) and fish not in self._round.cases:
            raise RefusedError("which_fish", f"The {fish} fish is not eaten, so there is nothing to undo.")

    def _close(self, fish: str) -> None:
        self._was_out.discard(fish)
        self._put_off.pop(fish, None)
        self.needs_answer.discard(fish)
        self._queue.pop(fish, None)
        if self._is_asked(fish):
            self.asked = None
