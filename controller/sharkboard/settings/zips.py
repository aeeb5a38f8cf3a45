"""Reads a backup or a report: a zip file with a manifest, also one that was unpacked and packed again."""

import errno
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from sharkboard.protocol.errors import SharkboardError
from sharkvision.files import MAX_JSON_BYTES, UnusableFileError, parse_json

_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, OverflowError)
_JUNK_FILES = ("__MACOSX", "Thumbs.db", "desktop.ini")


@contextmanager
def reading(path: Path) -> Iterator[IO[bytes]]:
    """Whatever shows the file to be damaged, here or in the caller's block, becomes one refusal."""
    try:
        with path.open("rb") as file:
            yield file
    except (*_DAMAGE, OSError, UnusableFileError) as error:
        if isinstance(error, UnusableFileError) and error.cause == "newer":
            raise SharkboardError(f"{error}. Upgrade Sharkboard.") from error
        if isinstance(error, IsADirectoryError):  # Safari unpacks what it downloads.
            raise SharkboardError(f"{path} is a folder. Pack it into a zip file, and name that.") from error
        if isinstance(error, OSError) and error.errno not in (None, errno.EINVAL):  # or else a bad offset
            message = f"{path} cannot be read ({error.strerror}). Check its name and rights."
            raise SharkboardError(message) from error
        raise SharkboardError(f"{path} is cut off or damaged. Use another copy.") from error


class Bundle:
    """Packing again puts a folder round the files, and adds the computer's own hidden ones."""

    def __init__(self, path: Path, file: IO[bytes], kind: str) -> None:
        """`kind` is `backup` or `report`, which names both the manifest and the command that makes one."""
        self._path, self._manifest = path, f"sharkboard-{kind}.json"
        foreign = SharkboardError(f"{path} is no Sharkboard {kind}. Name a file from `sharkboard {kind}`.")
        if file.read(2) != b"PK":
            raise foreign
        self._zip = zipfile.ZipFile(file)
        files = {member.filename.replace("\\", "/"): member for member in self._zip.infolist()}
        if not (found := [name for name in files if name.rpartition("/")[2] == self._manifest]):
            raise foreign
        if len(found) > 1:
            raise SharkboardError(f"{path} holds {len(found)} {kind}s. Pack the one that you want by itself.")
        folder = found[0].removesuffix(self._manifest)
        inside = {name.removeprefix(folder): one for name, one in files.items() if name.startswith(folder)}
        self.members = {name: member for name, member in inside.items() if not _is_junk(name)}

    def manifest(self, version: int) -> dict[str, Any]:
        with self.open(self._manifest) as file:
            return parse_json(file.read(MAX_JSON_BYTES), self._path, dict, version)

    def open(self, name: str) -> IO[bytes]:
        if self.members[name].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile  # The other methods unpack without a bound.
        return self._zip.open(self.members[name])

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read(self.members[name].file_size + 1)


def _is_junk(name: str) -> bool:
    """Also a folder's own entry, whose name ends in a slash."""
    parts = name.split("/")
    return parts[0] in _JUNK_FILES or parts[-1] in ("", *_JUNK_FILES) or parts[-1].startswith(".")
