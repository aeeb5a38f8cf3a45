"""Takes records and replays from the loop, and holds them until the history file has them."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sharkboard.game.record import GameRecord, Json
from sharkboard.history import tables
from sharkboard.history.clips import Replay
from sharkboard.history.store import CHECKED_GAMES, Store
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.backlog import Backlog

MAX_GAMES_WITH_REPLAYS = 10  # While the file cannot be written every game waits, but not every replay.
MAX_UNENCODED = 8


@dataclass(eq=False)
class Entry:
    """One game in memory."""

    id: int
    """It goes up if the file turns out to have a game of that number."""
    record: GameRecord
    replays: list[Replay] = field(default_factory=list)


class Archive:
    """Only `flushed` and `erase` wait for the card. The rest hands its work to the backlog's thread."""

    def __init__(self, folder: Path) -> None:
        self.store, self.backlog = Store(folder), Backlog()
        self.records: list[Json] | None = None
        """The file's survival records, and each such game that waits. None if the file cannot be read."""
        self.waiting: dict[Entry, None] = {}
        """The games that the file lacks, or has an earlier version of, in order."""
        self._changed: deque[Entry] = deque()
        self._unencoded: deque[tuple[Entry, Callable[[], Replay]]] = deque(maxlen=MAX_UNENCODED)
        self._writing = threading.Lock()
        self._last_number = 0
        self.save()
        self.flushed()
        if self._last_number > CHECKED_GAMES:
            threading.Thread(target=self._verify, name="verify history", daemon=True).start()

    def new_entry(self, record: GameRecord) -> Entry:
        self._last_number += 1
        return Entry(self._last_number, record)

    def save(self, *entries: Entry) -> None:
        self._changed += entries
        self.backlog.put(self.store.path, self._write)

    def add_replay(self, entry: Entry, encode: Callable[[], Replay]) -> None:
        self._unencoded.append((entry, encode))
        self.save()

    def flushed(self, timeout: float | None = None) -> Store:
        """Waits until all that is on its way to the file has been tried, and returns the file."""
        self.backlog.flush(timeout)
        return self.store

    def erase(self) -> None:
        with self._writing:
            self.store.erase()
            for queue in (self.waiting, self._changed, self._unencoded):
                queue.clear()
        self.save()
        self.flushed()

    def _verify(self) -> None:
        with suppress(SharkboardError):  # The backlog names a file that cannot be read.
            self.store.verify()

    def _write(self) -> None:
        with self._writing:
            try:
                self._write_waiting()  # A verdict does not wait for pictures.
            finally:
                while self._unencoded:
                    entry, encode = self._unencoded.popleft()
                    entry.replays.append(encode())
                    self.waiting[entry] = None
            if self.waiting:
                self._write_waiting()

    def _write_waiting(self) -> None:
        """Every game before any replay, since a nearly full card may have room for the games alone."""
        while self._changed:
            self.waiting[self._changed.popleft()] = None
        for entry in list(self.waiting)[:-MAX_GAMES_WITH_REPLAYS]:
            entry.replays = []
        self._last_number = max(self.store.last_number(), self._last_number)
        self.store.upgrade()
        try:
            for entry in self.waiting:
                entry.id = self.store.save(entry.record, entry.id)
        finally:
            games = ({"id": entry.id, **entry.record.summary} for entry in self.waiting)
            self.records = self.store.records() + tables.records(game for game in games if "lasted" in game)
        for entry in list(self.waiting):
            if entry.replays:
                self.store.save_replays(entry.id, entry.replays)
            del self.waiting[entry]
