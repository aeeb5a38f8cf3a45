"""Where the referee's calls meet the people's word: doubts, overruling and spared fish (R16)."""

from collections.abc import Callable
from typing import Literal

from sharkboard.game.calls import Bite, Unclear
from sharkboard.game.commands import MarkEaten, RaiseDoubt, RefusedError, Spare
from sharkboard.game.events import Doubt, Eaten, Event, Spared
from sharkboard.game.round import Round

SPARED_FOR_SECONDS = 3.0
NOT_SEEN_SINCE = "It has not been seen since it was spared, so it may still lie in the mouth."
Why = Literal["unclear", "suggested", "asked"]


class Disputes:
    def __init__(self, round_: Round, shark_time: Callable[[float], float], suggest_only: bool) -> None:
        self._round, self._shark_time, self._suggest_only = round_, shark_time, suggest_only
        self.asked: Doubt | None = None
        """The question that the players are to answer now."""
        self._queue: dict[str, Why] = {}
        self._reasons: dict[str, str | None] = {}
        self._spared_at: dict[str, float] = {}
        self._bitten: set[str] = set()
        """The fish that have not been seen since the mouth came over them."""
        self._unseen: dict[str, tuple[float, float]] = {}
        """For each of those that was spared: when it was covered, and when it was spared."""
        self._needs_answer: set[str] = set()
        """The fish whose doubt silence does not settle."""
        self._called: set[str] = set()
        """The fish that were out when people raised a doubt about them."""

    @property
    def waiting(self) -> tuple[str, ...]:
        return tuple(self._queue)

    @property
    def needs_answer(self) -> bool:
        return self.asked is not None and self.asked.fish in self._needs_answer

    def seen(self, fish: str) -> None:
        """It has shown outside the mouth."""
        self._bitten.discard(fish)
        self._unseen.pop(fish, None)
        self._needs_answer.discard(fish)

    def hear(self, call: Bite | Unclear | Eaten | Spared, counts: bool) -> None:
        """`counts` is False for a bite made while the game stood still, which eats nobody."""
        fish = call.fish
        if isinstance(call, Unclear | Eaten):
            self._reasons[fish] = call.reason
        (self.seen if isinstance(call, Spared) else self._bitten.add)(fish)
        if fish not in self._round.alive or (self.asked and self.asked.fish == fish):
            return
        if isinstance(call, Spared):
            self._spared_at.pop(fish, None)
            if self._queue.get(fish) != "asked":
                self._queue.pop(fish, None)
                self._round.hear(call)
        elif fish in self._spared_at or self._queue.get(fish) == "asked":
            return
        elif not counts and not self._round.is_open(fish):
            self._spared_at[fish] = self._shark_time(call.t)
        elif isinstance(call, Eaten) and self._suggest_only:
            self._round.hear(Bite(call.t, fish, call.covered_at))
            self._queue[fish] = "suggested"
        else:
            self._round.hear(call)
            self._queue.pop(fish, None)
            if isinstance(call, Unclear):
                self._queue[fish] = "unclear"

    def fair_game_again(self, now: float) -> list[str]:
        """The spared fish whose time of grace has just run out."""
        over = [f for f, at in self._spared_at.items() if self._shark_time(now) - at >= SPARED_FOR_SECONDS]
        for fish in over:
            del self._spared_at[fish]
        return over

    def question_unseen_winner(self) -> None:
        """A fish that was spared and never seen again may lie in the mouth, so people say whether it wins."""
        round_ = self._round
        for fish, (covered_at, spared_at) in list(self._unseen.items()):
            others = [round_.covered_at(other) for other in round_.players if other != fish]
            if round_.covered_at(fish) is None and None not in others:
                del self._unseen[fish]
                if any(at is not None and at > spared_at for at in others):
                    round_.question(fish, covered_at)
                    self._queue[fish], self._reasons[fish] = "unclear", NOT_SEEN_SINCE
                    self._needs_answer.add(fish)

    def reopen(self, alive: tuple[str, ...], now: float) -> None:
        for fish in self._round.players:
            self._close(fish)
            if fish in alive and self._round.covered_at(fish) is not None:
                self._give_grace(fish, now)
        self._round.reopen(alive, now)

    def ask_next(self, now: float, in_play: bool) -> Doubt | None:
        """Puts the next doubt to the players, once the shark has run through the window for a draw."""
        if self.asked or not self._queue or self._round.verdict:
            return None
        if in_play and "asked" not in self._queue.values() and self._round.window_open(now):
            return None
        fish = min(self._queue, key=lambda fish: self._round.covered_at(fish) or 0.0)
        why = self._queue.pop(fish)
        self.asked = Doubt(now, fish, why, None if why == "asked" else self._reasons.get(fish))
        return self.asked

    def obey(self, command: MarkEaten | Spare | RaiseDoubt, now: float) -> tuple[list[Event], str | None]:
        """Also gives the reason to pause, if a call is overruled or put in doubt."""
        named = command.fish if isinstance(command, MarkEaten) else tuple(filter(None, [command.fish]))
        named = named or (self._fish_in_doubt(),)
        for fish in named:
            self._check(command, fish)
        fish = named[0]
        was_out = fish not in self._round.alive
        if isinstance(command, Spare):
            reason = "overruled" if was_out or fish in self._called else None
            return self.spare(fish, now, "people"), reason
        if isinstance(command, RaiseDoubt):
            if not (self.asked and self.asked.fish == fish):
                self._queue[fish] = "asked"
            if was_out:
                self._called.add(fish)
            self._round.question(fish, self._covered_at(fish, now))
            return [], "doubt" if was_out else None
        together = min(self._covered_at(fish, now) for fish in named)
        for fish in named:
            self._close(fish)
            self._round.mark_eaten(fish, together, now)
        return [], None

    def spare(self, fish: str, now: float, by: Literal["people", "silence"]) -> list[Event]:
        self._close(fish)
        self._give_grace(fish, now)
        self._round.spare(fish)
        return [Spared(now, fish, by)]

    def _give_grace(self, fish: str, now: float) -> None:
        if fish in self._bitten:
            self._spared_at[fish] = self._shark_time(now)
            self._unseen[fish] = self._covered_at(fish, now), now

    def _fish_in_doubt(self) -> str:
        if self.asked is None:
            raise RefusedError("which_fish", "No fish is in doubt. Name the fish that you mean.")
        return self.asked.fish

    def _check(self, command: MarkEaten | Spare | RaiseDoubt, fish: str) -> None:
        if fish not in self._round.players:
            players = ", ".join(self._round.players)
            raise RefusedError("which_fish", f"No {fish} fish is playing. Choose from {players}.")
        if isinstance(command, MarkEaten) and fish not in self._round.alive:
            raise RefusedError(
                "which_fish", f"The {fish} fish is already out. `sharkboard spare` undoes that."
            )
        if isinstance(command, Spare) and self._round.covered_at(fish) is None:
            raise RefusedError("which_fish", f"The {fish} fish is not eaten, so there is nothing to undo.")

    def _covered_at(self, fish: str, now: float) -> float:
        covered_at = self._round.covered_at(fish)
        return now if covered_at is None else covered_at

    def _close(self, fish: str) -> None:
        self._called.discard(fish)
        self._needs_answer.discard(fish)
        self._queue.pop(fish, None)
        if self.asked and self.asked.fish == fish:
            self.asked = None
