"""Picks the sightings that count as a new look at the fish."""

import math
from dataclasses import dataclass

from sharkvision.sighting import GAP_SECONDS, LOOK_SECONDS, MIN_LOOK_SECONDS, Shark, Sighting, Track

MAX_LEAP = 2.0
"""Spaces. A shark that gets further between two looks is found in the wrong place, or has been moved."""


@dataclass(frozen=True, slots=True)
class Look:
    """A sighting in which the shark was found."""

    sighting: Sighting
    shark: Shark
    seconds: float
    """Since the look before."""
    advance: float
    """Spaces by which the mouth has come on since then."""
    advances: int = 0
    """In how many looks running it has been seen to come on."""


class Looks:
    def __init__(self, track: Track) -> None:
        self._track = track
        self._t, self._mouth, self._advances = -math.inf, 0.0, 0

    def take(self, sighting: Sighting) -> Look | None:
        shark, seconds = sighting.shark, sighting.t - self._t
        if shark is None or not (shark.seen or sighting.sharpness) or 0 <= seconds < MIN_LOOK_SECONDS:
            return None
        advance = self._track.ahead(shark.mouth, self._mouth)
        if abs(advance) > MAX_LEAP and 0 <= seconds <= GAP_SECONDS:
            return None
        self._t, self._mouth = sighting.t, shark.mouth
        self._advances = self._advances + 1 if shark.seen and advance > 0 else 0
        if 0 < seconds < math.inf:
            return Look(sighting, shark, seconds, advance, self._advances)
        return Look(sighting, shark, LOOK_SECONDS, 0.0)
