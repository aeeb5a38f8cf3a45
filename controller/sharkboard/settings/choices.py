"""What the family chooses on the page. It is kept in a file of its own, and goes before the settings."""

import json
import unicodedata
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator

from sharkboard.protocol import requests
from sharkboard.protocol.names import plain_name
from sharkboard.protocol.options import Options
from sharkboard.protocol.values import Box, Colour, Colours, LanguageCode, OutputId, Spaces, Volume
from sharkboard.settings.sections import Settings
from sharkboard.settings.stored import StoredFile
from sharkvision.files import read_json

NAME, VERSION = "choices.json", 1
MAX_NAME_LENGTH = 24


def _name(typed: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if len(name) > MAX_NAME_LENGTH or any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name):
        raise ValueError(f"A name has at most {MAX_NAME_LENGTH} characters, and no control characters.")
    return name if plain_name(name) else ""


class Choices(Options):
    language: LanguageCode
    volume: Volume
    speaker: OutputId
    sounds: bool
    reminders: bool
    keep_frames: bool
    fish: Box
    spaces: Spaces
    names: dict[Colour, Annotated[str, AfterValidator(_name)]]
    left_out: Colours
    """The fish that play only if a start names them, where no camera sees who plays."""


class ChoiceFile(StoredFile[dict[str, Any]]):
    """Its `value` holds only what differs from the settings."""

    def __init__(self, settings: Settings, folder: Path) -> None:
        self._usual = _usual(settings)
        super().__init__(folder / NAME, {}, _parse, _dump)
        self.current = self._usual.model_copy(update=self.value)

    @property
    def is_read(self) -> bool:
        """False if the file is missing or cannot be used, so that the settings stand in for it."""
        return self.path.exists() and not self.unusable

    def changed(self, changes: dict[str, Any]) -> Choices:
        """Names are added to those there are, and an empty one removes."""
        new = requests.read(Choices, dict(self.current) | changes)
        names = {colour: name for colour, name in (self.current.names | new.names).items() if name}
        return new.model_copy(update={"names": names})

    def keep(self, choices: Choices) -> None:
        """Stores only what changes, so that a `--language` for one evening leaves the family's own."""
        changes = {key: value for key, value in choices if value != getattr(self.current, key)}
        self.current = choices
        if changes:
            own = {key: value for key, value in self.value.items() if key not in changes}
            own |= {key: value for key, value in changes.items() if value != getattr(self._usual, key)}
            self.save(own)
            self.backlog.flush()

    def reload(self) -> None:
        """Takes up what another program has changed in the file."""
        before = self.value
        self.load()
        stored = dict(self._usual) | self.value
        changed = (key for key in stored if before.get(key) != self.value.get(key))
        self.current = self.current.model_copy(update={key: stored[key] for key in changed})


def read_choices(path: Path) -> dict[str, Any]:
    return read_json(path, _parse, VERSION)


def _usual(settings: Settings) -> Choices:
    given: dict[str, Any] = dict(settings.game) | dict(settings.speech) | dict(settings.board)
    given |= {"keep_frames": settings.camera.keep_frames, "names": {}, "left_out": ()}
    return Choices.model_construct(**{key: given[key] for key in Choices.model_fields})


def _parse(fields: dict[str, Any]) -> dict[str, Any]:
    if fields.pop("version", None) != VERSION:
        raise ValueError("no version")
    choices = Choices.model_validate(dict(_usual(Settings())) | fields)
    return {key: value for key, value in choices if key in fields}


def _dump(own: dict[str, Any]) -> str:
    return json.dumps({"version": VERSION} | own, ensure_ascii=False)
