"""What a backup holds, and how one is made. docs/internals/storage.md gives the format."""

import json
import re
import shutil
import time
import zipfile
from base64 import b64decode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sharkboard.devices import power_file
from sharkboard.game.record import GameRecord, Json
from sharkboard.history import store
from sharkboard.history.clips import Replay
from sharkboard.history.store import Store, damaged_games
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.paths import SIMULATED, state_folder
from sharkboard.settings import choices
from sharkboard.settings.backlog import writing
from sharkboard.settings.reader import load_settings
from sharkboard.settings.sections import Settings
from sharkboard.speech.recordings import FOLDER as WORDS
from sharkboard.speech.recordings import read_clip
from sharkvision.calibration import load_calibration
from sharkvision.errors import VisionError
from sharkvision.files import UnusableFileError, draft_file

VERSION = 1
MANIFEST, SETTINGS, CALIBRATION = "sharkboard-backup.json", "settings.toml", "board.json"
_NAME = r"\w[\w.-]*"


@dataclass(frozen=True)
class Part:
    """A kind of file that a backup holds."""

    name: str
    """What the part is called in messages."""
    patterns: tuple[str, ...]
    """Globs within the state folder, where `*` is a plain name."""
    check: Callable[[Path], object] = lambda path: None
    """Raises an error if the daemon could not use the file."""
    merge: Callable[[Path, Path], object] | None = None
    """Adds a restored file to the one in place. By default it replaces that."""


def _check_settings(path: Path) -> None:
    """Saving a calibration where they say must not overwrite another file of the state folder."""
    place = load_settings(path).camera.calibration_file
    its_own = place.suffix == ".json" and place.name not in (choices.NAME, "phones.json", power_file.NAME)
    if "\0" in str(place) or (not its_own and place.resolve().is_relative_to(state_folder().resolve())):
        cure = "Give it a name of its own that ends in .json."
        raise SharkboardError(f"{path} names {place.name!r:.60} as the calibration. {cure}")


def _check_word(path: Path) -> None:
    if read_clip(path) is None:
        raise UnusableFileError(path, "damaged")


def _also_simulated(*patterns: str) -> tuple[str, ...]:
    return (*patterns, *(f"{SIMULATED}/{pattern}" for pattern in patterns))


HISTORY = Part("history", _also_simulated(store.NAME), lambda path: Store(path.parent).check())
PARTS = (
    Part("settings", (SETTINGS,), _check_settings),
    Part("calibration", (CALIBRATION,), load_calibration),
    Part("choices", _also_simulated(choices.NAME), choices.read_choices),
    HISTORY,
    Part("cells and motor", (power_file.NAME,), power_file.read_power_file, power_file.merge_power_file),
    Part("recorded words", _also_simulated(f"{WORDS}/*/*.wav"), _check_word),
    Part(
        "natural voices",
        _also_simulated(*(f"piper/voices/*/{name}" for name in ("*.onnx", "*.onnx.json", "MODEL_CARD"))),
    ),
)


@dataclass
class Transferred:
    """What a backup or a restore has copied."""

    parts: list[str] = field(default_factory=list)
    games: int = 0
    notes: list[str] = field(default_factory=list)

    def add(self, part: Part) -> None:
        if part.name not in self.parts:
            self.parts.append(part.name)

    def __str__(self) -> str:
        games = f"history ({self.games} game{'s' * (self.games != 1)})"
        return ", ".join(games if part == HISTORY.name else part for part in self.parts)


def part_of(name: str) -> Part | None:
    """The part that a file's name in a backup belongs to, or None if no backup holds such a file."""
    for part in PARTS:
        if any(re.fullmatch(re.escape(pattern).replace(r"\*", _NAME), name) for pattern in part.patterns):
            return part
    return None


def check_part(part: Part, path: Path) -> SharkboardError | None:
    try:
        part.check(path)
    except UnusableFileError as error:
        if error.cause == "damaged":
            return SharkboardError(f"{error}.", "storage_damaged", file=str(path))
        return SharkboardError(f"{error}.")
    except VisionError as error:
        return SharkboardError(str(error))
    except SharkboardError as error:
        return error
    return None


def calibration_place(settings_file: Path | None) -> Path:
    try:
        return load_settings(settings_file).camera.calibration_file
    except SharkboardError:
        return Settings().camera.calibration_file


def make_backup(
    target: Path, settings_file: Path | None, waiting: dict[str, Sequence[Json]], *notes: str
) -> Transferred:
    """Safe while the daemon runs. `waiting` has the games that it has yet to write, by history file."""
    transferred = Transferred(notes=[*notes])
    # Beside the target, since a Pi's /tmp is in memory.
    with writing(target), draft_file(target) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name, part, path in _sources(settings_file, waiting):
            if part is not HISTORY:
                _add(archive, name, part, path, transferred)
            elif copy := _copy_history(path, draft.parent / name, waiting.get(name, ()), transferred):
                _add(archive, name, part, copy, transferred)
        if not transferred.parts:
            why = next(iter(transferred.notes), "Check that this is the right computer and user.")
            raise SharkboardError(f"There is nothing to back up in {state_folder()}. {why}")
        if transferred.notes and target.exists():
            cure = f"{target} may hold more, so it is not replaced. Give the backup another name."
            raise SharkboardError(f"{transferred.notes[0]} {cure}")
        manifest = {"version": VERSION, "at": round(time.time()), "files": sorted(archive.namelist())}
        archive.writestr(MANIFEST, json.dumps(manifest))
    return transferred


def _sources(
    settings_file: Path | None, waiting: dict[str, Sequence[Json]]
) -> Iterator[tuple[str, Part, Path]]:
    folder = state_folder()
    elsewhere = {SETTINGS: settings_file, CALIBRATION: calibration_place(settings_file)}
    for part in PARTS:
        for pattern in part.patterns:
            if pattern in elsewhere:
                if (path := elsewhere[pattern]) and (path.exists() or pattern == SETTINGS):
                    yield pattern, part, path
                continue
            # Unlike a recursive search, a glob follows folders that are links.
            found = {path.relative_to(folder).as_posix() for path in folder.glob(pattern)}
            names = found | {pattern} if waiting.get(pattern) else found
            yield from ((name, part, folder / name) for name in sorted(names) if part_of(name))


def _copy_history(path: Path, place: Path, waiting: Sequence[Json], transferred: Transferred) -> Path | None:
    place.parent.mkdir(exist_ok=True)
    copy = Store(place.parent)
    try:
        if path.exists():
            Store(path.parent).copy_to(copy.path)
            copy.check()
    except SharkboardError as error:
        if error.kind in ("storage_full", "storage_unwritable") and error.figures["file"] == str(place):
            raise
        transferred.notes.append(f"Left out: {str(error).replace(str(place), str(path))}")
        place.unlink(missing_ok=True)
    for game in waiting:
        number = copy.save(GameRecord(game["uid"], tuple(game["events"])), game["id"])
        replays = [
            Replay(one["fish"], one["fps"], [*map(b64decode, one["jpegs"])]) for one in game["replays"]
        ]
        copy.save_replays(number, replays)
    whole, damaged = copy.verify()
    transferred.games += whole
    if damaged:
        transferred.notes.append(str(damaged_games(damaged)))
    return place if place.exists() else None


def _add(archive: zipfile.ZipFile, name: str, part: Part, path: Path, transferred: Transferred) -> None:
    try:
        source = path.open("rb")
    except OSError as error:
        transferred.notes.append(f"Left out: {path} cannot be read ({error.strerror}). Check its rights.")
        return
    with source:
        if fault := check_part(part, path):
            transferred.notes.append(f"Left out: {fault}")
            return
        with archive.open(name, "w", force_zip64=part is HISTORY) as member:
            shutil.copyfileobj(source, member)
    transferred.add(part)
