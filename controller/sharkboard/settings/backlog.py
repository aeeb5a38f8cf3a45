"""Writes from a thread, so that a slow card holds nothing up, and tries again until each write succeeds."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sharkboard.protocol.errors import DISK_FULL, SharkboardError
from sharkboard.protocol.problems import Problem
from sharkvision.files import UnusableFileError

RETRY_SECONDS = 2.0
CLOSING_SECONDS = 3.0


def unusable(error: UnusableFileError) -> SharkboardError:
    """The one treatment of a file that cannot be used: it is named, kept and never written over."""
    kept, file = f"{error}. It is kept, and nothing is saved in its place until you", str(error.path)
    if error.cause == "newer":
        return SharkboardError(f"{kept} upgrade or move it away.", kind="storage_newer", file=file)
    if error.cause == "unreadable":
        cure = "mend its rights and restart, or move it away"
        return SharkboardError(f"{kept} {cure}.", kind="storage_unreadable", file=file)
    return SharkboardError(f"{kept} move it away.", kind="storage_damaged", file=file)


def unwritable(path: Path, error: OSError) -> SharkboardError:
    cause = f"{path} cannot be written ({error.strerror})."
    if error.errno in DISK_FULL:
        return SharkboardError(f"{cause} Free some space.", kind="storage_full", file=str(path))
    cure = "Check its rights and the card, and free some space."
    return SharkboardError(f"{cause} {cure}", kind="storage_unwritable", file=str(path))


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise unwritable(path, error) from error


class Backlog:
    """For any thread. Its own thread lives only while something waits to be written."""

    def __init__(self) -> None:
        self.problem: Problem | None = None
        """Why a write still waits."""
        self._writes: dict[Path, tuple[int, Callable[[], object]]] = {}
        self._changed = threading.Condition()
        self._requested = self._attempted = 0
        """Counts the requests for a round of writes, and the last that a finished round has served."""
        self._running = self._closed = False

    def put(self, path: Path, write: Callable[[], object]) -> None:
        """Replaces a write that waits for the same path. `write` may raise OSError or SharkboardError."""
        with self._changed:
            self._writes[path] = self._request(), write

    def flush(self, seconds: float | None = None) -> None:
        """Has every waiting write tried now, and waits for the outcome."""
        with self._changed:
            if self._writes:
                requested = self._request()
                self._changed.wait_for(lambda: self._attempted >= requested, seconds)

    def close(self) -> None:
        """A last try."""
        self._closed = True
        self.flush(CLOSING_SECONDS)

    def _request(self) -> int:
        if not self._running:
            threading.Thread(target=self._work, name="backlog", daemon=True).start()
            self._running = True
        self._requested += 1
        self._changed.notify_all()
        return self._requested

    def _work(self) -> None:
        while True:
            with self._changed:
                requested, writes = self._requested, dict(self._writes)
            failed = {path: why for path, (_, write) in writes.items() if (why := _attempt(path, write))}
            problem = next(iter(failed.values()), None)
            if problem and problem != self.problem:
                logging.getLogger(__name__).warning("%s", problem.text)
            with self._changed:
                for path in writes.keys() - failed.keys():
                    if self._writes[path] is writes[path]:
                        del self._writes[path]
                self.problem, self._attempted = problem, requested
                self._changed.notify_all()
                if self._requested == requested:
                    if self._closed or not self._writes:
                        self._running = False
                        return
                    self._changed.wait(RETRY_SECONDS)


def _attempt(path: Path, write: Callable[[], object]) -> Problem | None:
    try:
        write()
    except OSError as error:
        return unwritable(path, error).problem
    except SharkboardError as error:
        return error.problem
    except Exception as error:  # A bug must not end the thread, for which others wait.
        return unwritable(path, OSError(None, repr(error))).problem
    return None
