"""The one way in for every client: the socket, HTTP, and a terminal in the same process."""

from collections.abc import Callable, Generator
from contextlib import closing
from typing import cast

from sharkboard.api import commands, games, power, readings
from sharkboard.api.endpoint import Call, Endpoint, File
from sharkboard.api.feed import Feed
from sharkboard.api.status import describe
from sharkboard.api.table import Table
from sharkboard.game.commands import RefusedError
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import SharkboardError
from sharkboard.runtime.phone_camera import Holder, PhoneCamera

QUIET_SECONDS = 0.1


class Api:
    """For any thread but the loop's own. A request that fails raises SharkboardError."""

    def __init__(self, table: Table) -> None:
        self.table, self._loop = table, table.loop
        self.endpoints = commands.endpoints | readings.endpoints | games.endpoints | power.endpoints
        self.feed = Feed(table)
        self._loop.add([self.feed])

    def add(self, command: str, handle: Callable[..., Json]) -> None:
        """A command for the socket from a part above the API, such as the page's `pair`."""
        self.endpoints[command] = Endpoint(lambda _call, /, **arguments: handle(**arguments))

    def now(self) -> float:
        """A server notes this as soon as a request comes in, before it waits for anything."""
        return self.table.rig.now()

    def ask(self, command: str, /, **arguments: object) -> Json:
        return cast(Json, self.answer(command, arguments, self.now()))

    def answer(self, command: str, arguments: Json, arrived: float, phone: int | None = None) -> Json | File:
        if (endpoint := self.endpoints.get(command)) is None:
            raise SharkboardError(
                f"There is no command {command!r:.40}. docs/internals/api-reference.md lists them."
            )
        reply = endpoint.answer(Call(self.table, arrived, phone), arguments)
        if endpoint.method != "GET":
            self.feed.refresh()
        return self._loop.call(lambda: describe(self.table)) if reply is None else reply

    def follow(self, quiet_seconds: float = QUIET_SECONDS) -> Generator[Json, None, None]:
        """The events from now on, and an empty one whenever nothing has happened for a moment."""

        def events() -> Generator[Json, None, None]:
            with closing(self.feed.join()) as follower:
                yield {}
                while True:
                    yield from follower.take(quiet_seconds)[0] or [{}]
                    self._loop.inbox.check_open()

        next(following := events())  # It joins now, and not when the first event is asked for.
        return following

    @property
    def phone_camera(self) -> PhoneCamera:
        if (camera := self.table.rig.phone_camera) is None:
            raise RefusedError(
                "no_phone_camera",
                'This table takes no phone as its camera. Set source = "phone" under [camera], and restart.',
            )
        return camera

    def claim_camera(self, holder: Holder) -> None:
        """A free camera may be taken at any time. One that another phone holds, only between games."""

        def claim() -> None:
            in_use = self._loop.under_way or self.table.setup.suspends_vision
            if self.phone_camera.holder not in (None, holder) and in_use:
                raise RefusedError(
                    "camera_in_use",
                    "The camera can be changed only between games. Stop the game or the set-up first.",
                )
            self.phone_camera.hand_to(holder)

        self._loop.call(claim)

    def release_phone(self, phone: int) -> None:
        """A phone that is unpaired is neither camera nor speaker any more."""
        if camera := self.table.rig.phone_camera:
            camera.release(phone)
        self._loop.submit(lambda snapshot: self.table.speaker.release(snapshot, phone))
