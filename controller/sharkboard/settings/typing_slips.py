"""Turns a settings file as people type it into strict TOML, line for line. Quick to import."""

import json
import re
import tomllib
from pathlib import Path

from sharkboard.protocol.errors import SharkboardError
from sharkvision.files import encoding_of

Key = tuple[str, ...]
VERSION = 1
MAX_BYTES = 64_000

GROUPED = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
"""Such as 1,200. It stays text, since only the reader knows whether the setting goes up to thousands."""

# No pattern here backtracks, so that the time grows only with the length of a line.
_SECTION = re.compile(r"\[([\w\s.-]++)\]\s*+(#.*)?")
_SETTING = re.compile(r"([\w\s.-]++)[=:](.*)")
_NUMBER = re.compile(r"([+-]?)(?:0(?=\d))*+(\d++(?:[.,]\d++)?)")  # TOML refuses a leading zero.
_DOUBLE, _SINGLE = '"“”„', "'‘’"
_CLOSING = r"(?=\s*+(?:[,\]}#=]|$))|$"
_QUOTED = re.compile(
    rf"#.*|\u00a0|[{_DOUBLE}](?P<double>(?:\\.?+|[^\\])*?)(?P<end>[{_DOUBLE}]{_CLOSING})"
    rf"|[{_SINGLE}](?P<single>.*?)(?P<single_end>[{_SINGLE}]{_CLOSING})"
)


def read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SharkboardError(
            f"Cannot read the settings file {path}: {error.strerror}. Check its name and rights.",
            "settings_unreadable",
            file=str(path),
        ) from error
    text = raw.decode(encoding_of(raw), errors="replace").removeprefix("\ufeff")
    if len(raw) > MAX_BYTES or "\0" in text:
        raise SharkboardError(
            f"{path} is not a settings file: those are text of at most 64 kB. Check its name.",
            "settings_unreadable",
            file=str(path),
        )
    if not text.strip():
        raise SharkboardError(
            f"{path} is empty. Restore it, or write `version = {VERSION}` in it for the defaults.",
            "settings_empty",
            file=str(path),
        )
    return text


def may_name_motor(path: Path | None) -> bool:
    """False only if there is no file, or it can be read and nothing in it hints at one, even misplaced."""
    try:
        typed = tomllib.loads(mend(read_text(path))[0]) if path else {}
        return re.search("motor|gpio", repr(typed), re.IGNORECASE) is not None
    except (SharkboardError, ValueError, RecursionError):
        return True


def mend(text: str) -> tuple[str, dict[Key, int]]:
    """Also gives the line on which each section and key stands."""
    mended: list[str] = []
    lines: dict[Key, int] = {}
    section: Key = ()
    for number, typed in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        line = typed.strip()
        if found := _SECTION.fullmatch(line):
            section = _key(found[1])
            lines[section] = number
            line = f"[{_written(section)}]"
        elif found := _SETTING.fullmatch(line):
            key = _key(found[1])
            lines.setdefault(section + key[:1], number)
            lines[section + key] = number
            line = f"{_written(key)} = {_value(found[2].strip())}"
        else:
            line = _straightened(line)
        mended.append(line)
    return "\n".join(mended), lines


def _key(typed: str) -> Key:
    return tuple(re.sub(r"[\s-]+", "_", part.strip()) for part in typed.lower().split("."))


def _written(key: Key) -> str:
    return ".".join(json.dumps(part, ensure_ascii=False) for part in key)


def _straightened(typed: str) -> str:
    """Curly quotes round a text become straight ones. Those inside it, as in Søren’s, belong to it."""

    def straighten(found: re.Match[str]) -> str:
        if found["double"] is not None:
            return f'"{found["double"]}' + '"' * len(found["end"])
        if found["single"] is not None:
            return f"'{found['single']}" + "'" * len(found["single_end"])
        return found[0].replace("\u00a0", " ")

    return _QUOTED.sub(straighten, typed)


def _value(typed: str) -> str:
    """A bare word becomes text, also `true`: only the reader knows which settings are yes or no."""
    if typed.startswith((*_DOUBLE, *_SINGLE, "[", "{")):
        typed = _straightened(typed)
    bare = typed.partition("#")[0].strip()
    if found := re.fullmatch(r"\[([\w\s,.=-]++)\]", bare):  # As a list without brackets: [red, yellow]
        return json.dumps(found[1].strip(), ensure_ascii=False)
    if (found := _NUMBER.fullmatch(bare.strip("\"'"))) and not GROUPED.fullmatch(found[0]):
        return found[1] + found[2].replace(",", ".")
    if not bare or bare[0] in "\"'[{":
        return typed
    return json.dumps(bare, ensure_ascii=False)
