"""What a check of one part has found. Quick to import, for commands that only show it."""

from dataclasses import dataclass
from enum import StrEnum


class Grade(StrEnum):
    OK = "ok"
    SKIPPED = "skipped"
    WARNING = "warning"
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    part: str
    verdict: Grade
    text: str
    """What was found and, for a warning or a fault, its cure."""
    fault: str | None = None


def passed(part: str, text: str) -> Finding:
    return Finding(part, Grade.OK, text)


def skipped(part: str, text: str) -> Finding:
    return Finding(part, Grade.SKIPPED, text)


def warned(part: str, fault: str, text: str) -> Finding:
    return Finding(part, Grade.WARNING, text, fault)


def failed(part: str, fault: str, text: str) -> Finding:
    return Finding(part, Grade.FAULT, text, fault)
