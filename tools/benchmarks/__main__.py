"""Times every command and route beside its floor, at the usual size and at ten times that.

A figure is CPU time over that of the floor, which is run in turn with it, so that the machine's speed and
load cancel out. It exits with 1 if a command misses its aim, or if time or memory grows more than it may.
Arguments pick the jobs whose names begin with them; some need the files of those before. It needs Linux.

This module imports nothing large, because a child's peak memory starts from its parent's.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

SHARKBOARD = str(Path(sys.executable).with_name("sharkboard"))
CHECKOUT = Path(__file__).parents[2]
LARGE = 10
MAX_TIME_GROWTH, MAX_MEMORY_GROWTH = 1.25 * LARGE, 0.25 * LARGE
MAX_RUNS, ENOUGH_SECONDS = 5, 1.0
"""A job is run again until it has had either."""
BARE_PYTHON = "json, socket"


@dataclass(frozen=True)
class Command:
    words: str
    floor: str = BARE_PYTHON
    """A function of `floors`, with its argument."""
    aim: float | None = None
    exit_codes: tuple[int, ...] = (0,)
    with_daemon: bool = False
    """The daemon does the work, so its CPU time counts too."""


@dataclass(frozen=True)
class Cost:
    seconds: float
    floor_seconds: float
    megabytes: float = 0.0

    @property
    def ratio(self) -> float:
        return self.seconds / self.floor_seconds


ASKING = (
    *("--help", "pause", "status", "status --json", "pair", "pair --list", "setup", "history", "history 1"),
    *("battery status", "battery history", "battery change alkaline", "battery calibrate 3.1"),
    *("motor stop", "motor history", "motor new-shark --yes", "voice remove"),
)
REFUSED_BETWEEN_GAMES = ("resume", "eaten", "spare", "doubt white", "park nowhere", "unpair 99")
COMMANDS = (
    Command("stop", aim=3),
    *(Command(words, aim=8) for words in ASKING),
    *(Command(words, aim=8, exit_codes=(1,)) for words in REFUSED_BETWEEN_GAMES),
    Command("doctor", "libraries", exit_codes=(0, 3)),
    Command("calibrate --video setup.mp4 --out board.json --force", "decode setup.mp4"),
    Command("referee game.mp4 --calibration board.json", "decode game.mp4"),
    Command("history --export csv", "read_games"),
    Command("history 1 --clip clip.mp4 --force", "encode clip.mp4"),
    Command("backup backup.zip --force", "zip_up simulated/history.sqlite"),
    Command("restore backup.zip", "read_games"),
    Command("report --out report.zip --force", "zip_up report.zip", with_daemon=True),
    Command("battery replay log.csv", "read_csv log.csv"),
)
READINGS = (
    *("status", "power", "power_history", "history", "scoreboard", "records", "suggestion", "games/1"),
    *("calibration", "aim", "words", "voice", "phones", "report", "report/game/0", "games/1/bites/0/0"),
    *("camera", "camera?view=overlay", "camera?view=above"),
    *("games/1/bites/0/clip.mp4", "report.zip", "export.csv", "export.json"),
)
ROUTES = (
    "GET /",
    *(f"GET /api/v1/{name}" for name in READINGS),
    *(f"POST /api/v1/{name}" for name in ("stop", "pause", "choose", "invite")),
)
EMPTY_ROUTE = "GET /api/v1/languages"


def run(command: list[str], exit_codes: tuple[int, ...] = (0,)) -> tuple[float, float]:
    """Its CPU seconds and peak megabytes."""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        errors = process.stderr.read() if process.stderr else ""
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in exit_codes:
        sys.exit(f"`{' '.join(command)}` ended with {process.returncode}. {errors}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def tool(module: str, *words: str) -> list[str]:
    return [sys.executable, "-m", f"tools.benchmarks.{module}", *words]


def floor_seconds(floor: str) -> float:
    bare = [sys.executable, "-c", f"import {BARE_PYTHON}"]
    return run(bare if floor == BARE_PYTHON else tool("floors", *floor.split()))[0]


class Daemon:
    def __init__(self, pid: int, port: int) -> None:
        self._clock, self._port = (~pid << 3) | 2, port  # as clock_getcpuclockid(3) makes it

    @cached_property
    def _token(self) -> str:
        return subprocess.check_output([SHARKBOARD, "pair", "--token=Bench"], text=True).strip()

    def cpu_seconds(self) -> float:
        return time.clock_gettime(self._clock)

    def time_command(self, command: Command) -> Cost:
        runs: list[Cost] = []
        while len(runs) < MAX_RUNS and sum(one.seconds for one in runs) < ENOUGH_SECONDS:
            began = self.cpu_seconds()
            seconds, megabytes = run([SHARKBOARD, *command.words.split()], command.exit_codes)
            seconds += self.cpu_seconds() - began if command.with_daemon else 0
            runs.append(Cost(seconds, floor_seconds(command.floor), megabytes))
        return Cost(min(one.seconds for one in runs), min(one.floor_seconds for one in runs), megabytes)

    def time_route(self, route: str) -> Cost:
        runs: list[Cost] = []
        while len(runs) < MAX_RUNS and sum(one.seconds for one in runs) < ENOUGH_SECONDS:
            runs.append(Cost(self._request(route), self._request(EMPTY_ROUTE)))
        return Cost(median(one.seconds for one in runs), median(one.floor_seconds for one in runs))

    def _request(self, route: str) -> float:
        """The daemon's CPU seconds for it."""
        headers = {"Authorization": f"Bearer {self._token}"}
        began = self.cpu_seconds()
        with closing(HTTPConnection("127.0.0.1", self._port)) as connection:
            method, path = route.split()
            connection.request(method, path, headers=headers)
            reply = connection.getresponse()
            while reply.read(65536):
                pass
        if reply.status != 200:
            sys.exit(f"{route} was answered with {reply.status}.")
        time.sleep(0.025)  # Lets the daemon finish, and keeps under its limit on requests.
        return self.cpu_seconds() - began


@contextmanager
def open_daemon(state: Path, *options: str) -> Iterator[Daemon]:
    serve = [SHARKBOARD, "daemon", "--listen=127.0.0.1:0", *options]
    environment = os.environ | {"SHARKBOARD_STATE": str(state)}
    with subprocess.Popen(serve, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            page = next(line for line in process.stdout or () if line.startswith("The page is at"))
            yield Daemon(process.pid, int(page.partition("127.0.0.1:")[2].partition(".")[0]))
        finally:
            process.terminate()


def time_start_up() -> Cost:
    """Of a real daemon with no devices, on the simulated one's history. That one first learns its table."""
    with open_daemon(Path("simulated").resolve(), "--settings=no-camera.toml") as daemon:
        seconds = daemon.cpu_seconds()
    return Cost(seconds, floor_seconds("libraries"))


def measure(daemon: Daemon, size: int, picked: tuple[str, ...]) -> dict[Command | str, Cost]:
    print(f"Measuring at {size} times the usual size.", file=sys.stderr)
    run(tool("inputs", ".", str(size)))
    costs: dict[Command | str, Cost] = {"daemon, until it is ready": time_start_up()}
    costs |= {one: daemon.time_command(one) for one in COMMANDS if one.words.startswith(picked)}
    return costs | {route: daemon.time_route(route) for route in ROUTES if route.startswith(picked)}


def misses(usual: Cost, large: Cost, aim: float | None) -> Iterator[str]:
    if aim and max(usual.ratio, large.ratio) > aim:
        yield f"over its aim of {aim}"
    if large.seconds > MAX_TIME_GROWTH * usual.seconds:
        yield "time grows too fast"
    if large.megabytes > MAX_MEMORY_GROWTH * usual.megabytes:
        yield "memory grows too fast"


def main() -> None:
    picked = tuple(sys.argv[1:]) or ("",)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("settings.toml").write_text("[speech]\nvolume = 0\n")
        Path("no-camera.toml").write_text("[speech]\nvolume = 0\n[camera]\nsource = 'none'\n")
        os.environ.update(SHARKBOARD_STATE=folder, SHARKBOARD_SETTINGS=f"{folder}/settings.toml")
        os.environ.update(PYTHONPATH=str(CHECKOUT), OPENBLAS_NUM_THREADS="1")
        with open_daemon(Path(folder), "--simulate", "--seed=1") as daemon:
            subprocess.run([SHARKBOARD, "play"], capture_output=True, check=True)
            usual, large = measure(daemon, 1, picked), measure(daemon, LARGE, picked)
    print(f"{'':56} {'usual':>19} {'ten times':>19}")
    missed = False
    for job, cost in usual.items():
        name, aim = (job.words, job.aim) if isinstance(job, Command) else (job, None)
        remarks = ", ".join(misses(cost, large[job], aim))
        memory = f"{cost.megabytes:4.0f} and {large[job].megabytes:.0f} MB" if cost.megabytes else ""
        print(f"{name:56} {cells(cost)} {cells(large[job])} {memory} {remarks.upper()}")
        missed |= bool(remarks)
    sys.exit(missed)


def cells(cost: Cost) -> str:
    return f"{cost.seconds * 1000:7.0f} ms {cost.ratio:6.1f} ×"


if __name__ == "__main__":
    main()
