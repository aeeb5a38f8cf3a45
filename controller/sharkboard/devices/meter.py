"""What the drive needs of a meter."""

from enum import StrEnum

from sharkboard.power.alerts import Alert
from sharkboard.power.values import Reading

REFERENCE_VOLTS = 3.3


class PermitCommand(StrEnum):
    """What the drive asks of a meter that has a switch of its own."""

    RUN = "run"
    OFF = "off"
    """Opens the switch, and leaves a trip as it is."""
    CLEAR = "clear"
    """Off, after a person's consent. It ends the trip that was last read, and no later one."""


class Meter:
    """The base class of the meters. By itself it gives no readings, for a build that has no meter."""

    problem: str | None = None
    """Why there are no readings and what to do about it, if the meter knows."""
    firmware: str | None = None
    """The protocol version in which a meter with a program of its own has answered."""
    outdated = False
    """It answers, but in another version of the protocol."""
    trip: Alert | None = None
    """The fault for which the meter has cut the motor, until it is cleared. Only one reading reports it."""

    def read(self, now: float) -> Reading | None:
        """The newest reading, or None if there is no new one. Never waits."""
        return None

    def heartbeat(self, now: float, command: PermitCommand, stall_amps: float) -> None:
        """Renews, ends or clears the permit of a meter that has a switch of its own."""

    def close(self) -> None:
        pass
