"""The shark's progress by camera. A stepping shark stands for most of each second, so speed says little."""

from collections import deque
from statistics import median_high
from typing import NamedTuple

GAIN_SPACES = 0.15
"""New ground counts in pieces of this size, which is more than the jitter of a standing shark's place."""
SET_BACK_SPACES = 0.5
"""More than a jaw's wobble: the shark was moved back, or had been seen in the wrong place."""
UNKNOWN_REST_SECONDS = 1.5
"""The pause between two steps that is assumed until the shark's own has been measured."""
MAX_REST_SECONDS = 3.0
STRETCH_SPACES = 1.6
"""More than a step of one space can seem to be, so that every stretch holds a rest."""
MIN_STRETCHES, KEPT_STRETCHES = 2, 7


class Position(NamedTuple):
    mouth: float
    """Spaces from the start line."""
    spaces: int
    """The number of spaces round the track."""


class Stretch(NamedTuple):
    """Unbroken running, in view, from one gain to a later one."""

    spaces: float = 0.0
    seconds: float = 0.0
    rest: float = 0.0
    """The longest time between two gains."""


class Progress:
    """Only new ground counts, so a held shark that rears or chomps on the spot makes none."""

    def __init__(self) -> None:
        self.travelled = 0.0
        """Spaces, counted on past a whole lap."""
        self.gained = False
        """The latest step found it on new ground."""
        self.standing = 0.0
        """Seconds for which it has been seen driven since its last gain. Pauses do not clear it."""
        self.stood: float | None = None
        """At a gain, the seconds since the one before, if it was driven and in view throughout."""
        self.rest = UNKNOWN_REST_SECONDS
        """How long this shark usually stands between two steps: a moment, if it swims steadily."""
        self.speed: float | None = None
        """Its usual spaces a second, rests included."""
        self._last: Position | None = None
        self._furthest = 0.0
        self._stretch: Stretch | None = None
        self._stretches: deque[Stretch] = deque(maxlen=KEPT_STRETCHES)

    @property
    def longest_usual_rest(self) -> float:
        """With room for cells that tire and for the time between two frames."""
        return 1.25 * self.rest + 0.3

    def start_here(self) -> None:
        """Counts progress from the shark's present place, since a person may have moved it."""
        self._furthest, self.standing, self._stretch = self.travelled, 0.0, None

    def step(self, seconds: float, position: Position | None, driven: bool) -> None:
        """`position` is None while the shark is not seen."""
        self.gained, self.stood = False, None
        if position is None or not driven:
            self._stretch = None
        if position is None:
            return
        if self._last:
            half = position.spaces / 2
            self.travelled += (position.mouth - self._last.mouth + half) % position.spaces - half
        self._last = position
        self.standing += seconds * driven
        ahead = self.travelled - self._furthest
        if ahead <= -SET_BACK_SPACES:
            self._furthest, self._stretch = self.travelled, None
        elif ahead >= GAIN_SPACES:
            if self._stretch:
                self.stood = self.standing
                self._learn(self._stretch, ahead)
            elif driven:
                self._stretch = Stretch()
            self.gained, self.standing, self._furthest = True, 0.0, self.travelled

    def _learn(self, so_far: Stretch, gain: float) -> None:
        self._stretch = Stretch(
            so_far.spaces + gain, so_far.seconds + self.standing, max(so_far.rest, self.standing)
        )
        if self._stretch.spaces < STRETCH_SPACES or not self._stretch.seconds:
            return
        self._stretches.append(self._stretch)
        self._stretch = Stretch()
        if len(self._stretches) >= MIN_STRETCHES:
            spaces, seconds, rests = zip(*self._stretches, strict=True)
            self.rest, self.speed = min(median_high(rests), MAX_REST_SECONDS), sum(spaces) / sum(seconds)
