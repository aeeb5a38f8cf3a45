"""All that a service knows of the loop: it gets a snapshot and events, and hands back actions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from sharkboard.game.commands import BUSY, Command, RefusedError
from sharkboard.game.equipment import Equipment
from sharkboard.game.events import Doubt, Event
from sharkboard.game.fate.shoal import Fish
from sharkboard.game.match import Outcome
from sharkboard.game.phase import BETWEEN_GAMES, Phase
from sharkboard.protocol.options import Options
from sharkboard.protocol.problems import Problem
from sharkvision.calibration import Calibration
from sharkvision.sighting import Sighting


@dataclass(frozen=True, slots=True)
class ChaseState:
    players: tuple[str, ...]
    alive: tuple[str, ...]
    options: Options
    head_starts: Mapping[str, int]
    seconds: float
    """How long the game has been played, without pauses."""
    covered_at: Mapping[str, float]
    """When the mouth covered each fish that is eaten, in doubt, or about to be either."""
    doubted: tuple[str, ...]
    """The fish whose doubts wait for their turn."""


@dataclass(frozen=True, slots=True)
class Snapshot:
    now: float
    phase: Phase
    under_way: bool
    """A game or a run is on, paused or about to begin."""
    long_paused: bool
    """The game has stood paused for a while, with no command from anybody."""
    equipment: Equipment
    usual_options: Options
    match: Options | None
    """The options of the match that is on."""
    chase: ChaseState | None
    doubt: Doubt | None
    sighting: Sighting | None
    """The last sighting in which the board was found. None without a camera and a calibration."""
    placed: tuple[Fish, ...]
    standing: tuple[str, ...]
    """The fish that stand on the track."""
    way_to_mark: float
    """Spaces that the shark must swim to stand at the mark that the family starts from."""
    way_blocked: bool
    blindness: Problem | None
    camera_problem: Problem | None
    obstacles: tuple[Problem, ...]
    power_refusal: Problem | None
    speaker_free: bool

    def check_between_games(self) -> None:
        if self.phase not in BETWEEN_GAMES:
            raise RefusedError.of(BUSY)


@dataclass(frozen=True, slots=True)
class UseCalibration:
    calibration: Calibration


@dataclass(frozen=True, slots=True)
class UseChoices:
    options: Options
    fish: tuple[str, ...] | None
    """The fish in the box, if the family's choice decides them and no calibration does."""
    left_out: tuple[str, ...]


Action = Command | Event | UseCalibration | UseChoices | Outcome
"""An event is published. A command that is refused is published as a notice."""
Actions = Iterable[Action]
Job = Callable[[Snapshot], Actions]
"""What a person asks of a service. Only a job can start the shark: no person has asked for a step."""


class Service:
    """`step` and jobs run in the loop's thread, so they must be quick. An exception pauses the game."""

    @property
    def obstacle(self) -> Problem | None:
        """Why the shark must not start."""
        return None

    @property
    def problems(self) -> Iterable[Problem | None]:
        """What else is wrong, for the status."""
        return ()

    def step(self, snapshot: Snapshot, events: Sequence[Event]) -> Actions:
        return ()

    def close(self) -> None:
        pass
