"""The languages, and their words for the colours. A colour may be typed in any of them."""

import re
import unicodedata

from sharkboard.protocol.errors import SharkboardError
from sharkvision.colours import COLOURS

COLOUR_WORDS = {
    "da": {
        "red": "rød",
        "orange": "orange",
        "yellow": "gul",
        "green": "grøn",
        "blue": "blå",
        "purple": "lilla",
        "pink": "lyserød",
        "white": "hvid",
        "black": "sort",
    },
    "en": {colour: colour for colour in COLOURS},
}
_PLAIN_LETTERS = str.maketrans({"æ": "ae", "ø": "oe", "å": "aa"})


def language_codes() -> list[str]:
    return sorted(COLOUR_WORDS)


def language_code(typed: str) -> str:
    code = typed.strip().lower()
    if code not in COLOUR_WORDS:
        raise SharkboardError(f"There is no language {typed!r}. Choose from {', '.join(language_codes())}.")
    return code


def colour_named(typed: str) -> str:
    """The English name of a colour typed in any of the languages."""
    for words in COLOUR_WORDS.values():
        for colour, word in words.items():
            if _plain(word) == _plain(typed):
                return colour
    raise SharkboardError(f"{typed!r} is no colour. Choose from {', '.join(COLOURS)}.")


def split_list(typed: str) -> list[str]:
    """The items of a list as people type one: "red,blue", "red blue" or "rød og blå"."""
    return [word for word in re.findall(r"[^\s,;]+", typed) if word.lower() not in ("and", "og")]


def colours_named(*typed: str) -> tuple[str, ...]:
    return tuple(map(colour_named, split_list(" ".join(typed))))


def _plain(word: str) -> str:
    return unicodedata.normalize("NFC", word).strip().lower().translate(_PLAIN_LETTERS)
