"""Which sound effect is due. Pure: it is given the time, the events and how near the shark is."""

import math
from collections.abc import Collection, Iterable, Mapping

from sharkboard.game.events import Event, Moved, Record, Winner, Withdrawn
from sharkboard.game.phase import Phase
from sharkboard.game.scene import Scene
from sharkboard.speech.effects import Effect

PULSE_FROM = 3.0  # spaces from the mouth to the middle of the nearest fish
MAX_BEAT_SECONDS, MIN_BEAT_SECONDS = 0.9, 0.2
NARROW = 0.5  # The mouth has then reached the fish's own space.
PASSED = -1.0  # A fish further back is behind the mouth, and safe.
MAX_AGE: Mapping[Effect, float] = {"chomp": 2.5, "cheer": 2.0, "fanfare": 15.0}


def gaps_ahead(scene: Scene, alive: Collection[str]) -> dict[str, float]:
    """Spaces from the mouth to each living fish that stands in its way."""
    if (shark := scene.last.shark) is None:
        return {}
    standing = (fish for fish in scene.placed if fish.colour in alive and not fish.missing)
    gaps = {fish.colour: scene.track.ahead(fish.position, shark.mouth) for fish in standing}
    return {colour: gap for colour, gap in gaps.items() if gap > PASSED}


class Suspense:
    def __init__(self) -> None:
        self.muted = True
        """No effect may sound now, and one that has begun must end."""
        self._cued: tuple[Effect, float] | None = None
        self._min_gaps: dict[str, float] = {}
        """The closest that the mouth has come to each fish since it last moved."""
        self._nearest = math.inf
        self._beat_at = -math.inf

    def see(self, now: float, events: Iterable[Event], phase: Phase, gaps: Mapping[str, float]) -> None:
        playing = phase is Phase.PLAYING
        self.muted = not playing and phase is not Phase.OVER
        for event in events:
            if isinstance(event, Winner) or (isinstance(event, Record) and event.beaten):
                self.cue("fanfare", now)
            elif isinstance(event, Withdrawn):
                self._cued = None
            elif isinstance(event, Moved):
                least = self._min_gaps.pop(event.fish, math.inf)
                if playing and not event.shoved and least <= NARROW < gaps.get(event.fish, -math.inf):
                    self.cue("cheer", now)
        if self.muted or (self._cued and now > self._cued[1]):
            self._cued = None
        if playing:
            self._min_gaps |= {fish: min(gap, self._min_gaps.get(fish, gap)) for fish, gap in gaps.items()}
        else:
            self._min_gaps = {}
        self._nearest = min(gaps.values(), default=math.inf) if playing else math.inf

    def cue(self, effect: Effect, now: float) -> None:
        """Queues an effect for the next silence, if that comes soon enough. Nothing displaces a fanfare."""
        if not self._cued or self._cued[0] != "fanfare":
            self._cued = effect, now + MAX_AGE[effect]

    def take(self, now: float) -> Effect | None:
        """The effect to begin in a silence."""
        if cued := self._cued:
            self._cued = None
            return cued[0]
        beat = MIN_BEAT_SECONDS + (MAX_BEAT_SECONDS - MIN_BEAT_SECONDS) * max(self._nearest, 0) / PULSE_FROM
        if self._nearest > PULSE_FROM or now - self._beat_at < beat:
            return None
        self._beat_at = now
        return "pulse"
