"""When the Pi throws again. Pace is the spaces that the shark gains in a throw."""

from collections import Counter
from dataclasses import dataclass

from sharkboard.protocol.options import PaceName

RISE_AFTER_SECONDS = 120.0
RISE_A_SECOND = 0.02
MAX_ROUND_SECONDS, SPARE_SECONDS = 300.0, 10.0
CATCHING_UP = 1.1  # times the mean speed
MAX_STEP = 1.0  # spaces


@dataclass(frozen=True, slots=True)
class Pace:
    lead: float
    """Spaces that the shark gains in a throw, over what the luckiest fish gains on average."""
    timeout: float
    """Seconds to wait for a fish that does not move."""
    steady: float
    """Seconds between throws when there is no camera to see the moves."""
    rests: bool = False

    def gain(self, fish_gain: float, played: float) -> float:
        """What the shark must swim before the next throw. It rises so that every game ends."""
        return fish_gain + self.lead + RISE_A_SECOND * max(0.0, played - RISE_AFTER_SECONDS)


PACES: dict[PaceName, Pace] = {
    "gentle": Pace(lead=0.1, timeout=7.0, steady=4.5, rests=True),
    "normal": Pace(lead=0.1, timeout=4.0, steady=2.5),
    "fast": Pace(lead=0.1, timeout=1.5, steady=1.5),
}


class EvenProgress:
    """The shark's way with each step spread over the rest after it, so that no throw waits for a step.

    It is never ahead of the shark, so one that is held gains nothing.
    """

    def __init__(self, travelled: float) -> None:
        self._start = self._even = travelled
        self._seconds = 0.0

    def at(self, seconds: float, travelled: float) -> float:
        """`seconds` is how long the shark has been on in this game."""
        if seconds > self._seconds:
            speed = max(travelled - self._start, 0.0) / seconds
            self._even += CATCHING_UP * speed * (seconds - self._seconds)
            self._seconds = seconds
        self._even = min(max(self._even, travelled - MAX_STEP), travelled)
        return self._even


def last_throw_at(lap_seconds: float) -> float:
    """In seconds of play. In the lap that is left, the shark reaches every fish."""
    return max(RISE_AFTER_SECONDS, MAX_ROUND_SECONDS - SPARE_SECONDS - lap_seconds)


def mean_gain(faces: tuple[str, ...], fish: tuple[str, ...]) -> float:
    """Spaces a throw for the fish that the dice favour most, and never less than with the usual dice."""
    counts = Counter(faces)
    return max(0.5, 2 * max(counts[colour] for colour in fish) / len(faces))
