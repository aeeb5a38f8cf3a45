"""The API on a local socket. The rights of the state folder and the socket decide who may use it."""

import base64
import fcntl
import json
import socketserver
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sharkboard.api.api import Api
from sharkboard.api.endpoint import File
from sharkboard.protocol.client import VERSION, Json
from sharkboard.protocol.errors import SharkboardError
from sharkvision.errors import VisionError

MAX_REQUEST_BYTES = 4096
MAX_FOLLOWERS = 32


class _Server(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = MAX_FOLLOWERS

    def __init__(self, path: Path, api: Api) -> None:
        super().__init__(str(path), _Handler)
        self.api = api
        self.follower_slots = threading.Semaphore(MAX_FOLLOWERS)


class _Handler(socketserver.StreamRequestHandler):
    server: _Server
    timeout = 10

    def handle(self) -> None:
        with suppress(OSError):  # The client has gone, or never spoke.
            try:
                self._answer(self.rfile.readline(MAX_REQUEST_BYTES))
            except (SharkboardError, VisionError) as error:
                self._send({"error": str(error), "kind": error.kind, "figures": error.figures})

    def _answer(self, line: bytes) -> None:
        arrived = self.server.api.now()
        command, arguments = _parse(line)
        if command == "events":
            self._send_events()
        elif isinstance(reply := self.server.api.answer(command, arguments, arrived), File):
            for piece in reply.pieces:
                self._send({"piece": base64.b64encode(piece).decode()})
            self._send({})
        else:
            self._send(reply)

    def _send_events(self) -> None:
        # Only followers are limited, so that there is always room for a stop.
        if not self.server.follower_slots.acquire(blocking=False):
            raise SharkboardError(f"{MAX_FOLLOWERS} programs already follow the events. Close one.")
        try:
            with closing(self.server.api.follow()) as events:
                self._send({})
                for event in events:
                    self._send(event)
        finally:
            self.server.follower_slots.release()

    def _send(self, reply: Json) -> None:
        self.wfile.write(json.dumps(reply).encode() + b"\n")


def _parse(line: bytes) -> tuple[str, Json]:
    request = None
    with suppress(ValueError, RecursionError):
        request = json.loads(line)
    if not isinstance(request, dict) or not isinstance(request.get("command"), str):
        raise SharkboardError(
            f'Send one line of JSON under {MAX_REQUEST_BYTES} bytes, like {{"command": "status"}}.'
        )
    if request.pop("version", VERSION) != VERSION and request["command"] != "stop":
        raise SharkboardError(f"The daemon speaks version {VERSION} of the API. Restart it after an upgrade.")
    return request.pop("command"), request


@contextmanager
def claim(path: Path) -> Iterator[None]:
    """Makes this process the only one that may serve the socket."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock = path.with_suffix(".lock").open("a")
    except OSError as error:
        raise _unusable(path, error) from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise SharkboardError("Sharkboard is already running. See `sharkboard status`.") from error
        yield


@contextmanager
def serve(api: Api, path: Path) -> Iterator[None]:
    """Only under `claim`, which shows that a socket left at `path` is a dead one."""
    try:
        path.unlink(missing_ok=True)
        server = _Server(path, api)
        path.chmod(0o660)
    except OSError as error:
        raise _unusable(path, error) from error
    with server:
        threading.Thread(target=server.serve_forever, args=(0.25,), name="socket", daemon=True).start()
        try:
            yield
        finally:
            path.unlink(missing_ok=True)
            server.shutdown()


def _unusable(path: Path, error: OSError) -> SharkboardError:
    cause = error.strerror or error
    return SharkboardError(f"Cannot use {path}: {cause}. Set SHARKBOARD_STATE to a short, writable folder.")
