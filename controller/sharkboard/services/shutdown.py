"""Pack away: stop the shark, remind about the cells (B4), and only then switch the Pi off."""

import math
import threading
from collections.abc import Callable, Iterable, Sequence

from sharkboard.game.commands import Stop
from sharkboard.game.events import Countdown, Event, Notice, Started
from sharkboard.game.phase import Phase
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.problems import Problem
from sharkboard.runtime.service import Actions, Service, Snapshot

LONG_BREAK_SECONDS = 15 * 60
PACKING_AWAY = Problem(
    "packing_away",
    "Packing away. Turn the shark's master switch off, and take the cells out before a long break.",
)


class Shutdown(Service):
    def __init__(self, finish_writing: Callable[[], object], power_off: Callable[[], None] | None) -> None:
        """With no `power_off`, as in a simulation, the table can be used again afterwards."""
        self._finish_writing, self._power_off = finish_writing, power_off
        self.on = self._blocks = False
        self._problem: Problem | None = None
        self._announced_at: float | None = None
        self._played_at = math.inf

    @property
    def obstacle(self) -> Problem | None:
        return PACKING_AWAY if self._blocks else None

    @property
    def problems(self) -> Iterable[Problem | None]:
        return [self._problem]

    def begin(self, snapshot: Snapshot) -> Actions:
        yield Stop()
        if not self._blocks:
            self.on = self._blocks = True
            self._problem, self._announced_at = None, snapshot.now
            yield Notice.of(snapshot.now, PACKING_AWAY)

    def step(self, snapshot: Snapshot, events: Sequence[Event]) -> Actions:
        now = snapshot.now
        if any(isinstance(event, Countdown | Started) for event in events):
            self.on, self._problem = False, None
        if self._announced_at is not None and now > self._announced_at and snapshot.speaker_free:
            self._announced_at = None
            threading.Thread(target=self._shut_down, name="shut down", daemon=True).start()
        if snapshot.phase is Phase.PLAYING:
            self._played_at = now
        elif now - self._played_at >= LONG_BREAK_SECONDS:
            self._played_at = math.inf
            yield Notice(now, "pack_away", "Take the cells out before a long break.")

    def _shut_down(self) -> None:
        try:
            self._finish_writing()
            if self._power_off:
                self._power_off()
                return
        except SharkboardError as error:
            self.on, self._problem = False, error.problem.under("shutdown")
        self._blocks = False
