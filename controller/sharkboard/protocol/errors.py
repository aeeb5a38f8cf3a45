"""The error that the controller raises for what a user can put right."""

import errno

from sharkboard.protocol.problems import Figure, Problem

DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class SharkboardError(Exception):
    """A fault in input, settings or wiring. The message is one line: cause, then cure."""

    def __init__(self, message: str, kind: str = "invalid", **figures: Figure) -> None:
        super().__init__(message)
        self.kind, self.figures = kind, figures

    @property
    def problem(self) -> Problem:
        return Problem(self.kind, str(self), self.figures)


class NotFoundError(SharkboardError):
    """The game, replay or picture that was asked for does not exist."""

    def __init__(self, message: str, kind: str = "not_found", **figures: Figure) -> None:
        super().__init__(message, kind, **figures)
