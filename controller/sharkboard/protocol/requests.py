"""The arguments that more than the API reads. The others are parameters in `api/commands.py`."""

from collections.abc import Mapping
from typing import Annotated, Literal, TypeVar

from pydantic import Field, ValidationError

from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.model import Model, explain
from sharkboard.protocol.values import Box, Colour

Request = TypeVar("Request", bound=Model)
Number = Annotated[int, Field(ge=0, lt=2**53)]
Degrees = Annotated[float, Field(ge=-720, le=720)]
Percent = Annotated[float, Field(ge=0, le=100)]
Point = tuple[Percent, Percent]


class SetupAction(Model):
    action: Literal["begin", "next", "retry", "bite", "end"]
    spaces: int | None = None
    fish: Box | None = None
    auto: tuple[Literal["spaces", "fish"], ...] = ()
    """What the Pi is to find out by itself, whatever has been chosen."""
    centre: Point | None = None
    nose: Point | None = None
    fish_at: dict[Colour, Point] = Field(default_factory=dict)


class Correction(Model):
    radii: tuple[float, float] | None = None
    dividers: tuple[Degrees, ...] = Field(default=(), max_length=100)
    mouth_shift: float | None = None
    starts: dict[Colour, Number] | None = None
    start_line: Degrees | None = None
    fish: Box | None = None
    """The learned fish, in the order in which the dice pass."""


def read(model: type[Request], arguments: Mapping[str, object]) -> Request:
    try:
        return model.model_validate(arguments)
    except ValidationError as error:
        raise SharkboardError(explain(error)[1]) from error
