"""Who is in, who is out and who has won: R11 to R16.

Invariants: only people bring an eaten fish back, and a verdict ends the round. Correcting a verdict is a
matter for the game's record, after which `reopen` may take the round up again.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from sharkboard.game.calls import Bite, Call, Unclear
from sharkboard.game.events import Draw, Eaten, Event, Lasted, Spared, Verdict, Winner
from sharkboard.protocol.rules import DRAW_SECONDS, FEWEST_PLAYERS


@dataclass(slots=True)
class _Case:
    """A fish that the mouth has covered, or may have."""

    covered_at: float
    finding: Eaten | None = None
    """None while the question is open."""
    out: bool = False


class Round:
    def __init__(
        self,
        players: tuple[str, ...],
        draw_seconds: float = DRAW_SECONDS,
        shark_time: Callable[[float], float] = lambda t: t,
    ) -> None:
        """`shark_time` turns a time into seconds that the shark has run, so that a pause splits no draw."""
        self.players = players
        self.verdict: Verdict | None = None
        self._draw_seconds = draw_seconds
        self._shark_time = shark_time
        self._cases: dict[str, _Case] = {}

    @property
    def alive(self) -> tuple[str, ...]:
        return tuple(f for f in self.players if f not in self._cases or not self._cases[f].out)

    @property
    def about_to_end(self) -> bool:
        """Only the window for a draw stands between now and the verdict."""
        return len(self.alive) < FEWEST_PLAYERS

    def is_open(self, fish: str) -> bool:
        return fish in self._cases and self._cases[fish].finding is None

    def needs_the_shark(self, now: float) -> bool:
        """A shark that rested now could leave a bite unclear, or split a draw."""
        return any(map(self.is_open, self.players)) or self.window_open(now)

    def covered_at(self, fish: str) -> float | None:
        return self._cases[fish].covered_at if fish in self._cases else None

    def window_open(self, now: float) -> bool:
        """Whether a fish covered now would be covered at the same time as another."""
        return any(self._gap(case.covered_at, now) < self._draw_seconds for case in self._cases.values())

    def hear(self, call: Call) -> None:
        """Takes the referee's word on a fish that is still in."""
        if not isinstance(call, Bite | Unclear | Eaten | Spared):
            return
        if self.verdict or call.fish not in self.alive:
            return
        if isinstance(call, Spared):
            self._cases.pop(call.fish, None)
        else:
            self._cases[call.fish] = _Case(call.covered_at, call if isinstance(call, Eaten) else None)

    def question(self, fish: str, covered_at: float) -> None:
        self._cases[fish] = _Case(covered_at)

    def mark_eaten(self, fish: str, covered_at: float, now: float) -> None:
        self._cases[fish] = _Case(covered_at, Eaten(now, fish, covered_at, "people"))

    def spare(self, fish: str) -> None:
        self._cases.pop(fish, None)

    def reopen(self, alive: tuple[str, ...], now: float) -> None:
        """Drops the verdict. All the players but these are out."""
        self.verdict = None
        for fish in set(self.players) - set(alive):
            if fish in self.alive:
                self.mark_eaten(fish, now, now)
                self._cases[fish].out = True
        for fish in alive:
            self.spare(fish)

    def settle(self, now: float, seen_until: float) -> list[Event]:
        """The calls and the verdict that have become safe, given all that happened up to `seen_until`."""
        if self.verdict:
            return []
        events: list[Event] = []
        for fish, case in sorted(self._cases.items(), key=lambda item: item[1].covered_at):
            if (found := case.finding) and not case.out and not self.outlasts(fish):
                case.out = True
                events.append(replace(found, t=now))
        self.verdict = self._decide(now, seen_until)
        return [*events, self.verdict] if self.verdict else events

    def outlasts(self, fish: str) -> bool:
        """Whether the mouth reached every other fish clearly sooner. If they are all eaten, it has won."""
        mine = self.covered_at(fish)
        others = [self.covered_at(other) for other in self.players if other != fish]
        return mine is not None and all(
            theirs is not None and self._gap(theirs, mine) > self._draw_seconds for theirs in others
        )

    def _decide(self, now: float, seen_until: float) -> Verdict | None:
        alive = self.alive
        if len(alive) > 1:
            return None
        last = max(case.covered_at for case in self._cases.values() if case.out)
        if not alive:
            together = tuple(
                f for f in self.players if self._gap(self._cases[f].covered_at, last) <= self._draw_seconds
            )
            return Draw(now, together) if len(together) > 1 else Winner(now, together[0])
        if alive[0] in self._cases:
            return Winner(now, alive[0]) if self.outlasts(alive[0]) else None
        # Plain time here: a shark that stands covers nobody, so the verdict need not wait for it.
        return Winner(now, alive[0]) if seen_until - last >= self._draw_seconds else None

    def _gap(self, earlier: float, later: float) -> float:
        return self._shark_time(later) - self._shark_time(earlier)


class SurvivalRound(Round):
    """It goes on until the last fish is eaten, and has no winner and no draw."""

    def __init__(self, players: tuple[str, ...], played: Callable[[float], float]) -> None:
        super().__init__(players, draw_seconds=0.0)
        self._played = played

    @property
    def about_to_end(self) -> bool:
        return not self.alive

    def outlasts(self, fish: str) -> bool:
        return False

    def _decide(self, now: float, seen_until: float) -> Verdict | None:
        if self.alive:
            return None
        last = max(case.covered_at for case in self._cases.values())
        return Lasted(now, self.players, int(self._played(last)))
