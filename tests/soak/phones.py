"""Phones that come and go, on loopback, and not always politely."""

import json
import queue
import socket
import struct
import threading
import time
from collections import Counter
from contextlib import closing
from http.client import HTTPConnection

LOOKS = ("/", "/api/v1/status", "/api/v1/history", "/api/v1/camera", "/api/v1/power_history")
MAX_LINGERING = 6
VISITS_A_GAME = 4


class Phones:
    """They visit while the `with` lasts, and have all left when it ends."""

    def __init__(self, api, port, random):
        self._api, self._port, self._random = api, port, random
        self._token = api.ask("token")["token"]
        self.visits, self.errors = Counter(), []

    def __enter__(self):
        self._due = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._come_and_go)
        self._thread.start()
        return self

    def __exit__(self, *_):
        self._due.put(False)

    def come(self):
        for _ in range(VISITS_A_GAME):
            self._due.put(True)

    @property
    def gone(self):
        return not self._thread.is_alive()

    def _come_and_go(self):
        self._lingering = []
        ways = [self._look] * 5 + [self._stall, self._stall, self._break_off, self._pair_and_unpair]
        while self._due.get():
            time.sleep(0.025)  # Under the limit on requests.
            visit = self._random.choice(ways)
            try:
                visit()
            except Exception as error:
                self.errors.append(f"{visit.__name__}: {error!r}")
            self.visits[visit.__name__.lstrip("_")] += 1
        for line in self._lingering:
            line.close()

    def _request(self, method, path, body=None, expected=(200,)):
        with closing(HTTPConnection("127.0.0.1", self._port, timeout=60)) as line:
            line.request(method, path, body, {"Authorization": f"Bearer {self._token}"})
            reply = line.getresponse()
            content = reply.read()
            assert reply.status in expected, (path, reply.status, content)
            return content

    def _look(self):
        path = self._random.choice(LOOKS)
        self._request("GET", path, expected=(200, 404) if path.endswith("camera") else (200,))

    def _pair_and_unpair(self):
        code = json.dumps({"code": self._api.ask("pair")["code"]})
        phone = json.loads(self._request("POST", "/api/v1/pair", code))
        self._request("DELETE", f"/api/v1/phones/{phone['id']}")

    def _begin(self, request, rest):
        line = socket.create_connection(("127.0.0.1", self._port))
        line.sendall(
            f"{request} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self._token}\r\n{rest}".encode()
        )
        return line

    def _stall(self):
        """Follows the events and never reads them. The oldest of these drops off the network."""
        self._lingering.append(self._begin("GET /api/v1/events?status=1", "\r\n"))
        if len(self._lingering) > MAX_LINGERING:
            with self._lingering.pop(0) as line:
                line.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

    def _break_off(self):
        self._begin("PUT /api/v1/words/red", "Content-Length: 9000\r\n\r\nRIFF").close()
