"""The words of each language, read from its data file."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import count, takewhile
from pathlib import Path

from sharkboard.protocol.languages import COLOUR_WORDS, language_code

FOLDER = Path(__file__).with_name("languages")


@dataclass(frozen=True)
class Language:
    code: str
    voice: str
    words_a_minute: int
    piper: str
    colours: Mapping[str, str]
    phrases: Mapping[str, str]

    def phrase(self, key: str, fish: str | None = None) -> str:
        words = self.phrases[key].replace("{fish}", self.colours[fish] if fish else "")
        return words if key.startswith("unit_") else words[:1].upper() + words[1:]  # A unit ends a sentence.

    def wordings(self, key: str, fish: str | None = None) -> list[str]:
        """The phrase, and then its variants, whose keys end in _2, _3 and so on."""
        variants = takewhile(self.phrases.__contains__, (f"{key}_{number}" for number in count(2)))
        return [self.phrase(each, fish) for each in (key, *variants)]

    def everything(self, fish: Collection[str]) -> dict[str, str]:
        """All that can be said with these fish, by keys like `red`, `count_3` and `eaten.red`."""
        words = {colour: self.colours[colour] for colour in fish}
        for key, text in self.phrases.items():
            if "{fish}" in text:
                words |= {f"{key}.{colour}": self.phrase(key, colour) for colour in fish}
            else:
                words[key] = self.phrase(key)
        return words


@cache
def load_language(code: str) -> Language:
    code = language_code(code)
    words = tomllib.loads((FOLDER / f"{code}.toml").read_text("utf-8"))
    return Language(code, colours=COLOUR_WORDS[code], **words)
