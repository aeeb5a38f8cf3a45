"""`sharkboard record`: films a table's set-up and games, and notes the truth as a person types it.

Unlike a report it needs no calibration and owes nothing to the referee, so it also serves a table on which
they fail.
"""

import itertools
import json
import math
import re
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

import typer

from sharkboard.app.signals import exit_on_signals
from sharkboard.cli.options import CameraName, SettingsFile
from sharkboard.protocol import requests
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.rules import MIN_PLAYERS
from sharkboard.settings.reader import load_settings
from sharkboard.settings.sections import BoardSettings
from sharkvision.files import UnusableFileError, read_json, write_atomically
from sharkvision.sources.camera import open_camera
from sharkvision.sources.clip import ClipWriter
from sharkvision.sources.live import GIVE_UP_SECONDS, STALE_SECONDS, LiveCamera

VERSION, RATE, MAX_MINUTES = 1, 15, 10
AFTER_THE_END_SECONDS = 3.0
"""A referee's verdict may come this long after the last bite."""


def record(
    folder: Annotated[Path, typer.Argument(help="The table's folder. New games are added to it.")],
    spaces: Annotated[int | None, typer.Option(help="The number of spaces round the track.")] = None,
    fish: Annotated[str | None, typer.Option(help="The colours, such as red,yellow,green,blue.")] = None,
    dice: Annotated[bool, typer.Option("--dice", help="The dice are thrown in the camera's view.")] = False,
    camera: CameraName = None,
    settings: SettingsFile = None,
) -> None:
    """Film a table's set-up and games, so that they can become tests of the referee."""
    chosen, facts = load_settings(settings), folder / "table.json"
    given = {key: value for key, value in (("spaces", spaces), ("fish", fish)) if value is not None}
    wanted = chosen.camera
    exit_on_signals()  # an MP4 that is not closed cannot be played
    try:
        board = requests.read(BoardSettings, dict(chosen.board) | given)
        if facts.exists():
            board = _known_board(facts, given, dice)
        elif (folder / "setup.mp4").exists():
            raise SharkboardError(
                f"{folder} has a setup.mp4 but no table.json. Remove it, or use another folder."
            )
        with open_camera(camera or wanted.source, wanted.size, wanted.fps, wanted.mains_hertz) as live:
            folder.mkdir(parents=True, exist_ok=True)
            if not facts.exists():
                _record_set_up(live, folder, board, dice)
            while True:
                _record_game(live, folder, board.fish, chosen.game.draw_seconds)
    except (EOFError, KeyboardInterrupt):
        print()
        if not facts.exists():
            raise SharkboardError("The set-up was not finished. Run the command again to film it.") from None
        print(f"The recordings are in {folder}.")
    except OSError as error:
        raise SharkboardError(f"Cannot write in {folder}: {error.strerror}. Use another folder.") from error


def _known_board(path: Path, given: dict[str, Any], dice: bool) -> BoardSettings:
    def parse(facts: dict[str, Any]) -> tuple[BoardSettings, object]:
        board = BoardSettings.model_validate({key: facts.get(key) for key in ("spaces", "fish")})
        return board, facts.get("dice")

    try:
        board, has_dice = read_json(path, parse, VERSION)
    except UnusableFileError as error:
        raise SharkboardError(f"{error}. Mend it, or use another folder.") from error
    if requests.read(BoardSettings, dict(board) | given) != board:
        raise SharkboardError(f"{path} has other spaces or fish. Use another folder for another table.")
    if dice and not has_dice:
        raise SharkboardError(f"{path} was set up without dice. Leave out --dice, or use another folder.")
    return board


@dataclass
class _Notes:
    """What the person at the keyboard has entered about a game so far."""

    players: Sequence[str]
    shark_starts: float = 0.0
    eaten: dict[str, float] = field(default_factory=dict)

    @property
    def decided(self) -> float | None:
        """When the last fish but one was eaten."""
        return next(itertools.islice(self.eaten.values(), len(self.players) - 2, None), None)


@dataclass
class _Take:
    clip: ClipWriter
    began: float
    running: bool = True
    failure: str | None = None
    """Why the film is not complete."""

    @property
    def now(self) -> float:
        return round(time.monotonic() - self.began, 2)

    def film(self, camera: LiveCamera) -> None:
        while self.running:
            if self.now > 60 * MAX_MINUTES:
                self.running, self.failure = False, f"A recording ends after {MAX_MINUTES} minutes."
            elif frame := camera.newest(STALE_SECONDS):
                self.clip.write(frame)
            elif self.running:  # Ctrl-C ends rpicam-vid too.
                self.failure = self.failure or camera.trouble()


@contextmanager
def _filming(camera: LiveCamera, path: Path) -> Iterator[_Take]:
    """Films in a background thread. The file is playable even if an error or Ctrl-C ends the block."""
    if (first := camera.newest(GIVE_UP_SECONDS)) is None:
        raise SharkboardError(camera.trouble() or f"The {camera.name} gives no picture. Check its cable.")
    with closing(ClipWriter(path, first, RATE)) as clip, ThreadPoolExecutor(1) as thread:
        filmed = thread.submit((take := _Take(clip, first.t)).film, camera)
        try:
            yield take
        finally:
            take.running = False
            filmed.result()


def _record_set_up(camera: LiveCamera, folder: Path, board: BoardSettings, dice: bool) -> None:
    input("Set-up. Clear the board of fish and put the shark behind the start line. Then press Enter. ")
    with _filming(camera, draft := folder / "setup.unfinished.mp4") as take:
        print("Recording. Let the shark swim once round, and stop it.")
        print(f"Put the fish on their start spaces, one by one: {', '.join(board.fish)}.")
        input(("Throw the dice once. " if dice else "") + "Take your hands away, and press Enter. ")
    if take.failure:
        raise SharkboardError(f"The set-up was not recorded whole. {take.failure} Then record it again.")
    draft.replace(folder / "setup.mp4")
    _save(folder / "table.json", spaces=board.spaces, fish=board.fish, dice=dice)


def _record_game(camera: LiveCamera, folder: Path, fish: Sequence[str], draw_seconds: float) -> None:
    name = next(f"game{n}" for n in itertools.count(1) if not any(folder.glob(f"game{n}.*")))
    print(f"\n{name}. " + "  ".join(f"{n} {colour}" for n, colour in enumerate(fish, 1)) + "  (Ctrl-C ends)")
    prompt = "Put the fish on. Type the numbers of those that play (none for all), and press Enter. "
    while len(players := _fish_typed(input(prompt), fish, fish)) < MIN_PLAYERS:
        print(f"A game needs at least {MIN_PLAYERS} of the fish above.")
    notes, ending = _Notes(players), None
    with _filming(camera, folder / f"{name}.mp4") as take:
        try:
            _watch_game(take, fish, notes)
        except (EOFError, KeyboardInterrupt, SystemExit) as error:  # What has been typed is saved first.
            ending = error
            print()
    eaten, decided = notes.eaten, notes.decided
    if take.failure or decided is None:
        print(f"{take.failure or 'The game was not decided.'} {name}.mp4 is kept, with no truth file.")
    else:
        winner = next((one for one in players if eaten.get(one, math.inf) > decided + draw_seconds), None)
        bites = [{"fish": one, "t": t} for one, t in eaten.items() if one != winner]
        times = {
            "shark_starts": notes.shark_starts,
            "decided": decided,
            "seconds": round(take.clip.seconds, 2),
        }
        _save(folder / f"{name}.json", players=players, eaten=bites, winner=winner, moves=[], **times)
        print(f"Saved {name}: {f'{winner} wins' if winner else 'a draw'}.")
    if ending:
        raise ending


def _watch_game(take: _Take, fish: Sequence[str], notes: _Notes) -> None:
    input("Recording. Press Enter as the shark sets off. ")
    notes.shark_starts, eaten, players = take.now, notes.eaten, notes.players
    print(
        "As the mouth covers a fish wholly, enter its number (12 for two at once). Enter alone ends the game."
    )
    while len(eaten) < len(players) and (typed := input("> ").strip()):
        caught = _fish_typed(typed, fish, [one for one in players if one not in eaten])
        eaten |= dict.fromkeys(caught, take.now)
        print(f"Eaten: {', '.join(caught)}." if caught else "That is not the number of a fish in the game.")
    if notes.decided is not None:
        time.sleep(max(notes.decided + AFTER_THE_END_SECONDS - take.now, 0))


def _fish_typed(typed: str, fish: Sequence[str], allowed: Sequence[str]) -> list[str]:
    """All the allowed fish for an empty line, and none for a line with anything else in it."""
    numbers = {str(n): colour for n, colour in enumerate(fish, 1) if colour in allowed}
    keys = set(re.sub(r"[\s,]", "", typed)) if typed.strip() else set(numbers)
    return [colour for key, colour in numbers.items() if key in keys] if keys <= set(numbers) else []


def _save(path: Path, **facts: object) -> None:
    write_atomically(path, json.dumps({"version": VERSION, **facts}, indent=1) + "\n")
