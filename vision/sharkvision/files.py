"""How every file is written and read: whole or not at all, and with one account of what can be wrong."""

import glob
import json
import os
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, Literal, TypeVar

MAX_JSON_BYTES = 20_000_000
"""Fixed: many times the largest file, a calibration."""
_ABANDONED_SECONDS = 3600
"""Fixed: no write takes this long."""
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_CAUSES = {
    "unreadable": "cannot be read",
    "damaged": "is empty, cut off or damaged",
    "newer": "is from a newer Sharkboard",
}

Value = TypeVar("Value")


class UnusableFileError(Exception):
    """A stored file is there, but cannot be used. The message has the cause; the caller adds the cure."""

    def __init__(
        self, path: Path, cause: Literal["unreadable", "damaged", "newer"], detail: str = ""
    ) -> None:
        super().__init__(f"{path} {_CAUSES[cause]}" + (f" ({detail})" if detail else ""))
        self.path, self.cause = path, cause


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write. A power cut or an error leaves the old one at `path` or this one, never a part."""
    _sweep_drafts(path)
    draft = path.parent / f".{path.name}.{os.getpid()}-{threading.get_ident()}.new"
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    if not hasattr(os, "O_DIRECTORY"):  # Windows cannot open a folder.
        return
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


@contextmanager
def workspace(folder: Path) -> Iterator[Path]:
    """An empty folder for work in progress. If a killed run leaves it behind, the next one removes it."""
    remove(folder)
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def draft_file(path: Path) -> Iterator[Path]:
    """Where to write a file that a person asked for. It moves to `path` when done, and nothing is hidden."""
    with workspace(path.with_name(f"{path.name}.sharkboard-unfinished")) as folder:
        with (draft := folder / "draft").open("wb") as file:
            yield draft
            os.fsync(file.fileno())
        draft.replace(path)


def remove(path: Path) -> None:
    """A file or a whole folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def write_atomically(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


def read_json(path: Path, parse: Callable[[dict[str, Any]], Value], version: int = 1) -> Value:
    """Raises FileNotFoundError or UnusableFileError. `parse` raises ValueError, as pydantic does."""
    try:
        with path.open("rb") as file:
            return parse_json(file.read(MAX_JSON_BYTES), path, parse, version)
    except FileNotFoundError:
        raise
    except OSError as error:
        raise UnusableFileError(path, "unreadable", error.strerror or "") from error


def parse_json(content: bytes, path: Path, parse: Callable[[dict[str, Any]], Value], version: int) -> Value:
    """As `read_json`, of what has been read from `path`."""
    try:
        fields = json.loads(content)
        if not isinstance(fields, dict):
            raise UnusableFileError(path, "damaged")
        if isinstance(stated := fields.get("version"), int) and stated > version:
            raise UnusableFileError(path, "newer")
        return parse(fields)
    except (ValueError, RecursionError) as error:
        raise UnusableFileError(path, "damaged") from error


def encoding_of(content: bytes) -> str:
    """Of a text that a person saved. Among all encodings, "rød" would be read as "rřd"."""
    from charset_normalizer import from_bytes  # Slow to import, and most commands read no text.

    best = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False).best()
    return best.encoding if best else "cp1252"


def _sweep_drafts(path: Path) -> None:
    """Each writer has a draft of its own, and one that is killed leaves it behind."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.*.new"):
        with suppress(OSError):
            if abs(time.time() - draft.stat().st_mtime) > _ABANDONED_SECONDS:
                draft.unlink()
