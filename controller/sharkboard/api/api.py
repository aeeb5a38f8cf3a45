"""Commands, events and pictures, whichever way they travel."""

import queue
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from typing import Any

from sharkboard.api.commands import ENDPOINTS, Caller, Endpoint
from sharkboard.api.games import named
from sharkboard.api.pictures import picture
from sharkboard.api.status import describe
from sharkboard.api.table import Table
from sharkboard.game.events import Event
from sharkboard.game.report import as_json, commentary
from sharkboard.history import tables
from sharkboard.history.clips import Replay, as_clip
from sharkboard.history.store import NO_REPLAY
from sharkboard.power.diagnosis import Finding
from sharkboard.protocol import requests
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import NotFoundError, SharkboardError
from sharkboard.reports.writer import write_report

MOST_BEHIND = 1000
QUIET_SECONDS = 0.1


def event_json(event: Event) -> Json:
    return as_json(event) | {"text": commentary(event)}


class Api:
    """For any thread but the loop's own. A request that fails raises SharkboardError."""

    def __init__(self, table: Table) -> None:
        self.table, self._loop = table, table.loop
        self.endpoints = dict(ENDPOINTS)
        self.examine: Callable[[], Sequence[Finding]] = tuple
        """Gives a report the findings of `doctor`, which stands above the API."""
        self._followers: list[queue.Queue[Event]] = []
        self._loop.listeners.append(self._tell)

    def add(self, command: str, handle: Callable[..., Json]) -> None:
        """A command for the socket from a part above the API, such as the page's `pair`."""
        self.endpoints[command] = Endpoint(
            requests.AnyArguments, lambda _, asked: handle(**asked.model_extra), None, urgent=False
        )

    def now(self) -> float:
        """A server notes this as soon as a request comes in, before it waits for anything."""
        return self._loop.rig.now()

    def ask(self, command: str, /, **arguments: Any) -> Json:
        return self.answer(command, arguments, self.now())

    def answer(self, command: str, arguments: Json, arrived: float, phone: int | None = None) -> Json:
        if (endpoint := self.endpoints.get(command)) is None:
            raise SharkboardError(f"There is no command {command!r:.40}. docs/api.md lists them.")
        reply = endpoint.handle(
            Caller(self.table, arrived, phone), requests.read(endpoint.request, arguments)
        )
        return dict(self._loop.call(lambda: describe(self.table))) if reply is None else reply

    def follow(
        self, quiet_seconds: float = QUIET_SECONDS, most_behind: int = MOST_BEHIND
    ) -> Generator[Json, None, None]:
        """The events from now on, and an empty one whenever nothing has happened for a moment.

        It raises once `most_behind` wait to be read. 0 is no limit.
        """
        events = self._events(quiet_seconds, most_behind)
        next(events)
        return events

    def release_phone(self, phone: int) -> None:
        """A phone that is unpaired is neither camera nor speaker any more."""
        if camera := self._loop.rig.phone_camera:
            camera.release(phone)
        self._loop.submit(lambda snapshot: self.table.speaker.release(snapshot, phone))

    def picture(self, view: str) -> bytes:
        return picture(self.table, view)

    def replay(self, game: int, bite: int, frame: int) -> bytes:
        asked = requests.read(requests.ReplayFrame, {"game": game, "bite": bite, "frame": frame})
        replays = self._replays_in_memory(asked.game)
        if asked.bite < len(replays) and asked.frame < len(replays[asked.bite].jpegs):
            return replays[asked.bite].jpegs[asked.frame]
        return self.table.history.archive.store.frame(asked.game, asked.bite, asked.frame)

    def clip(self, game: int, bite: int) -> bytes:
        asked = requests.read(requests.ReplayFrame, {"game": game, "bite": bite, "frame": 0})
        store = self.table.history.archive.flushed()
        replays = self._replays_in_memory(asked.game) or store.replays(asked.game)
        if asked.bite >= len(replays):
            raise NotFoundError(NO_REPLAY)
        return as_clip(replays[asked.bite])

    def export(self, form: str, language: str = "en") -> Iterator[str]:
        """In pieces. A history that cannot be read raises here, before the first."""
        return tables.export(self.table.history.archive.flushed().all_games(), form, language)

    def report_file(self) -> Iterator[bytes]:
        """In pieces. What it holds is settled by this call."""
        return write_report(self.table.reports.contents(), self.examine(), self.table.simulated)

    def kept_picture(self, part: str, frame: int) -> bytes:
        asked = requests.read(requests.KeptPicture, {"part": part, "frame": frame})
        return self.table.reports.picture(asked.part, asked.frame)

    def record_word(self, key: str, sound: bytes, language: str | None = None) -> None:
        asked = requests.read(requests.VoiceLanguage, {"language": language})
        self.table.preferences.record(key, sound, asked.language)
        Caller(self.table, self.now()).submit(self.table.preferences.put_to_use)

    def _replays_in_memory(self, game: int) -> list[Replay]:
        """Those of the last game, which a full card may not have taken."""
        last = self.table.history.last
        return list(last.replays) if last and last.id == game else []

    def _names(self) -> Mapping[str, str]:
        """A game that is over keeps the names that it ended with."""
        last, over = self.table.history.last, self._loop.snapshot.phase == "over"
        return last.record.names if last and over else self.table.preferences.choices.names

    def _events(self, quiet_seconds: float, most_behind: int) -> Generator[Json, None, None]:
        mine: queue.Queue[Event] = queue.Queue(most_behind)
        self._followers.append(mine)
        try:
            yield {}
            while not mine.full():
                self._loop.inbox.check_open()
                try:
                    yield named(event_json(mine.get(timeout=quiet_seconds)), self._names())
                except queue.Empty:
                    yield {}
            raise SharkboardError("Events came faster than they were read. Connect again.")
        finally:
            self._followers.remove(mine)

    def _tell(self, event: Event) -> None:
        for follower in tuple(self._followers):
            if not follower.full():
                follower.put_nowait(event)
