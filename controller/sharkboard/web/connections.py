"""Takes HTTP and HTTPS on one port, so that an address typed without https:// leads there."""

import asyncio
import json
import socket
from contextlib import suppress
from typing import Any

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from sharkboard.web import limits
from sharkboard.web.certificate import Certificate

TLS_HANDSHAKE = b"\x16"  # The first byte of every TLS connection, and of no HTTP request.
ACCEPT_RETRY_SECONDS = 0.1
_CROWDED_BODY = json.dumps({"error": "Too many connections are open. Close some.", "kind": "crowded"})
_CROWDED = (
    f"HTTP/1.1 503 Service Unavailable\r\nContent-Length: {len(_CROWDED_BODY)}\r\nConnection: close\r\n"
    f"Content-Type: application/json\r\n\r\n{_CROWDED_BODY}"
).encode()


class PageServer(uvicorn.Server):
    """Counts connections by address from the start, so that one device cannot crowd out another's Stop."""

    def __init__(self, config: uvicorn.Config, listener: socket.socket, certificate: Certificate) -> None:
        super().__init__(config)
        self._listener, self._certificate = listener, certificate
        self._addresses: dict[socket.socket, str] = {}
        self._handshakes: set[asyncio.Task[None]] = set()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets=[])

    async def main_loop(self) -> None:
        accepting = asyncio.create_task(self._accept())
        await super().main_loop()
        for task in (accepting, *self._handshakes):
            task.cancel()

    async def _accept(self) -> None:
        self._listener.setblocking(False)
        while True:
            try:
                connection, (address, *_) = await asyncio.get_running_loop().sock_accept(self._listener)
            except OSError:  # The caller has hung up, or no descriptor is free just now.
                await asyncio.sleep(ACCEPT_RETRY_SECONDS)
                continue
            if self._has_room_for(address):
                self._addresses[connection] = address
                self._handshakes.add(handshake := asyncio.create_task(self._begin(connection)))
                handshake.add_done_callback(self._handshakes.discard)
            else:
                with connection, suppress(OSError):
                    connection.send(_CROWDED)
            await asyncio.sleep(0)  # A flood of callers must not keep the others waiting.

    def _has_room_for(self, address: str) -> bool:
        self._addresses = {one: at for one, at in self._addresses.items() if one.fileno() >= 0}
        own = list(self._addresses.values()).count(address)
        return len(self._addresses) < limits.MAX_CONNECTIONS and own < limits.MAX_CONNECTIONS_PER_ADDRESS

    async def _begin(self, connection: socket.socket) -> None:
        loop, transport = asyncio.get_running_loop(), None
        try:
            with suppress(OSError):
                async with asyncio.timeout(limits.QUIET_SECONDS):
                    context, called_ip = None, connection.getsockname()[0]
                    if await _first_byte(connection) == TLS_HANDSHAKE:
                        context = await asyncio.to_thread(self._certificate.context, called_ip)
                    transport, _ = await loop.connect_accepted_socket(
                        lambda: _Connection(self.config, self.server_state, {}), connection, ssl=context
                    )
        finally:
            if transport is None:
                connection.close()


async def _first_byte(connection: socket.socket) -> bytes:
    """It is left to be read again."""
    loop, readable = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(connection, readable.set)
    try:
        await readable.wait()
    finally:
        loop.remove_reader(connection)
    return connection.recv(1, socket.MSG_PEEK)


class _Connection(H11Protocol):
    _watch: asyncio.TimerHandle
    _last_cycle: object = None

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._watch = self.loop.call_later(limits.QUIET_SECONDS, self._close_if_idle)

    def connection_lost(self, exc: Exception | None) -> None:
        self._watch.cancel()
        super().connection_lost(exc)

    def _close_if_idle(self) -> None:
        """Uvicorn would wait for ever for a request that has begun."""
        if self.cycle is self._last_cycle and (self.cycle is None or self.cycle.response_complete):
            self.transport.abort()
        else:
            self._last_cycle = self.cycle
            self._watch = self.loop.call_later(limits.QUIET_SECONDS, self._close_if_idle)
