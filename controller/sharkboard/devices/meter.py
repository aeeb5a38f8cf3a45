"""What the drive needs of a meter."""

from enum import StrEnum

from sharkboard.power.alerts import Alert
from sharkboard.power.values import Reading

REFERENCE_VOLTS = 3.3


class PermitCommand(StrEnum):
    """What the drive asks of a meter that has a switch of its own."""

    RUN = "run"
    OFF = "off"
    """Keeps any trip."""
    CLEAR = "clear"
    """Off, after a person's consent. It ends the trip that was last read, and no later one."""


class Meter:
    """This base is the meter of a build that has none."""

    problem: str | None = None
    """Cause and cure, where a meter that gives no reading can tell."""
    firmware: str | None = None
    """The protocol version in which a meter with a program of its own has answered."""
    outdated = False
    """It answers, but in another version of the protocol."""
    trip: Alert | None = None
    """What holds its switch open until it is cleared. A reading carries each trip only once."""

    def read(self, now: float) -> Reading | None:
        """The newest reading, or None if there is no new one. Never waits."""
        return None

    def heartbeat(self, now: float, command: PermitCommand, stall_amps: float) -> None:
        """Renews, ends or clears the permit of a meter that has a switch of its own."""

    def close(self) -> None:
        pass
