"""The runs of the shark outside play: for a time, to a start mark (R2), or over a fish as a test."""

from collections import deque

from sharkboard.game.commands import Park, RefusedError, RunShark, TryBite
from sharkboard.game.equipment import Equipment
from sharkboard.game.events import Eaten, Event, Notice
from sharkboard.game.referee import Referee
from sharkboard.game.scene import Scene
from sharkboard.protocol.options import Mark, Options
from sharkvision.sighting import Sighting

BEHIND_THE_MARK = 0.1
NEAR_ENOUGH = 0.4
COASTING_SECONDS = 0.12  # a guess, until a real shark has been measured
RECENT_SECONDS = 0.3  # well within one step of a stepping shark
MAX_SECONDS = 300.0
PAST_THE_FISH = 2.5  # spaces, after which a test bite has been missed
NOT_CLEAR = "A fish stands in the shark's way. Take the fish off the track."


class Manoeuvre:
    """A run that ends after so many seconds. The subclasses end sooner, when they reach their goal."""

    def __init__(self, name: str, seconds: float = MAX_SECONDS) -> None:
        self.name, self.seconds = name, seconds

    def see(self, sighting: Sighting) -> None:
        pass

    def outcome(self, now: float) -> Event | None:
        """The event that ends the run, or None while the shark is to go on."""
        return None


class Parking(Manoeuvre):
    def __init__(self, scene: Scene, place: float) -> None:
        super().__init__("park")
        self._scene, self._place = scene, place
        self._goal: float | None = None
        self._recent: deque[tuple[float, float]] = deque()
        """Times and spaces travelled."""

    def see(self, sighting: Sighting) -> None:
        self._recent.append((sighting.t, self._scene.travelled))
        while len(self._recent) > 2 and sighting.t - self._recent[1][0] >= RECENT_SECONDS:
            self._recent.popleft()

    @property
    def _speed(self) -> float:
        """Spaces a second right now: for a stepping shark, three times its mean in a step and 0 between."""
        if len(self._recent) < 2:
            return 0.0
        (since, start), (until, end) = self._recent[0], self._recent[-1]
        return max(end - start, 0.0) / max(until - since, RECENT_SECONDS)

    def outcome(self, now: float) -> Event | None:
        scene = self._scene
        if self._goal is None:  # Not before it sets off, since a hand may move it during the countdown.
            self._goal = scene.travelled + way_to(scene, self._place)
        left = self._goal - scene.travelled
        if left <= self._speed * (now - scene.last.t + COASTING_SECONDS):
            return parked(now)
        return Notice(now, "track_not_clear", NOT_CLEAR) if blocked(scene, left) else None


class BiteTest(Manoeuvre):
    def __init__(self, scene: Scene) -> None:
        super().__init__("bite")
        ways = _ways_to_fish(scene)
        if not ways:
            raise RefusedError("no_fish", "No fish is seen. Put one on the track, just ahead of the shark.")
        self.fish = min(ways, key=ways.__getitem__)
        self.eaten = False
        self._scene, self._referee = scene, Referee(scene, scene.track.starts)
        self._goal = scene.travelled + ways[self.fish] + PAST_THE_FISH

    def see(self, sighting: Sighting) -> None:
        calls = self._referee.watch(sighting)
        self.eaten |= any(isinstance(call, Eaten) and call.fish == self.fish for call in calls)

    def outcome(self, now: float) -> Event | None:
        if self.eaten:
            return Notice(
                now, "bite_seen", f"The referee saw the {self.fish} fish being eaten.", {"fish": self.fish}
            )
        if self._scene.travelled < self._goal:
            return None
        return Notice(
            now, "bite_missed", "The referee saw no bite. Check the track and the mouth.", {"fish": self.fish}
        )


def plan(
    command: RunShark | Park | TryBite,
    equipment: Equipment,
    options: Options,
    scene: Scene | None,
) -> Manoeuvre | None:
    """The run that carries out a command, or None if the shark already stands where it should."""
    if not (equipment.motor or isinstance(command, TryBite)):
        raise RefusedError("no_motor", 'This build has no motor. Set kind = "gpio" under [motor].')
    if isinstance(command, RunShark):
        return Manoeuvre(command.purpose, command.seconds)
    if scene is None:
        raise RefusedError("needs_camera", "That needs a camera. Move the shark by hand.")
    if isinstance(command, TryBite):
        return BiteTest(scene)
    place = options.place_of(command.mark)
    if blocked(scene, way := way_to(scene, place)):
        raise RefusedError("track_not_clear", NOT_CLEAR)
    return Parking(scene, place) if way else None


def parked(now: float) -> Notice:
    return Notice(now, "parked", "The shark is at its mark.")


def way_to(scene: Scene, place: float) -> float:
    """Spaces that the shark must swim to stand behind a mark. 0 if it does."""
    mouth = scene.last.shark.mouth if scene.last.shark else place
    ahead = scene.track.ahead(place - BEHIND_THE_MARK, mouth)
    return 0.0 if abs(ahead) <= NEAR_ENOUGH else ahead % scene.track.spaces


def blocked(scene: Scene, way: float) -> bool:
    if way and scene.shoal.piece_at_lip and not scene.swimming:  # Chomping gums can pass for a piece.
        return True
    return any(to_fish < way for to_fish in _ways_to_fish(scene).values())


def mark_under(scene: Scene, options: Options) -> Mark | None:
    marks: tuple[Mark, ...] = ("start", "fast") if scene.last.shark else ()
    return next((mark for mark in marks if not way_to(scene, options.place_of(mark))), None)


def _ways_to_fish(scene: Scene) -> dict[str, float]:
    shark, standing = scene.last.shark, scene.fish
    return {
        fish.colour: 0.0 if fish.covered else (fish.position - shark.mouth) % scene.track.spaces
        for fish in scene.placed
        if shark and fish.colour in standing
    }
