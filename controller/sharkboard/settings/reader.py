"""Reads the settings file. It either works, or one line names the place and the cure."""

import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from enum import Enum
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo

from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.model import explain
from sharkboard.protocol.paths import settings_file
from sharkboard.settings.sections import Settings
from sharkboard.settings.typing_slips import GROUPED, VERSION, Key, mend, read_text

Defaults = dict[str, dict[str, Any]]
"""Values by section and key, in place of the usual ones."""
_DEVICE_SECTIONS = ("motor", "meter", "camera")
_DANISH_BOOLEANS = {"ja": "yes", "nej": "no"}


class _SettingError(Exception):
    def __init__(self, key: Key, problem: str) -> None:
        super().__init__(problem)
        self.key = key


class SettingsFile(NamedTuple):
    settings: Settings
    names_devices: bool
    """It has a section for the motor, the meter or the camera, even one that changes nothing."""


def load_settings(path: Path | None = None, defaults: Defaults | None = None) -> Settings:
    return read_settings_file(path, defaults).settings


def read_settings_file(path: Path | None = None, defaults: Defaults | None = None) -> SettingsFile:
    """Without a path it reads the usual file, if there is one. The file goes before `defaults`."""
    path, defaults = path or settings_file(), defaults or {}
    if path is None:
        return SettingsFile(Settings.model_validate(defaults), names_devices=False)
    text, lines = mend(read_text(path))
    try:
        typed = tomllib.loads(text)
        return SettingsFile(_validate(typed, lines, defaults), not typed.keys().isdisjoint(_DEVICE_SECTIONS))
    except tomllib.TOMLDecodeError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        twice = re.search("twice|overwrite", str(error))
        cure = 'This cannot be read. Write it as key = "value", with its quotes and brackets closed.'
        problem = "This stands twice in the file. Keep one." if twice else cure
    except (RecursionError, ValueError):
        line, problem = 1, "This is not a settings file. Check its name."
    except _SettingError as mistake:
        line, problem = _line_of(mistake.key, lines), str(mistake)
    raise SharkboardError(f"{path}, line {line}: {problem}", "settings_line", file=str(path), line=line)


def _validate(typed: dict[str, Any], lines: Mapping[Key, int], defaults: Defaults) -> Settings:
    version = typed.get("version", VERSION)
    if isinstance(version, int) and version > VERSION:
        raise _SettingError(("version",), f"Version {version} is for a newer Sharkboard. Upgrade Sharkboard.")
    given = _tidy(typed, Settings, ())
    given |= {section: values | given.get(section, {}) for section, values in defaults.items()}
    try:
        settings = Settings.model_validate(given)
    except ValidationError as error:
        raise _SettingError(*explain(error)) from error
    _check_pins(settings, lines)
    return settings


def _tidy(typed: dict[str, Any], model: type[BaseModel], at: Key) -> dict[str, Any]:
    """Refuses unknown keys, and reads each value as what its setting takes."""
    tidied = {}
    for key, value in typed.items():
        if key not in model.model_fields:
            raise _SettingError((*at, key), _unknown(key, model, at))
        kind = model.model_fields[key].annotation
        if section := _section(kind):
            if not isinstance(value, dict):
                raise _SettingError(
                    (*at, key), f"{key} is a section. Write [{key}], with its settings below."
                )
            tidied[key] = _tidy(value, section, (*at, key))
        else:
            if isinstance(value, str) and GROUPED.fullmatch(value):
                value = _as_decimal(value, model.model_fields[key], (*at, key))
            tidied[key] = _coerce(value, kind)
    return tidied


def _as_decimal(typed: str, field: FieldInfo, key: Key) -> float:
    """Refuses a number such as 1,200 for a setting that goes up to thousands."""
    decimal = float(typed.replace(",", "."))
    if any(getattr(limit, "le", 0) >= 1000 for limit in field.metadata):
        problem = f"{key[-1]} cannot be {typed!r}, whose mark may be for thousands or for decimals."
        raise _SettingError(key, f"{problem} Write {decimal * 1000:.0f} or {decimal:g}.")
    return decimal


def _coerce(value: Any, kind: Any) -> Any:
    if kind is bool and isinstance(value, str):
        return _DANISH_BOOLEANS.get(value.strip().lower(), value.strip())
    if kind is bool:
        return value
    if isinstance(value, bool) or (isinstance(value, int | float) and _is_text(kind)):
        return str(value)  # So that the setting's own check says what it takes.
    return value.strip().lower() if isinstance(value, str) and _is_choice(kind) else value


def _is_text(kind: Any) -> bool:
    return kind in (str, Path) or any(map(_is_text, get_args(kind)))


def _section(kind: Any) -> type[BaseModel] | None:
    return kind if isinstance(kind, type) and issubclass(kind, BaseModel) else None


def _is_choice(kind: Any) -> bool:
    if get_origin(kind) is Literal or (isinstance(kind, type) and issubclass(kind, Enum)):
        return True
    return any(map(_is_choice, get_args(kind)))


def _unknown(key: str, model: type[BaseModel], at: Key) -> str:
    homes = [
        f"[{name}]"
        for name, field in Settings.model_fields.items()
        if (section := _section(field.annotation)) and key in section.model_fields
    ]
    if key == "version":
        return "version belongs at the top of the file."
    if homes and at:  # It may be misplaced, or be a guess that another section happens to have.
        known = ", ".join(model.model_fields)
        return f"{key} is unknown in [{at[0]}], which has {known}. There is one under {' or '.join(homes)}."
    if homes:
        return f"{key} belongs under {' or '.join(homes)}."
    if close := get_close_matches(key, model.model_fields, 1):
        return f"There is no setting {key!r:.60}. Did you mean {close[0]}?"
    return f"There is no setting {key!r:.60}. Choose from {', '.join(model.model_fields)}."


def _check_pins(settings: Settings, lines: Mapping[Key, int]) -> None:
    owners: dict[int, str] = {}
    for name, section in settings:
        for pin in getattr(section, "pins", ()):
            if pin in owners:
                named = [(s, k) for s in (name, owners[pin]) for k, v in getattr(settings, s) if v == pin]
                key = next((key for key in named if "pin" in key[1] and key in lines), (name,))
                users = (
                    f"twice in [{name}]" if owners[pin] == name else f"by both [{owners[pin]}] and [{name}]"
                )
                raise _SettingError(key, f"GPIO {pin} is used {users}. Choose a free pin.")
            owners[pin] = name


def _line_of(key: Key, lines: Mapping[Key, int]) -> int:
    return next((lines[key[:n]] for n in range(len(key), 0, -1) if key[:n] in lines), 1)
