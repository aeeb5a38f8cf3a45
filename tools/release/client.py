"""A program written against release f30a73b. It uses only what is public, and notes every answer."""

import json
import os
import re
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

MAIN = "import sys; sys.argv[0] = 'sharkboard'; from sharkboard.cli.main import main; main()"
TIMEOUT_SECONDS = 240


class Client:
    def __init__(self, state: Path, source: Path | None = None) -> None:
        """`source` is a checkout to run in place of the installed program."""
        self.state, self.token, self.port = state, "", 0
        self.answers: dict[str, set[str]] = {}
        (settings := state / "settings.toml").write_text("[speech]\nvolume = 0\n")
        self.environment = os.environ | {"SHARKBOARD_STATE": str(state), "SHARKBOARD_SETTINGS": str(settings)}
        if source:
            self.environment["PYTHONPATH"] = os.pathsep.join(
                str(source / part) for part in ("controller", "vision")
            )

    def python(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [sys.executable, *arguments], env=self.environment, capture_output=True, text=True, timeout=600
        )

    def run(self, line: str) -> str:
        done = self.python("-c", MAIN, *line.split())
        self.note(f"$ {line}", f"exit {done.returncode}", None)
        if "json" in line:
            for value in _json_values(done.stdout):
                self.note(f"$ {line}", value.get("event", "") if isinstance(value, dict) else "", value)
        return done.stdout

    def note(self, step: str, outcome: str, value: object) -> None:
        if isinstance(value, dict) and "phase" in value:
            # Which of its fields are null depends on the moment, so all statuses count as one.
            self.answers.setdefault("the status", set()).update(_fields(value, ""))
            value = {"phase": value["phase"]}
        self.answers.setdefault(step, set()).update([outcome], _fields(value, outcome))

    def http(
        self, method: str, route: str, body: Any = None, step: str = "", token: str | None = None
    ) -> Any:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT_SECONDS)
        sent = json.dumps(body) if isinstance(body, dict) else body
        headers = {"Authorization": f"Bearer {self.token if token is None else token}"}
        connection.request(method, f"/api/v1/{route}", sent, headers)
        with connection.getresponse() as response:
            kind, content = response.headers.get_content_type(), response.read()
        connection.close()
        answer: Any = json.loads(content) if kind == "application/json" else content
        outcome = f"{response.status} {answer['kind'] if response.status >= 400 else kind}"
        self.note(step or f"{method} {route} {body if isinstance(body, dict) else ''}", outcome, answer)
        return answer

    def get(self, route: str, **how: str) -> Any:
        return self.http("GET", route, **how)

    def post(self, route: str, **arguments: object) -> Any:
        return self.http("POST", route, arguments)

    def ask(self, command: str, **arguments: object) -> Any:
        with socket.socket(socket.AF_UNIX) as link:
            link.connect(str(self.state / "daemon.sock"))
            link.sendall(json.dumps({"version": 1, "command": command, **arguments}).encode() + b"\n")
            answer = json.loads(link.makefile().readline())
        self.note(f"socket {command} {arguments}", "", answer)
        return answer

    def wait_for(self, step: str, condition: Callable[[Any], object]) -> Any:
        end = time.monotonic() + TIMEOUT_SECONDS
        while not condition(status := self.ask("status")):
            assert time.monotonic() < end, f"{step} never came: {status}"
            time.sleep(0.05)
        self.note(step, "", status)
        return status

    @contextmanager
    def daemon(self, *flags: str, prelude: str = "") -> Iterator[None]:
        command = [
            sys.executable,
            "-c",
            prelude + MAIN,
            "daemon",
            "--simulate",
            "--listen=127.0.0.1:0",
            *flags,
        ]
        with subprocess.Popen(command, env=self.environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                found = (re.search(r"http://[^:/]+:(\d+)", line) for line in process.stdout or ())
                self.port = int(next(filter(None, found))[1])
                yield
            finally:
                process.terminate()

    def follow_events(self) -> threading.Thread:
        connection = HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", "/api/v1/events", headers={"Authorization": f"Bearer {self.token}"})
        response = connection.getresponse()

        def read() -> None:
            with suppress(OSError, HTTPException), response:
                for line in response:
                    if line.startswith(b"data: "):
                        self.note("events", (event := json.loads(line[6:]))["event"], event)

        (reader := threading.Thread(target=read)).start()
        return reader


def _json_values(text: str) -> Iterator[Any]:
    decoder, text = json.JSONDecoder(), text.strip()
    while text:
        value, end = decoder.raw_decode(text)
        yield value
        text = text[end:].strip()


def _fields(value: object, path: str) -> Iterator[str]:
    """Each field's path, alone and with its type."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from _fields(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from _fields(inner, f"{path}[]")
    elif value is not None:
        yield f"{path}: {'float' if type(value) is int else type(value).__name__}"
