"""How the family likes to play.

A field of `Options` is at once a key of the `[game]` settings, a stored choice and an argument of `play`.
"""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import Field

from sharkboard.protocol.model import Model
from sharkboard.protocol.rules import DRAW_SECONDS
from sharkboard.protocol.values import Colours, Faces, SpacesByColour

KindName = Literal["classic", "match", "survival"]
DiceMode = Literal["pi", "camera", "people"]
PaceName = Literal["gentle", "normal", "fast"]
Mark = Literal["start", "fast"]


class Options(Model):
    game: KindName = "classic"
    wins: int = Field(default=2, ge=2, le=3)
    """That end a match."""
    young: bool = False
    """For young children: only the colours in play are called, and all fish start further ahead."""
    head_start: SpacesByColour = Field(default_factory=dict)
    small: Colours = ()
    """The fish of players whose call is repeated if they miss it."""
    dice: DiceMode = "pi"
    faces: Faces = ()
    """Of one die. By default one for each fish in the box."""
    pace: PaceName = "normal"
    skip_absent: bool = False
    pass_dice: bool = False
    suggest_only: bool = False
    draw_seconds: float = Field(default=DRAW_SECONDS, ge=0, le=3)
    doubt_seconds: float = Field(default=10.0, ge=5, le=120)
    fast_start: bool = False
    fast_mark: float = Field(default=2.0, ge=0, le=10)
    """Spaces from the start line to the mark for a faster game (R2)."""

    def place_of(self, mark: Mark | None = None) -> float:
        """By default, of the mark that the family starts from."""
        return self.fast_mark if (mark == "fast" if mark else self.fast_start) else 0.0

    def replace(self, values: Mapping[str, Any]) -> "Options":
        """With those of `values` that are options in place of its own. They are not validated again."""
        return self.model_copy(
            update={key: values[key] for key in values.keys() & Options.model_fields.keys()}
        )


class Play(Options):
    """The arguments of `play`."""

    fish: Colours = ()
    players: int | None = None
