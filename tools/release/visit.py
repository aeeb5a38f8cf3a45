"""Every request and command of release f30a73b, in an order that gives their fields something to hold."""

import json
from pathlib import Path
from typing import Any

from tools.release.client import Client

HERE = Path(__file__).parent
WORD = HERE.parents[1] / "tests/formats/word-1.wav"
STORED = ("history", "games/1", "scoreboard", "export.json", "phones")
"""A simulated daemon stores no calibration and no cells. tests/formats has samples of those."""
READINGS = ("status", "calibration", "history", "scoreboard", "power", "power_history", "words", "phones")
WITH_A_DAEMON = (
    "status --json",
    "pair --json",
    "history --export json",
    "battery status --json",
    "battery history --json",
    "doctor --json",
)
ALONE = (
    "battery test --simulate --json",
    "motor test --simulate --json",
    "play --simulate --fast --seed 1 --players 2 --json",
)
LOG = "seconds,volts\n" + "".join(f"{60 * row},{3.1 - row / 80:.3f}\n" for row in range(120))


def visit(client: Client) -> dict[str, Any]:
    client.answers["flags and settings"] = set(json.loads(client.python(HERE / "surface.py").stdout))
    with client.daemon("--seed=1", "--speed=4"):
        client.token = client.run("pair --token Mor").strip()
        events = client.follow_events()
        _prepare(client)
        _play(client)
        _read(client)
        _be_refused(client)
        stored = read_stored(client)
    events.join()
    for line in ALONE:
        client.run(line)
    (log := client.state / "log.csv").write_text(LOG)
    client.note("battery replay", "", json.loads(client.run(f"battery replay {log} --json")))
    del client.answers[f"$ battery replay {log} --json"]
    return stored


def read_stored(client: Client) -> dict[str, Any]:
    stored = {route: client.get(route) for route in STORED}
    words = [word for word in client.get("words")["words"] if word["recorded"]]
    return stored | {"words": words, "choices": client.get("status")["choices"]}


def _phase(client: Client, phase: str) -> None:
    client.wait_for(phase, lambda status: status["phase"] == phase)


def _prepare(client: Client) -> None:
    client.post("choose", names={"red": "Åse", "blue": "=1+1"}, pace="fast", reminders=True, fast_mark=3)
    client.post("cells", chemistry="nimh")
    client.post("cells", chemistry="alkaline")  # As the simulated ones are. The wrong type is a warning.
    for key in ("red", "blue"):
        client.http("PUT", f"words/{key}", WORD.read_bytes())
    client.post("forget_words", key="blue")
    client.post("say_word", key="red")
    client.post("sound_check")
    guest = client.http("POST", "pair", {"code": client.post("invite")["code"], "name": "Far"}, "pair", "")
    client.http("DELETE", f"phones/{guest['id']}", step="unpair")
    client.ask("token", name="Lamp")
    client.ask("pair")
    client.post("setup", action="begin")
    client.post("setup", action="end")
    client.post("motor_run", seconds=1)
    _phase(client, "idle")


def _play(client: Client) -> None:
    options = {"dice": "pi", "pace": "fast", "pass_dice": False, "suggest_only": False, "fast_start": False}
    client.post("play", fish=["red", "blue"], **options)
    client.wait_for("a throw", lambda status: status["roll"])
    client.post("pause")
    client.post("doubt", fish="red")
    client.post("spare", fish="red")
    client.post("eaten", fish=["red"])
    _phase(client, "over")
    client.post("spare", fish="red")
    client.post("resume")
    client.wait_for("a bite's replay", lambda status: status["phase"] == "over" and status["bites"])
    client.post("stop")


def _read(client: Client) -> None:
    for command in READINGS:
        client.get(command)
        client.ask(command)
    for view in ("camera", "overlay", "above", "plate", "calibration"):
        client.get(f"camera?view={view}")
    bite = client.get("games/1")["bites"][-1]["bite"]
    client.get(f"games/1/bites/{bite}/0", step="a frame of a replay")
    for route in ("export.csv", "languages", "history?limit=1&before=9"):
        client.get(route)
    client.ask("game", id=1)
    client.ask("snapshot", view="camera")
    for line in WITH_A_DAEMON:
        client.run(line)


def _be_refused(client: Client) -> None:
    client.get("status", step="unpaired", token="none")
    client.get("games/99")
    client.get("nothing")
    client.post("play", pace="wild")
    client.post("play", fish=["red"])
    client.post("resume")
    client.ask("nothing")
