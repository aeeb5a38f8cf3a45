"""Pauses a run that a terminal has asked for, once that terminal closes or falls silent."""

import time
from collections.abc import Sequence

from sharkboard.game.commands import Pause
from sharkboard.game.events import Event
from sharkboard.runtime.service import Actions, Service, Snapshot

SILENCE_SECONDS = 2.0


class TerminalWatch(Service):
    """It counts real seconds, as the terminal does. `heartbeat` is for any thread."""

    def __init__(self) -> None:
        self._clock = time.monotonic
        self._terminal: str | None = None
        self._heartbeat_at: float | None = None
        """None once its silence has paused the game, which others may then resume."""
        self._left = False

    def bind(self, snapshot: Snapshot, terminal: str) -> Actions:
        """Ties the terminal to the run that is on. With no motor there is nothing to switch off."""
        self._terminal, self._heartbeat_at = terminal if snapshot.equipment.motor else None, self._clock()
        self._left = False
        return ()

    def heartbeat(self, terminal: str, leaving: bool = False) -> None:
        if terminal == self._terminal:
            self._heartbeat_at = self._clock()
            if leaving:  # A heartbeat that was still on its way does not undo this.
                self._left = True

    def step(self, snapshot: Snapshot, events: Sequence[Event]) -> Actions:
        if not snapshot.under_way or self._terminal is None:
            self._terminal = None
        elif self._left:
            self._terminal = None
            yield Pause("terminal_gone")
        elif self._heartbeat_at is not None and self._clock() - self._heartbeat_at > SILENCE_SECONDS:
            self._heartbeat_at = None
            yield Pause("terminal_gone")
