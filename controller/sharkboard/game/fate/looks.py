"""Picks the sightings that count as a new look at the fish.

The referee keeps time in looks. With a slow computer or poor Wi-Fi some are lost, so a late look counts for
those before it too. It also proves less, since a quick hand can snatch a fish between two such.
"""

import math
from dataclasses import dataclass

from sharkvision.sighting import GAP_SECONDS, LOOK_SECONDS, MIN_LOOK_SECONDS, Shark, Sighting, Track

MAX_LEAP = 2.0
"""Spaces. A shark that gets further between two looks is found in the wrong place, or has been moved."""
MIN_ADVANCE = 0.01
"""Spaces in two looks. One look alone jitters by more than a slow shark swims."""
ON_TIME_SECONDS = 1.3 * LOOK_SECONDS
"""Looks through a camera of 24 or 25 frames a second can be this far apart."""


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
    """In how many looks running it has been seen to come on. Lost ones do not count, since it jitters."""
    count: int = 1
    """Itself, and those that were lost just before it. A gap counts as only a few."""

    @property
    def lateness(self) -> float:
        """From 0 at the usual pace to 1 after a gap."""
        return min(max(self.seconds - ON_TIME_SECONDS, 0) / (GAP_SECONDS - ON_TIME_SECONDS), 1)


class Looks:
    def __init__(self, track: Track) -> None:
        self._track = track
        self._t, self._lip, self._advance, self._advances = -math.inf, 0.0, 0.0, 0

    def take(self, sighting: Sighting) -> Look | None:
        shark, seconds = sighting.shark, sighting.t - self._t
        if shark is None or not (shark.seen or sighting.sharpness) or 0 <= seconds < MIN_LOOK_SECONDS:
            return None
        advance = self._track.ahead(shark.lip, self._lip)
        if abs(advance) > MAX_LEAP and 0 <= seconds <= GAP_SECONDS:
            return None
        self._t, self._lip = sighting.t, shark.lip
        if not 0 < seconds < math.inf:  # The first, or the clock has begun anew.
            seconds, advance = LOOK_SECONDS, 0.0
        count = round(min(seconds, GAP_SECONDS) / LOOK_SECONDS)
        self._advances = self._advances + 1 if shark.seen and advance + self._advance > MIN_ADVANCE else 0
        self._advance = advance
        return Look(sighting, shark, seconds, advance, self._advances, count)
