"""Hands the events and the status to whoever follows them: phones, programs, the terminal and the log.

The loop fills one queue for each follower, and never waits for one. A follower gets every event in order, or
is cut off. Of the statuses it gets only the newest, and one status is made for all that want it.
"""

import math
import threading
import time
from collections.abc import Sequence

from sharkboard.api.games import named
from sharkboard.api.status import describe
from sharkboard.api.table import Table
from sharkboard.game.events import Event
from sharkboard.game.phase import BETWEEN_GAMES, Phase
from sharkboard.game.report import as_json, commentary
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import SharkboardError
from sharkboard.runtime.service import Actions, Service, Snapshot

MAX_BEHIND, STALLED_SECONDS = 1000, 4.0
"""A follower is cut off only at both, since a burst can fill the queue of one that reads all it can."""
MIN_STATUS_SECONDS, BUSY_STATUS_SECONDS, IDLE_STATUS_SECONDS = 0.1, 0.2, 1.0


def event_json(event: Event) -> Json:
    return as_json(event) | {"text": commentary(event)}


class Follower:
    def __init__(self, wants_status: bool) -> None:
        self.wants_status, self.closed = wants_status, False
        self._events: list[Json] = []
        self._status: Json | None = None
        self._taken_at = time.monotonic()
        self._changed = threading.Condition()

    def put(self, events: list[Json], status: Json | None) -> None:
        with self._changed:
            if len(self._events) >= MAX_BEHIND and time.monotonic() - self._taken_at > STALLED_SECONDS:
                self.closed = True
            self._events += events
            self._status = status if status and self.wants_status else self._status
            self._changed.notify()

    def take(self, timeout: float) -> tuple[list[Json], Json | None]:
        """All that waits, as soon as anything does."""
        with self._changed:
            self._changed.wait_for(lambda: self._events or self._status or self.closed, timeout)
            if self.closed:
                raise SharkboardError("Events came faster than they were read. Connect again.")
            taken = self._events, self._status
            self._events, self._status, self._taken_at = [], None, time.monotonic()
            return taken

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify()


class Feed(Service):
    """`join` and `refresh` are for any thread. It steps last, so that the status is that of a whole step."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._followers: list[Follower] = []
        self._status_at, self._outdated = -math.inf, False

    def join(self, wants_status: bool = False) -> Follower:
        """Until the follower is closed."""
        self._followers.append(follower := Follower(wants_status))
        if wants_status:
            self.refresh()
            self._table.loop.wake()
        return follower

    def refresh(self) -> None:
        """The status may have changed with no event."""
        self._outdated = True

    def step(self, snapshot: Snapshot, events: Sequence[Event]) -> Actions:
        for gone in [follower for follower in self._followers if follower.closed]:
            self._followers.remove(gone)
        if not (followers := tuple(self._followers)):
            return ()
        # A game that is over keeps the names that it ended with.
        last, names = self._table.history.last, self._table.preferences.choices.names
        kept = last.record.names if last and snapshot.phase is Phase.OVER else names
        messages = [named(event_json(event), kept) for event in events]
        if events:
            self.refresh()
        status = self._status_if_due(snapshot) if any(one.wants_status for one in followers) else None
        for follower in followers if messages or status else ():
            follower.put(messages, status)
        return ()

    def _status_if_due(self, snapshot: Snapshot) -> Json | None:
        usual = IDLE_STATUS_SECONDS if snapshot.phase in BETWEEN_GAMES else BUSY_STATUS_SECONDS
        if (now := time.monotonic()) - self._status_at < (MIN_STATUS_SECONDS if self._outdated else usual):
            return None
        self._status_at, self._outdated = now, False
        return describe(self._table)
