"""The plain values that requests, settings and choices share, each with its check."""

import re
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.languages import colour_named, language_code, split_list
from sharkboard.protocol.rules import MAX_PLAYERS, MIN_PLAYERS
from sharkvision.sighting import BLANK


def _checked(read: Callable[[str], str]) -> AfterValidator:
    def check(typed: str) -> str:
        try:
            return read(typed)
        except SharkboardError as error:
            raise ValueError(str(error)) from error

    return AfterValidator(check)


def _face(typed: str) -> str:
    return BLANK if typed.strip().lower() in (BLANK, "tom", "") else colour_named(typed)


def _words(typed: Any) -> Any:
    return split_list(typed) if isinstance(typed, str) else typed


def _one_box(fish: tuple[str, ...]) -> tuple[str, ...]:
    if not MIN_PLAYERS <= len(fish) <= MAX_PLAYERS or len(set(fish)) < len(fish):
        raise ValueError(f"Name {MIN_PLAYERS} to {MAX_PLAYERS} colours, each once.")
    return fish


def _spaces_by_colour(typed: Any) -> Any:
    if not isinstance(typed, str):
        return typed
    words = split_list(re.sub(r"[=:]", " ", typed))
    if len(words) % 2 or not all(word.isdecimal() for word in words[1::2]):
        raise ValueError("Write a colour and a whole number of spaces, like red=3,blue=1.")
    return dict(zip(words[::2], words[1::2], strict=True))


Colour = Annotated[str, _checked(colour_named)]
Colours = Annotated[tuple[Colour, ...], BeforeValidator(_words)]
Box = Annotated[Colours, AfterValidator(_one_box)]
Faces = Annotated[tuple[Annotated[str, _checked(_face)], ...], BeforeValidator(_words), Field(max_length=24)]
SpacesByColour = Annotated[
    dict[Colour, Annotated[int, Field(ge=0, le=40)]],
    BeforeValidator(_spaces_by_colour),
    AfterValidator(lambda spaces: {colour: number for colour, number in spaces.items() if number}),
]
Volume = Annotated[int, Field(ge=0, le=100)]
OutputId = Annotated[str, Field(pattern=r"^[!-~]{1,32}$"), _checked(partial(re.sub, "(?i)^auto$", "auto"))]
Spaces = Annotated[int, Field(ge=8, le=60)]
LanguageCode = Annotated[str, _checked(language_code)]
