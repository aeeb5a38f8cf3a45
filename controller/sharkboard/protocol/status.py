"""The part of the status that tells of the set-up, which a report keeps too."""

from typing import TypedDict

from sharkboard.protocol.problems import Figure


class BiteStatus(TypedDict):
    fish: str
    eaten: bool


class SetupStatus(TypedDict):
    step: str
    error: str | None
    error_kind: str | None
    error_figures: dict[str, Figure] | None
    bite: BiteStatus | None
    filmed: bool
    picture: int | None
