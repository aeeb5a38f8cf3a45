"""The feed as server-sent events. Each stream waits in its own thread, so a slow one holds up no other."""

import json
from collections.abc import AsyncIterator, Callable
from contextlib import suppress

from anyio import CapacityLimiter, to_thread
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from sharkboard.api.feed import Feed, Follower
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import SharkboardError
from sharkboard.web.limits import MAX_STREAMS
from sharkboard.web.refusals import HttpError

HEARTBEAT_SECONDS = 2.0


class Streams:
    def __init__(self, feed: Feed) -> None:
        self._feed, self._threads = feed, CapacityLimiter(MAX_STREAMS)
        self._open: set[Follower] = set()

    def response(self, wants_status: bool, still_paired: Callable[[], bool]) -> StreamingResponse:
        if len(self._open) >= MAX_STREAMS:
            raise HttpError(503, "crowded", f"{MAX_STREAMS} screens and programs already watch. Close one.")
        self._open.add(follower := self._feed.join(wants_status))

        def leave() -> None:
            self._open.remove(follower)
            follower.close()

        return _Stream(self._chunks(follower, still_paired), leave)

    def close(self) -> None:
        for follower in tuple(self._open):
            follower.close()

    async def _chunks(self, follower: Follower, still_paired: Callable[[], bool]) -> AsyncIterator[str]:
        chunk = "retry: 1000\n\n"
        with suppress(SharkboardError):  # It is closed, or has fallen too far behind.
            while still_paired():
                yield chunk or ":\n\n"
                events, status = await to_thread.run_sync(
                    follower.take, HEARTBEAT_SECONDS, abandon_on_cancel=True, limiter=self._threads
                )
                chunk = "".join(map(_data, events)) + (f"event: status\n{_data(status)}" if status else "")


class _Stream(StreamingResponse):
    """Calls `leave` however it ends, also before the first chunk."""

    def __init__(self, chunks: AsyncIterator[str], leave: Callable[[], None]) -> None:
        super().__init__(chunks, media_type="text/event-stream")
        self._leave = leave

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._leave()


def _data(value: Json) -> str:
    return f"data: {json.dumps(value, separators=(',', ':'))}\n\n"
