"""Whether the shark moves by itself, for a toy that people switch on and off."""

import math

from sharkboard.game.fate.looks import MIN_LOOK_SECONDS
from sharkboard.power.progress import Position, Progress
from sharkvision.sighting import Sighting, Track

PUSH_SECONDS = 4.0  # a hand that pushes the shark to its mark is done sooner
STOPPED_SECONDS = 1.5  # beyond its usual rest
SWIM_SPACES = 0.25  # more than a standing shark's place jitters
MAX_GAIN_RATE = 0.7  # spaces a second that count, so that it takes several frames and a jump is no swim
DASH_SPEED = 1.5  # spaces a second, as in the middle of a step
MAX_STEP = 1.3  # spaces: a longer dash is the work of a hand that vision has missed
RELEASE_SECONDS = 0.3  # a hand that is lost from sight for less may still be on it
UNWATCHED_SECONDS = 1.0  # without frames for longer, the shark may have been put anywhere
BY_HAND_BLIND_SECONDS = 3.0
"""A pause cannot stop the untouched toy, so a late frame must not end the fun. After this long with none, the
game pauses and people are asked to switch the shark off, so it must then be seen to swim anew."""


def position_in(sighting: Sighting, track: Track) -> Position | None:
    shark = sighting.shark
    return Position(shark.mouth, track.spaces) if shark and shark.seen else None


class SwimDetector:
    """It swims once it gains ground in several frames with no hand on it, or for longer than a push."""

    def __init__(self) -> None:
        self.swimming = False
        self._progress = Progress()
        self._t: float | None = None
        self._touched_at = -math.inf
        self._dash = 0.0
        self._gain = 0.0
        """Spaces that it has swum since it was last touched or out of sight."""
        self._moving_since: float | None = None
        self._gained_at = 0.0

    def see(self, sighting: Sighting, track: Track) -> None:
        t, progress, position = sighting.t, self._progress, position_in(sighting, track)
        if self._t is not None and 0 <= t - self._t < MIN_LOOK_SECONDS:  # Vision repeats its last look.
            return
        seconds, before = 0.0 if self._t is None else t - self._t, progress.travelled
        progress.step(seconds, position, driven=self.swimming)
        self._t = t
        if self.swimming:
            if progress.standing > progress.rest + STOPPED_SECONDS or seconds > BY_HAND_BLIND_SECONDS:
                self.swimming, self._gain, self._moving_since = False, 0.0, None
            return
        if seconds > UNWATCHED_SECONDS:
            self._gain, self._moving_since = 0.0, None
            return
        way = progress.travelled - before
        self._dash = self._dash + way if way > DASH_SPEED * seconds else 0.0
        if position is None or (sighting.shark and sighting.shark.touched) or self._dash > MAX_STEP:
            self._gain, self._touched_at = 0.0, t
        elif t - self._touched_at > RELEASE_SECONDS:
            self._gain = max(self._gain + min(way, MAX_GAIN_RATE * seconds), 0)
        if self._keeps_going(t) or (self._gain >= SWIM_SPACES and not self._dash):
            self.swimming = True
            progress.start_here()

    def _keeps_going(self, t: float) -> bool:
        if not self._progress.gained:
            return False
        if self._moving_since is None or t - self._gained_at > self._progress.longest_usual_rest:
            self._moving_since = t
        self._gained_at = t
        return t - self._moving_since >= PUSH_SECONDS
