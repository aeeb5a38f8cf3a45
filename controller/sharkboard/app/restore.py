"""Puts a backup in place. All of it is checked first, and whatever it replaces is kept."""

import fcntl
import filecmp
import itertools
import os
import shutil
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sharkboard.app.backup import (
    CALIBRATION,
    HISTORY,
    MANIFEST,
    SETTINGS,
    VERSION,
    Part,
    Transferred,
    calibration_place,
    check_part,
    part_of,
)
from sharkboard.history.store import Store
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.paths import REPLACED, RESTORING, state_folder
from sharkboard.settings.backlog import unwritable, writing
from sharkboard.settings.zips import Bundle, reading
from sharkvision.files import UnusableFileError, replacing, workspace

Files = dict[str, tuple[Part, Path]]
"""The unpacked files of a backup, by their names in the zip file."""


@contextmanager
def unpacked(backup: Path) -> Iterator[Files]:
    """Unpacks and checks a backup. It uses the state folder for that, since /tmp may be in memory."""
    with ExitStack() as stack:
        try:
            state_folder().mkdir(parents=True, exist_ok=True)
            stack.callback(os.close, lock := os.open(state_folder(), os.O_RDONLY))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            folder = stack.enter_context(workspace(state_folder() / RESTORING))
            with reading(backup) as file:
                files = _extract(backup, Bundle(backup, file, "backup"), folder)
            for part, path in files.values():
                if fault := check_part(part, path):
                    cause = str(fault).replace(f"{folder}/", "").split(". ")[0].rstrip(".")
                    raise SharkboardError(f"{backup} cannot be used: {cause}. Use another copy.")
        except BlockingIOError as error:
            raise SharkboardError("Another restore is under way. Try again when that is done.") from error
        except OSError as error:
            raise unwritable(state_folder(), error) from error
        except SharkboardError as error:
            raise SharkboardError(f"{error} Nothing was changed.", error.kind, **error.figures) from error
        yield files


def restore_files(files: Files, settings_file: Path) -> Transferred:
    """Copies the files into place. It can be run again after a failure, and skips what is done."""
    transferred, kept = Transferred(), _free_folder()
    places = {name: state_folder() / name for name in files} | {SETTINGS: settings_file}
    if CALIBRATION in files:
        restored_settings = files[SETTINGS][1] if SETTINGS in files else None
        places[CALIBRATION] = _place_for_calibration(restored_settings, settings_file, transferred)
    for name, (part, path) in files.items():
        place = places[name]
        try:
            if part is HISTORY or part.merge:
                _merge(part, path, place, kept / name, transferred)
            elif _replace(path, place.resolve(), kept / name) and name == SETTINGS:
                transferred.notes.append("The settings are new. Check their pins, and restart Sharkboard.")
        except OSError as error:
            raise SharkboardError(f"{unwritable(place, error)} Then restore again.") from error
        except (SharkboardError, UnusableFileError) as error:
            raise SharkboardError(f"{str(error).rstrip('.')}. Then restore again.") from error
        transferred.add(part)
    if kept.exists():
        transferred.notes.append(f"What was replaced is kept in {kept}.")
    return transferred


def _extract(backup: Path, bundle: Bundle, folder: Path) -> Files:
    needed = 2 * sum(member.file_size for member in bundle.members.values())
    if needed > shutil.disk_usage(folder).free:
        room = f"{needed // 10**6 + 1} MB of room in {state_folder()}"
        raise SharkboardError(f"{backup} needs {room}. Free some space.")
    manifest, files = bundle.manifest(VERSION), {}
    for name in (name for name in bundle.members if name != MANIFEST):
        if (part := part_of(name)) is None:
            raise SharkboardError(f"{backup} holds {name!r:.80}, which no backup does. Use another copy.")
        files[name] = part, folder / name
    if manifest.get("version") != VERSION or manifest.get("files") != sorted(files):
        raise ValueError("the manifest lists other files")
    for name, (_, path) in files.items():
        with bundle.open(name) as source, writing(state_folder()):
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("wb") as target:
                shutil.copyfileobj(source, target)
    return files


def _free_folder() -> Path:
    day = state_folder() / REPLACED / time.strftime("%Y-%m-%d")
    return next(path for n in itertools.count(1) if not (path := Path(f"{day}-{n}")).exists())


def _place_for_calibration(restored: Path | None, own: Path, transferred: Transferred) -> Path:
    """Where to restore the calibration. Outside the state folder, only the path in use is accepted."""
    current = calibration_place(own)
    wanted = calibration_place(restored) if restored else current
    if wanted == current or wanted.resolve().is_relative_to(state_folder().resolve()):
        return wanted
    place = state_folder() / CALIBRATION
    transferred.notes.append(
        f"The calibration is in {place}. Move it to {wanted}, where the settings expect it."
    )
    return place


def _replace(path: Path, place: Path, kept: Path) -> bool:
    if place.exists():
        if filecmp.cmp(path, place, shallow=False):
            return False
        _copy(place, kept)
    _copy(path, place)
    return True


def _copy(path: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    with path.open("rb") as source, replacing(place) as file:
        shutil.copyfileobj(source, file)


def _merge(part: Part, path: Path, place: Path, kept: Path, transferred: Transferred) -> None:
    """Merges a restored file into the existing one. If that is damaged, it is moved to `kept` first."""
    if place.exists() and (fault := check_part(part, place)) and fault.kind == "storage_damaged":
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(place, kept)
    if part.merge:
        part.merge(path, place)
        return
    merged = Store(place.parent).merge(Store(path.parent))
    transferred.games += merged["added"]
    if merged["known"]:
        transferred.notes.append(f"Games that were here already: {merged['known']}.")
    if merged["damaged"]:
        transferred.notes.append(f"Games that are damaged in the backup: {merged['damaged']}.")
