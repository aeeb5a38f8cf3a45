"""When the Pi throws again. Pace is the spaces that the shark gains in a throw."""

from typing import NamedTuple

from sharkboard.protocol.options import PaceName

LEAD = 0.1  # spaces that the shark gains in a throw, over what the luckiest fish does on average
RISE_AFTER_SECONDS, RISE_A_SECOND = 120.0, 0.02
MAX_ROUND_SECONDS, SPARE_SECONDS = 300.0, 10.0
CATCHING_UP = 1.1  # times the mean speed
MAX_STEP = 1.0  # spaces


class Pace(NamedTuple):
    timeout: float
    """Seconds to wait for a fish that does not move."""
    steady: float
    """Seconds between throws when there is no camera to see the moves."""
    rests: bool = False


PACES: dict[PaceName, Pace] = {
    "gentle": Pace(timeout=7.0, steady=4.5, rests=True),
    "normal": Pace(timeout=4.0, steady=2.5),
    "fast": Pace(timeout=1.5, steady=1.5),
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
    """Seconds of play after which the Pi stops throwing. That leaves the shark a lap to reach every fish."""
    return max(RISE_AFTER_SECONDS, MAX_ROUND_SECONDS - SPARE_SECONDS - lap_seconds)


def shark_gain(faces: tuple[str, ...], fish: tuple[str, ...], played: float) -> float:
    """Spaces that the shark must swim before the next throw. It rises so that every game ends."""
    luckiest_fish = max(0.5, 2 * max(map(faces.count, fish)) / len(faces))  # 0.5 with the usual dice
    return luckiest_fish + LEAD + RISE_A_SECOND * max(0.0, played - RISE_AFTER_SECONDS)
