"""The simulated table in lockstep with the loop, on a clock of its own. The seed decides everything.

Each step turns the motor, lets the table follow it, and looks. Each game gets a new table with a seed of its
own, which is laid out before the start is let through. In between, the pieces jump to where they are wanted.
"""

import math
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from sharkboard.devices.button import Button
from sharkboard.game.commands import Command, Launch, Park, Start, TryBite
from sharkboard.game.equipment import Equipment
from sharkboard.game.events import Event, Notice, SetupStep
from sharkboard.game.game import Game
from sharkboard.game.head_starts import head_starts
from sharkboard.game.match import options_for
from sharkboard.protocol.options import Options
from sharkboard.runtime.frames import BUSY_FRAME_SECONDS, Frames
from sharkboard.runtime.rig import Rig
from sharkboard.settings.sections import Settings
from sharkboard.simulator.electrics import Electrics
from sharkboard.simulator.family import Family
from sharkboard.simulator.simulation import Simulation
from sharkboard.simulator.table import SimulatedTable
from sharkboard.simulator.toy import Toy
from sharkvision.calibration import Calibration
from sharkvision.frame import Frame
from sharkvision.learning import calibrate
from sharkvision.sighting import Patch, Sighting, View

BUSY_STEP_SECONDS, IDLE_STEP_SECONDS = 1 / 15, 0.25
CALLS_FOR_FISH = ("parked", "too_few", "no_players")
HANDLING_SECONDS, LAYING_OUT_SECONDS, LAST_LOOK_SECONDS = 0.6, 1.5, 2.0


class _HandsEverywhere(View):
    def at(self, place: float, lane: float) -> Patch:
        return self.across(int(place))

    def across(self, space: int) -> Patch:
        return Patch(bare=0, person=1, person_nearby=1)


class SimulatedRig(Rig):
    """It has no calibration file, since the table is new at every start."""

    def __init__(self, settings: Settings, simulation: Simulation) -> None:
        if settings.meter.kind == "pico":  # Only the MCP3008 is simulated.
            meter = settings.meter.model_copy(update={"kind": "mcp3008"})
            settings = settings.model_copy(update={"meter": meter})
        self._simulation, self.settings = simulation, settings
        toy = Toy(spaces=settings.board.spaces, steps=settings.simulator.steps)
        self.electrics = Electrics(simulation.seed, settings=settings, toy=toy)
        self.drive = self.electrics.drive()
        self.button = Button(settings.button, self.electrics.pins) if settings.button.pins else None
        self._sees, board = settings.camera.source != "none", settings.board
        if self._sees and simulation.drawn:
            self.frames = Frames(
                learn_table(board.fish, board.spaces, toy.steps) if simulation.calibrated else None
            )
        self._games = 0
        self._match: Options | None = None
        self._players: Sequence[str] = ()
        self._still: Frame | None = None
        self._lay_out((), settings.game)
        self._now = self._frame_due = 0.0
        self._laid_out_at = -math.inf
        self._laid_out_for: Launch | None = None
        self._real_origin = -math.inf

    @property
    def equipment(self) -> Equipment:
        if self._sees and self.frames is None:
            return Equipment.of(self.settings, self.table.track)
        return super().equipment

    def now(self) -> float:
        return self._now

    def advance(self, busy: bool) -> tuple[float, list[Sighting]]:
        self._now = round(self._now + (BUSY_STEP_SECONDS if busy else IDLE_STEP_SECONDS), 3)
        self.electrics.advance(self._now)
        self.table.step(self._now, self.electrics.speed)
        if self.frames is None:
            return self._now, [self._with_hands(self.table.sighting())] if self._sees else []
        if self._now < self._frame_due:
            return self._now, []
        self._frame_due = self._now + BUSY_FRAME_SECONDS
        still = self.table.still and not busy
        frame = replace(self._still, t=self._now) if still and self._still else self.table.frame()
        self._still = frame if still else None
        return self._now, [self._with_hands(self.frames.see(frame, busy))]

    def wait(self, busy: bool, woken: threading.Event) -> None:
        """Ignores `woken`: each step advances the simulated clock, so commands would speed it up."""
        # After a hold-up it goes on at the usual speed, and does not race to catch up.
        now, slack = self._now / self._simulation.speed, IDLE_STEP_SECONDS / self._simulation.speed
        self._real_origin = max(self._real_origin, time.monotonic() - now - slack)
        time.sleep(max(0.0, self._real_origin + now + slack - time.monotonic()))

    def ready_for(self, launch: Launch, usual: Options) -> bool:
        if not isinstance(launch, Start | Park | TryBite):
            return True
        if launch is not self._laid_out_for:
            self._laid_out_for, self._laid_out_at = launch, self._now
            if isinstance(launch, Start):
                rules = options_for(launch.options, usual, self._match)
                again = self._players if self._match and rules.game == "match" else ()
                self._lay_out(launch.fish or again, rules, head_starts(rules, self.equipment))
                self._games += 1
            elif isinstance(launch, Park):
                self._rearrange((), move_shark=False)
            else:
                self._rearrange(self.settings.board.fish[:1], fast_start=True)
        return self._now - self._laid_out_at >= LAYING_OUT_SECONDS

    def react(self, events: Sequence[Event], game: Game) -> list[Command]:
        """What the simulated people do and say after the events of a step."""
        answers, self._match = self._family.react(events, game, self._now), game.match
        for event in events:
            if isinstance(event, SetupStep) and event.step == "clear":
                self._rearrange(())
            elif isinstance(event, SetupStep) and event.step == "learning" and self.table.showing:
                self._finish_showing()
            elif isinstance(event, Notice) and event.kind in CALLS_FOR_FISH and game.chase is None:
                players = self._players if game.awaits_next_round else self.settings.board.fish
                self._rearrange(
                    players, move_shark=False, ahead=head_starts(game.next_options, game.equipment)
                )
        return answers

    def _with_hands(self, sighting: Sighting) -> Sighting:
        """Shows hands just after a new layout, or the pieces' jump would look like a start or a lost fish."""
        if self._now - self._laid_out_at >= HANDLING_SECONDS:
            return sighting
        return replace(sighting, pieces=(), hands=True, view=_HandsEverywhere())

    def _finish_showing(self) -> None:
        """Fast-forwards the placing of the fish, for a user who taps Next before it is done."""
        while self.table.showing:
            self.advance(busy=True)
        for _ in range(round(LAST_LOOK_SECONDS / BUSY_STEP_SECONDS)):
            self.advance(busy=True)

    def _lay_out(self, fish: Sequence[str], rules: Options, ahead: Mapping[str, int] | None = None) -> None:
        simulation, board = self._simulation, self.settings.board
        self.table = SimulatedTable(
            simulation.seed + 10_000 * self._games,
            board.fish,
            spaces=board.spaces,
            own_dice=rules.dice != "pi",
            faces=rules.faces,
            stepping=self.settings.simulator.steps,
            children=simulation.children,
        )
        self.table.turn_cam_to(self.electrics.turns)
        self._family = Family(self.table, self.electrics, simulation.answers)
        self._players = [colour for colour in fish if colour in board.fish] or board.fish
        self._rearrange(self._players, simulation.fast_start or rules.fast_start, ahead=ahead)

    def _rearrange(
        self,
        fish: Sequence[str],
        fast_start: bool = False,
        move_shark: bool = True,
        ahead: Mapping[str, int] | None = None,
    ) -> None:
        self.table.set_up(fish, fast_start, move_shark, ahead)
        self._still = None
        if self.frames:  # No camera could follow pieces that jump to their places.
            self.frames.reset()


@cache
def learn_table(fish: tuple[str, ...], spaces: int, stepping: bool) -> Calibration:
    table = SimulatedTable(0, fish, spaces=spaces, own_dice=True, stepping=stepping)
    return calibrate(table.setup_frames(), spaces, fish)
