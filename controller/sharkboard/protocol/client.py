"""Talks to the daemon over its local socket: one JSON request, then JSON lines back.

It is not HTTP because `sharkboard stop` must start quickly, and importing `http.client` would slow it.
"""

import base64
import json
import os
import signal
import socket
import threading
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.paths import SYSTEM_STATE, socket_file, state_folder

VERSION = 1
TIMEOUT_SECONDS = 15.0
ATTEND_SECONDS = 0.3
LEAVE_TIMEOUT_SECONDS = 1.0
Json = dict[str, Any]
ATTENDED: Json = {"attended": True, "terminal": os.urandom(4).hex()}
"""The arguments that tie a run to this process."""


class NoDaemon(SharkboardError):  # noqa: N818
    """Nothing listens on the socket."""


class NoAnswerError(SharkboardError):
    """The daemon is frozen, or has ended in mid-request."""


def ask(command: str, /, **arguments: Any) -> Json:
    return ask_within(TIMEOUT_SECONDS, {"command": command, **arguments})


def ask_within(seconds: float, request: Json) -> Json:
    with closing(_replies(request, seconds)) as replies:
        return next(replies)


def running_daemon() -> Json | None:
    """Its status, if there is one."""
    with suppress(NoDaemon):
        return ask("status")
    return None


@contextmanager
def attending() -> Iterator[None]:
    """Keeps an `ATTENDED` run going. It stops at once when this block is left or the terminal closes.

    A process that is killed or suspended cannot say so, and its silence stops the run.
    """
    done = threading.Event()

    def attend() -> None:
        while not done.wait(ATTEND_SECONDS):
            with suppress(SharkboardError):
                ask("attend", terminal=ATTENDED["terminal"])

    def leave() -> None:
        done.set()
        with suppress(SharkboardError):
            request = {"command": "attend", "terminal": ATTENDED["terminal"], "leaving": True}
            ask_within(LEAVE_TIMEOUT_SECONDS, request)

    def leave_and_exit(number: int, _frame: object) -> None:
        leave()  # Before unwinding, which may block on the terminal or be cut short by a second SIGHUP.
        raise SystemExit(128 + number)

    in_main = threading.current_thread() is threading.main_thread()
    endings = (signal.SIGHUP, signal.SIGTERM, signal.SIGQUIT) if in_main else ()
    fatal = [number for number in endings if signal.getsignal(number) is signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, leave_and_exit)
    threading.Thread(target=attend, name="attend", daemon=True).start()
    try:
        yield
    except KeyboardInterrupt:
        done.set()  # The command answers Ctrl-C itself, with a Stop.
        raise
    finally:
        if not done.is_set():
            leave()
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def follow() -> Generator[Json, None, None]:
    """The events from now on. An empty one comes first, and whenever nothing has happened for a moment."""
    replies = _replies({"command": "events"}, TIMEOUT_SECONDS)
    next(replies)
    return replies


def fetch(command: str) -> Iterator[bytes]:
    """A file, in pieces."""
    with closing(_replies({"command": command}, TIMEOUT_SECONDS)) as replies:
        for reply in iter(replies.__next__, {}):
            yield base64.b64decode(reply["piece"])


def _replies(request: Json, timeout: float) -> Generator[Json, None, None]:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(timeout)
        try:
            connection.connect(str(socket_file()))
        except PermissionError as error:
            raise SharkboardError(f"You may not use {socket_file()}. Join the group that owns it.") from error
        except OSError as error:
            raise NoDaemon(f"Sharkboard is not running. Start it with {_starter()}.") from error
        try:
            connection.sendall(json.dumps({"version": VERSION, **request}).encode() + b"\n")
            with connection.makefile("rb") as lines:
                for line in lines:
                    reply = json.loads(line)
                    if "error" in reply:
                        raise SharkboardError(
                            reply["error"], reply.get("kind", "invalid"), **reply.get("figures", {})
                        )
                    yield reply
        except (OSError, ValueError):
            pass
    raise NoAnswerError(
        "The daemon stopped answering. If the shark swims, turn its master switch off. "
        f"If Sharkboard has ended, start it with {_starter()}."
    )


def _starter() -> str:
    """Only the service stops the motor after a crash, and a bare daemon on a laptop would simulate."""
    installed = state_folder() == SYSTEM_STATE
    return "`sudo systemctl restart sharkboard`" if installed else "`make play` or `sharkboard daemon`"
