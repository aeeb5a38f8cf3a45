"""What scripts can rely on in every command: its JSON, its exit code, and that it replaces no file unasked.

The `--json` and `--force` options themselves are in `options`. This module is quick to import.
"""

import json
import os
from collections.abc import Iterable, Mapping
from enum import IntEnum
from pathlib import Path

from sharkboard.protocol.errors import SharkboardError


class ExitCode(IntEnum):
    OK = 0
    FAILED = 1
    """The command could not be carried out. Raise SharkboardError for this one."""
    USAGE = 2
    """The command line is wrong."""
    WARNING = 3
    """It was carried out, and something needs attention."""
    FAULT = 4
    """It was carried out, and found a fault that prevents play."""
    INTERRUPTED = 130


def print_json(fields: Mapping[str, object], *, simulated: bool) -> None:
    """One object on one line. With `--json`, nothing else goes to standard output."""
    print(json.dumps({**fields, "simulated": simulated}), flush=True)


def show(as_json: bool, fields: Mapping[str, object], lines: Iterable[str], *, simulated: bool) -> None:
    """A command's result: its `fields` for a program, or else its `lines` for a person."""
    if as_json:
        print_json(fields, simulated=simulated)
    else:
        print(*lines, sep="\n")


def check_output_file(path: Path, *, force: bool) -> None:
    """Call it before the work that is to fill `path`. Even `force` replaces nothing but a plain file."""
    try:
        if path.is_dir():
            raise SharkboardError(f"{path} is a folder. Name a file in it.")
        if not path.parent.is_dir():
            raise SharkboardError(f"There is no folder {path.parent}. Name a file in a folder that exists.")
        if os.path.lexists(path) and not path.is_file():
            raise SharkboardError(f"{path} exists already, and is no plain file. Choose another name.")
        if path.exists() and not force:
            raise SharkboardError(
                f"{path} exists already. Choose another name, or add --force to replace it."
            )
    except OSError as error:
        raise SharkboardError(f"{path} cannot be written ({error.strerror}). Name another file.") from error
