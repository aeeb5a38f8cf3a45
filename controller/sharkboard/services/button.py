"""What the one button means at each moment, and what its LED shows."""

import math
from collections.abc import Callable, Sequence

from sharkboard.game import commands
from sharkboard.game.events import Doubt, Event, Notice, Paused, Stopped, Verdict
from sharkboard.game.lineup import min_players
from sharkboard.game.phase import UNDER_WAY, Phase
from sharkboard.power.interlock import BOARD_LOST
from sharkboard.runtime.service import Actions, Service, Snapshot
from sharkboard.services.history import HistoryRecorder
from sharkboard.services.setup.flow import Setup

HOLD_SECONDS = 2.0
LATE_PRESS_SECONDS = 1.0
"""A press this soon after the shark has stopped was meant to stop it."""
OFFER_SECONDS = 20.0
CLOSE_TO_THE_MARK = 1.5


class ButtonControl(Service):
    """Handles presses while the shark stands. While it runs, the button's own thread stops the motor."""

    def __init__(
        self,
        setup: Setup,
        history: HistoryRecorder,
        introduce: Callable[[], None],
        light: Callable[[bool], None] | None,
    ) -> None:
        self._setup, self._history, self._introduce, self._light = setup, history, introduce, light
        self._down_at: float | None = None
        self._halted_at = self._offered_at = -math.inf

    def step(self, snapshot: Snapshot, events: Sequence[Event]) -> Actions:
        halts = (isinstance(event, Doubt | Paused | Stopped | Verdict) for event in events)
        if snapshot.phase in UNDER_WAY or any(halts):
            self._halted_at = snapshot.now
        if self._light:
            self._light(self._lit(snapshot))
        if self._down_at is not None and snapshot.now - self._down_at >= HOLD_SECONDS:
            self._down_at = None
            yield from self.hold(snapshot)

    def down(self, snapshot: Snapshot) -> Actions:
        self._down_at = snapshot.now
        return ()

    def up(self, snapshot: Snapshot) -> Actions:
        at, self._down_at = self._down_at, None
        return () if at is None else self.press(snapshot, at)

    def press(self, snapshot: Snapshot, at: float) -> Actions:
        phase, too_soon = snapshot.phase, at - self._halted_at < LATE_PRESS_SECONDS
        if too_soon or (snapshot.under_way and phase not in (Phase.PAUSED, Phase.DOUBT)):
            self._halted_at = max(self._halted_at, at)  # So that hammering keeps the shark still.
            return [commands.Pause()]
        if phase is Phase.PAUSED:
            return [commands.Resume()]
        if phase is Phase.DOUBT:
            return [commands.MarkEaten()]
        if self._setup.owns_button:
            return self._setup.next(snapshot)
        if self._history.doubt:  # The speaker has asked for this press as the answer, so it starts nothing.
            self._halted_at = at
            return self._history.correct(snapshot, commands.MarkEaten())
        return self._between_games(snapshot)

    def hold(self, snapshot: Snapshot) -> Actions:
        if self._setup.owns_button:
            return self._setup.end(snapshot)
        if snapshot.under_way or snapshot.match or self._history.doubt:
            return [commands.Stop(), *self._history.drop_doubt(snapshot)]
        self._introduce()
        return ()

    def _between_games(self, snapshot: Snapshot) -> Actions:
        now, obstacles, way = snapshot.now, snapshot.obstacles, snapshot.way_to_mark
        lost = (
            snapshot.blindness if snapshot.blindness and snapshot.blindness.kind == BOARD_LOST.kind else None
        )
        if [obstacle.kind for obstacle in obstacles] == ["not_calibrated"]:
            return [Notice.of(now, obstacles[0]), *self._setup.begin(snapshot)]
        if lost and now - self._offered_at < OFFER_SECONDS:
            return self._setup.begin(snapshot)
        if lost and not obstacles:
            self._offered_at = now
            return [
                Notice.of(now, lost),
                Notice(now, "offer_setup", "Press again to learn the board anew."),
            ]
        # A shark that has been put down by hand is left where it is.
        placed_by_hand = len(snapshot.standing) >= min_players(snapshot.usual_options) and (
            way < CLOSE_TO_THE_MARK or snapshot.way_blocked
        )
        parks = way and snapshot.equipment.motor and not snapshot.blindness and not placed_by_hand
        return [commands.Park() if parks else commands.Start()]

    def _lit(self, snapshot: Snapshot) -> bool:
        """Steady when all is well, blinking when a press is awaited, and a short flash in trouble."""
        asked = self._history.doubt or self._setup.stage in ("clear", "fish")
        if asked or snapshot.phase in (Phase.PAUSED, Phase.DOUBT):
            return snapshot.now % 1 < 0.5
        troubled = snapshot.obstacles or snapshot.blindness or snapshot.power_refusal
        return snapshot.now % 2 < 0.3 if troubled and not self._setup.suspends_vision else True
