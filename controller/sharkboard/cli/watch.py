"""Starts one game and follows it to its end: as a live picture, as commentary or as JSON."""

import json
import os
import select
import sys
import termios
import tty
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from typing import Any, Literal, Protocol

from rich.live import Live

from sharkboard.cli.headline import awaits_next_round, headline
from sharkboard.cli.view import table_view
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import SharkboardError

ENDINGS = ("winner", "draw", "lasted", "stopped")
NEXT_ROUND = "Put the fish and the shark back. `sharkboard play` or the button starts the next round."
BetweenRounds = Literal["leave", "wait", "start"]
"""In a match: "leave" it to the daemon, "wait" if this process is the table, or "start" in a simulation."""
KEYS = "space pause/resume · y/n answer a doubt · 1-4 eaten/undo · q stop"


class Link(Protocol):
    """The daemon's client, or the API of a loop in this process."""

    def ask(self, command: str, /, **arguments: Any) -> Json: ...
    def follow(self) -> Generator[Json, None, None]: ...


class Printer:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._origin: float | None = None

    def print(self, event: Json) -> None:
        if self._origin is None:
            self._origin = event["t"]
        line = json.dumps(event) if self._as_json else f"{event['t'] - self._origin:6.1f} s  {event['text']}"
        print(line, flush=True)


def watch_game(link: Link, request: Json, as_json: bool, between_rounds: BetweenRounds = "leave") -> None:
    with closing(link.follow()) as events:
        start, live = partial(link.ask, "play", **request), sys.stdout.isatty() and not as_json
        status = start()

        def stay_for_next_round() -> bool:
            if between_rounds == "start":
                start()
            elif not live:
                print(NEXT_ROUND, file=sys.stderr)
            return live or between_rounds != "leave"

        game = _until_the_end(link, events, stay_for_next_round)
        if live:
            _show_live(link, game, start)
            return
        for problem in status["problems"]:
            print(problem["text"], file=sys.stderr)
        printer = Printer(as_json)
        for event in filter(None, game):
            printer.print(event)
            if event["event"] == "doubt" and (status := link.ask("status"))["doubt"]:
                print(headline(status), file=sys.stderr)


def _until_the_end(link: Link, events: Iterator[Json], stays: Callable[[], bool]) -> Iterator[Json]:
    """The events up to the game's last words. Between a match's rounds, `stays` says whether to go on."""
    ended = False
    for event in events:
        yield event
        kind = event.get("event")
        ended = kind in ENDINGS or (ended and kind != "withdrawn")
        if ended and not event and not (status := link.ask("status"))["speaking"]:
            if not (awaits_next_round(status) and stays()):
                return
            ended = False


def _show_live(link: Link, events: Iterator[Json], start: Callable[[], object]) -> None:
    log: deque[str] = deque(maxlen=4)
    with _single_keys() as keyboard, Live(auto_refresh=False) as live:
        for event in events:
            if event.get("event") in ("said", "reminder", "notice"):
                log.append(event["text"])
            status = link.ask("status")
            if keyboard and select.select([sys.stdin], [], [], 0)[0]:
                try:
                    _press(
                        os.read(sys.stdin.fileno(), 1).decode(errors="replace").lower(), status, link, start
                    )
                except SharkboardError:
                    continue  # A refusal comes back as a notice.
            live.update(table_view(status, log, KEYS if keyboard else None), refresh=True)


def _press(key: str, status: Json, link: Link, start: Callable[[], object]) -> None:
    numbered = {str(number): fish for number, fish in enumerate(status["fish"], 1)}
    if key == "\n" and awaits_next_round(status):
        start()
    elif key == " ":
        link.ask("resume" if status["phase"] in ("paused", "over") and not status["verdict"] else "pause")
    elif fish := numbered.get(key):
        link.ask("spare" if fish["eaten"] else "eaten", fish=fish["colour"])
    elif command := {"y": "eaten", "j": "eaten", "n": "spare", "q": "stop"}.get(key):
        link.ask(command)


@contextmanager
def _single_keys() -> Iterator[bool]:
    if not sys.stdin.isatty():
        yield False
        return
    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield True
    finally:
        with suppress(termios.error):  # The terminal may be gone.
            termios.tcsetattr(sys.stdin, termios.TCSAFLUSH, before)
