"""What a report holds. Times are seconds from the first frame of their part."""

from dataclasses import dataclass
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from sharkboard.protocol.requests import Point
from sharkboard.protocol.rules import MIN_PLAYERS
from sharkboard.protocol.values import Colour

VERSION = 1
MANIFEST, CALIBRATION = "sharkboard-report.json", "board.json"
MAX_BYTES = 80_000_000
"""Of the file, and of its members unpacked: half as much again as the daemon can write."""
MAX_FRAMES, MAX_EVENTS = 6000, 5000
MAX_SIDE = 4096

PartName = Literal["setup", "game"]
PARTS: tuple[PartName, ...] = ("setup", "game")
Plain = bool | int | float | str
Fields = dict[str, Plain | list[Plain] | dict[str, float] | None]
Seconds = Annotated[float, Field(ge=-1e7, le=1e7)]
Pixel = Annotated[int, Field(ge=0, le=MAX_SIDE)]
Length = Annotated[int, Field(ge=1, le=MAX_SIDE)]


def frame_name(part: PartName, number: int) -> str:
    return f"{part}/{number:05}.jpg"


class _Model(BaseModel):
    """Fields may be added within a version, so those that are unknown are passed over."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


@dataclass(frozen=True, slots=True)
class KeptFrame:
    t: Seconds
    size: tuple[Length, Length]
    """Width and height of the camera's picture."""
    box: tuple[Pixel, Pixel, Length, Length]
    """Left, top, width and height of what the JPEG shows of it, perhaps scaled down."""
    jpeg: Annotated[bytes, Field(exclude=True)] = b""
    """It is a file of its own."""


class LoggedEvent(_Model):
    """With the other fields that it has in the API, as far as they may go in."""

    model_config = ConfigDict(extra="allow")
    t: Seconds
    event: str
    fish: Colour | tuple[Colour, ...] | None = None
    by: str | None = None
    covered_at: Seconds | None = None


class Correction(_Model):
    """What people said, as the command that says it."""

    t: Seconds
    command: Literal["eaten", "spare", "doubt"]
    fish: tuple[Colour, ...] = Field(min_length=1)


class Part(_Model):
    frames: list[KeptFrame] = Field(max_length=MAX_FRAMES)
    dropped: int
    """Frames that the budget had no room for."""
    events: list[LoggedEvent] = Field(max_length=MAX_EVENTS)


class SetupPart(Part):
    spaces: int | None
    fish: tuple[Colour, ...] | None
    centre: Point | None = None
    nose: Point | None = None
    fish_at: dict[Colour, Point] = Field(default_factory=dict)
    """What a person pointed out, as in the API."""
    learned: bool
    fault: str | None
    """The kind of problem that it ended with."""


class GamePart(Part):
    began: Seconds
    players: tuple[Colour, ...] = Field(min_length=1)
    options: Fields
    motor: bool
    play: list[tuple[Seconds, bool]] = Field(max_length=MAX_EVENTS)
    """When play began, and whenever it halted or went on."""
    corrections: list[Correction] = Field(max_length=MAX_EVENTS)

    @model_validator(mode="after")
    def _could_be_played(self) -> Self:
        fewest = 1 if self.options.get("game") == "survival" else MIN_PLAYERS
        if not fewest <= len(set(self.players)) == len(self.players):
            raise ValueError("no game has these players")
        return self


class Manifest(_Model):
    version: int
    versions: dict[str, str]
    simulated: bool
    findings: list[Fields]
    setup: SetupPart | None
    game: GamePart | None

    def frames(self, name: PartName) -> list[KeptFrame]:
        return part.frames if (part := self.setup if name == "setup" else self.game) else []
