"""What a parent does with the emulated Pi: commands in a terminal, and requests from a paired phone."""

import json
import shlex
from typing import Any

from tools.pi.image import SETTINGS
from tools.pi.machine import Pi, expect

API = "http://127.0.0.1:8080/api/v1"
AS_PARENT = "runuser -u parent --"
START_SECONDS = 60


class Table:
    def __init__(self, pi: Pi) -> None:
        self.pi = pi
        self.pair()

    def pair(self) -> None:
        self._token = self.command("pair --token=Phone")

    def command(self, words: str) -> str:
        return self.pi.run(f"{AS_PARENT} sharkboard {words}")

    def get(self, route: str) -> Any:
        return self._request(route, "")

    def post(self, route: str, **arguments: object) -> Any:
        body = shlex.quote(json.dumps(arguments))
        return self._request(route, f"--header 'Content-Type: application/json' --post-data {body}")

    def problems(self) -> list[str]:
        return [problem["kind"] for problem in self.get("status")["problems"]]

    def service(self, name: str) -> str:
        return self.pi.run(f"systemctl show --value --property {name} sharkboard")

    def restart_with(self, settings: str) -> None:
        self.pi.write(SETTINGS, settings)
        self.pi.run("systemctl restart sharkboard")

    def await_pin(self, state: str, timeout: float, cause: str) -> None:
        self.pi.wait_until(lambda: self.pi.pin == state, timeout, f"the pin to be {state} after {cause}")

    def start_game(self) -> None:
        expect(self.pi.pin == "low", f"The pin is {self.pi.pin} before a game.")
        self.post("play", fish=["red", "blue"])
        self.await_pin("high", 10, "the start of a game")

    def await_idle_service(self, since: float) -> None:
        """The service comes back by itself, and the shark must stand all the while."""
        pi = self.pi
        pi.wait_until(lambda: self.service("SubState") == "running", START_SECONDS, "the service", every=2)
        pi.sleep(4)  # Longer than a countdown.
        expect(not pi.highs_since(since), "The shark started by itself.")
        expect((pi.pin, self.get("status")["phase"]) == ("low", "idle"), "The service is not idle.")

    def _request(self, route: str, options: str) -> Any:
        header = f"--header 'Authorization: Bearer {self._token}'"
        return json.loads(self.pi.run(f"busybox wget -q -O - {header} {options} {API}/{route}"))
