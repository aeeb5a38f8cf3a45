"""The way into the loop from other threads. Whatever touches the state runs as a job inside a step."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

from sharkboard.protocol.errors import SharkboardError

TIMEOUT_SECONDS, POLL_SECONDS = 10.0, 0.1
T = TypeVar("T")


class Inbox:
    def __init__(self) -> None:
        self._jobs: deque[Callable[[], None]] = deque()
        self.arrived = threading.Event()
        self.closed = False
        """The loop has ended, so no job will be done."""

    def put(self, job: Callable[[], None]) -> None:
        self._jobs.append(job)
        self.arrived.set()

    def wait_for(self, future: Future[T]) -> T:
        """A job that times out is cancelled, so that it is not done later, when nobody expects it."""
        for _ in range(round(TIMEOUT_SECONDS / POLL_SECONDS)):
            self.check_open()
            with suppress(TimeoutError):
                return future.result(POLL_SECONDS)
        future.cancel()
        raise SharkboardError("The controller is stuck, with the motor off. Restart the daemon.", "stuck")

    def check_open(self) -> None:
        if self.closed:
            raise SharkboardError("Sharkboard has shut down, with the motor off.", "shut_down")

    def run_jobs(self) -> None:
        self.arrived.clear()
        for _ in range(len(self._jobs)):
            self._jobs.popleft()()


def resolve_future(future: Future[T], work: Callable[[], T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except SharkboardError as error:
            future.set_exception(error)
