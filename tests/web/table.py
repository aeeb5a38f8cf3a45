"""The simulated daemon as a real process on loopback, and a plain HTTP client for it."""

import http.client
import json
import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from unittest import mock
from urllib.parse import urlsplit

from sharkboard.protocol import client
from tests.prelearned import COMMAND

NO_CAMERA = "[camera]\nsource = 'none'\n[speech]\nvolume = 0\n"


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def refusal(self):
        return self.status, self.json["kind"]


@dataclass
class Client:
    port: int
    token: str | None = None

    def open(self, method, path, body=None, **headers):
        """A path with no slash before it is one of the API."""
        if self.token:
            headers.setdefault("Authorization", f"Bearer {self.token}")
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        path = path if path.startswith("/") else f"/api/v1/{path}"
        headers = {"Connection": "close"} | {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, json.dumps(body) if isinstance(body, dict) else body, headers)
        return connection.getresponse()

    def send(self, method, path, body=None, **headers):
        with self.open(method, path, body, **headers) as response:
            return Reply(response.status, response.headers, response.read())

    def get(self, path, **headers):
        return self.send("GET", path, **headers)

    def post(self, path, body=None, **headers):
        return self.send("POST", path, body, **headers)


class Table:
    def __init__(self, settings=NO_CAMERA):
        self._folder = tempfile.TemporaryDirectory()  # pytest's own folders are too long for a socket
        self.folder, self.port, self._process = Path(self._folder.name), 0, None
        (self.folder / "settings.toml").write_text(settings)
        self.environment = os.environ | {
            "SHARKBOARD_STATE": str(self.folder),
            "SHARKBOARD_SETTINGS": str(self.folder / "settings.toml"),
        }

    def begin(self, *words):
        """Its complaints go to a file, which cannot fill up as a pipe can."""
        with (self.folder / "errors").open("a") as errors:
            self._process = subprocess.Popen(
                [*COMMAND, *words], env=self.environment, stdout=subprocess.PIPE, stderr=errors, text=True
            )
        return self._process

    def start(self, *options):
        """On the same port as before, if it has run before."""
        process = self.begin("daemon", "--simulate", "--listen", f"127.0.0.1:{self.port}", *options)
        assert process.stdout.readline().startswith("Ready"), self.errors
        self.port = int(re.search(r"127.0.0.1:(\d+)", process.stdout.readline())[1])
        return self

    def host(self):
        """As `make play` starts it. `invitation` is the address in its QR code."""
        lines = self.begin("host", "--listen", f"127.0.0.1:{self.port}").stdout
        link = next((line for line in lines if line.startswith("Or open")), None)
        assert link, self.errors
        self.invitation = link.split()[-1]
        self.port = urlsplit(self.invitation).port
        return self

    @property
    def errors(self):
        return (self.folder / "errors").read_text()

    def run(self, *words):
        return subprocess.run([*COMMAND, *words], env=self.environment, capture_output=True, text=True)

    def ask(self, command, **arguments):
        """Over the local socket, as the command line does, but with no process to start."""
        with mock.patch.dict(os.environ, SHARKBOARD_STATE=str(self.folder)):
            return client.ask(command, **arguments)

    def client(self):
        return Client(self.port, self.ask("token", name="Tests")["token"])

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.communicate()
        self._process = None

    def close(self):
        self.kill()
        self._folder.cleanup()


def eventually(holds):
    deadline = time.monotonic() + 90
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.1)
