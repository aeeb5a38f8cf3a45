"""The evening at one table, game after game: what people may ask, and what the game asks of the interlock.

The game never switches the motor. Each phase makes a demand of the interlock, and `_enter` changes the phase
only if that is granted. A start or a resume carries a person's consent, and every halt withdraws it. Without
a motor a person works the toy's own switch, so the game follows what the camera sees the shark do.

A `Chase` judges the round until its verdict. What corrections and a match's standing then mean for the next
start comes back from the history as an `Outcome`.
"""

import math
from dataclasses import replace
from random import Random
from typing import Literal

from sharkboard.game import commands, events, manoeuvres
from sharkboard.game.chase import Chase
from sharkboard.game.commands import BUSY, NO_GAME, NOT_PAUSED, Command, RefusedError
from sharkboard.game.equipment import Equipment
from sharkboard.game.events import Event
from sharkboard.game.flaws import flaw_problem
from sharkboard.game.head_starts import head_starts
from sharkboard.game.lineup import check_dice, choose_players, min_players
from sharkboard.game.match import MAX_BREAK_SECONDS, Outcome, options_for
from sharkboard.game.phase import BETWEEN_GAMES, NEXT_PHASES, UNDER_WAY, Phase
from sharkboard.game.scene import Scene
from sharkboard.game.swimming import BY_HAND_BLIND_SECONDS, position_in
from sharkboard.power.interlock import (
    BOARD_LOST,
    CAMERA_LOST,
    FRESH_SECONDS,
    MAX_WAIT_SECONDS,
    STALE_SECONDS,
    Conditions,
    Consent,
    Demand,
    Interlock,
    Sight,
)
from sharkboard.power.progress import Position
from sharkboard.protocol.options import Options
from sharkboard.protocol.problems import Problem
from sharkboard.protocol.rules import MAX_PLAYERS
from sharkvision.sighting import Sighting

HANDS_OFF_SECONDS = 5.0  # longer than a move takes
_DEMANDS = {
    Phase.WAITING: Demand.WAIT,
    Phase.COUNTDOWN: Demand.COUNT,
    Phase.PLAYING: Demand.RUN,
    Phase.RUNNING: Demand.RUN,
    Phase.DOUBT: Demand.STANDBY,
}


class Game:
    def __init__(
        self, equipment: Equipment, options: Options, dice: Random, interlock: Interlock | None = None
    ) -> None:
        self.equipment, self.options, self.usual_options = equipment, options, options
        self._dice = dice
        self.interlock = interlock or Interlock()
        self.obstacles: tuple[Problem, ...] = ()
        self.power_refusal: Problem | None = None
        self.scene = Scene(equipment.track) if equipment.track else None
        self.match: Options | None = None
        """The options of the match that is on. Its standing is in the records of its rounds."""
        self.chase: Chase | None = None
        self.manoeuvre: manoeuvres.Manoeuvre | None = None
        self.phase = Phase.IDLE
        self.pause_reason: str | None = None
        self.stop_reason: str | None = None
        """Why the last game or run ended without a result, until the next begins."""
        self._since = 0.0
        self._frame_t = -math.inf
        self._flaw: Problem | None = None
        self._players: tuple[str, ...] = ()
        self._outcome = Outcome()
        self._starts_when: Literal["switched_on", "laid_out", "asked"] = "switched_on"
        """What the untouched toy's next game needs. Once the shark has stood, switching it on is enough.
        While it swims on, laying out is. But after Stop or a run outside play, a person must ask."""
        self._said_camera_back = False

    @property
    def wants_motor(self) -> bool:
        return self.equipment.motor and self.interlock.motor_on

    @property
    def doubt(self) -> events.Doubt | None:
        return self.chase.disputes.asked if self.chase and self.phase is not Phase.OVER else None

    @property
    def blindness(self) -> Problem | None:
        return self.interlock.blindness(
            self._sight, BY_HAND_BLIND_SECONDS if self._by_hand and not self._flaw else STALE_SECONDS
        )

    @property
    def shark_position(self) -> Position | None:
        return position_in(self.scene.last, self.scene.track) if self.scene and not self.blindness else None

    @property
    def next_options(self) -> Options:
        """What a plain start would be played with."""
        return self.match or self.usual_options

    @property
    def awaits_next_round(self) -> bool:
        """A match is on and needs another round. The history, which counts the wins, says so in `Outcome`."""
        return self.phase in BETWEEN_GAMES and self.match is not None and self._outcome.match is not None

    @property
    def can_resume(self) -> bool:
        """A game is paused, or still lies on the table and has lost its verdict to a correction."""
        return self.phase is Phase.PAUSED or (self.phase is Phase.OVER and bool(self._outcome.still_in))

    def doubt_seconds_left(self, now: float) -> float | None:
        if self.phase is not Phase.DOUBT:
            return None
        return max(0.0, self.options.doubt_seconds - (now - self._since))

    def see(self, sighting: Sighting) -> list[Event]:
        self._frame_t = sighting.t
        self._flaw = flaw_problem(sighting.flaw) if sighting.flaw else None
        if self.scene:
            self.scene.see(sighting)
        if self.manoeuvre:
            self.manoeuvre.see(sighting)
        return self.chase.watch(sighting) if self.chase else []

    def step(self, now: float, speaker_free: bool = True) -> list[Event]:
        self._sense(now)
        emitted = self._judge(now)
        if fault := self._fault():
            return [*emitted, *self._pause(fault.kind, now), events.Notice.of(now, fault)]
        if self._is_abandoned:
            emitted += self._stop("left", now)
        match self.phase:
            case Phase.IDLE | Phase.OVER:
                if now - self._since > MAX_BREAK_SECONDS:
                    emitted += self._end_match(now)
                emitted += self._watch_for_manual_start(now)
            case Phase.PAUSED:
                emitted += self._await_camera(now)
            case Phase.WAITING:
                emitted += self._wait(now)
            case Phase.COUNTDOWN:
                emitted += self._count_down(now, speaker_free)
            case Phase.PLAYING if self.chase:
                emitted += self._play(self.chase, now, speaker_free and not emitted)
            case Phase.RUNNING if self.manoeuvre:
                outcome = self.manoeuvre.outcome(now)
                if outcome or now - self._since >= self.manoeuvre.seconds:
                    self._enter(Phase.IDLE, now)
                emitted += self._with_head_starts(outcome) if outcome else []
        return emitted

    def execute(self, command: Command, now: float, arrived: float) -> list[Event]:
        """Obeys a command that came at the time `arrived`. If it raises RefusedError, nothing has changed."""
        self._sense(now)
        if isinstance(command, commands.Halt):
            self.interlock.halt(max(now, arrived))
        match command:
            case commands.Pause():
                return self._pause(command.reason, now)
            case commands.Stop():
                self._starts_when = "asked"
                return self._stop("asked", now) + self._end_match(now)
            case commands.EndRun():
                if self.manoeuvre:
                    self._enter(Phase.IDLE, now)
                return []
            case commands.Start():
                return self._start(command, self._admit(command, arrived), now)
            case commands.Resume():
                return self._resume(self._admit(command, arrived), now)
            case commands.RunShark() | commands.Park() | commands.TryBite():
                return self._send(command, self._admit(command, arrived), now)
            case _:
                return self._dispute(command, now)

    def use_outcome(self, outcome: Outcome, now: float) -> None:
        if outcome.match and not self.match and self.phase in BETWEEN_GAMES:
            self._since = now
        self._outcome, self.match = outcome, outcome.match
        if self.phase is Phase.OVER and not outcome.players:  # The history is erased.
            self.chase = None
            self._enter(Phase.IDLE, now)

    def use_choices(self, usual: Options, now: float) -> list[Event]:
        """A match keeps the options that it began with, but for those that the family now changes."""
        changes = {key: value for key, value in usual if value != getattr(self.usual_options, key)}
        self.usual_options = usual
        if self.match and changes.get("game", "match") == "match":
            self.match = self.match.model_copy(update=changes)
            return []
        return self._end_match(now)

    def check_launch(self, launch: commands.Launch, now: float, arrived: float) -> None:
        """Raises the refusals that will not pass while the camera warms up or the fish are laid out."""
        self._sense(now)
        try:
            self._admit(launch, arrived)
        except RefusedError as error:
            if error.kind not in (CAMERA_LOST.kind, BOARD_LOST.kind):
                raise

    def switch_off_and_on(self, now: float) -> None:
        """The toy's own cure for erratic running (B5). It needs a camera, to see that no hand is near."""
        if self.phase is Phase.PLAYING and self.scene:
            self._enter(Phase.WAITING, now)

    def refit(self, equipment: Equipment, now: float) -> None:
        """Switches to a newly calibrated board. It is refused during a game."""
        self.check_between_games()
        self.equipment, self.chase = equipment, None
        self._enter(Phase.IDLE, now)
        if equipment.track:
            self.scene = self.scene or Scene(equipment.track)
            self.scene.refit(equipment.track)

    def check_between_games(self) -> None:
        if self.phase not in BETWEEN_GAMES:
            raise RefusedError.of(BUSY)

    @property
    def _sight(self) -> Sight:
        return Sight.BOARD if self.scene else Sight.NOTHING

    @property
    def _by_hand(self) -> bool:
        """The camera watches a toy that people switch."""
        return self.scene is not None and not self.equipment.motor

    @property
    def _is_abandoned(self) -> bool:
        """With no motor, children begin again without a word. A doubt waits until they switch on."""
        if self.equipment.motor or self.phase in BETWEEN_GAMES or not (self.chase and self.scene):
            return False
        return (self.scene.swimming or not self.doubt) and self.chase.is_laid_out_anew(self.options)

    def _sense(self, now: float) -> None:
        scene = self.scene
        board_t, hands = (scene.last.t, not scene.hands_gone) if scene else (-math.inf, False)
        hands |= scene is not None and self._frame_t > board_t  # What hides the board may be an arm.
        self.interlock.sense(
            Conditions(now, self.obstacles, self.power_refusal, self._frame_t, board_t, hands, self._flaw)
        )

    def _fault(self) -> Problem | None:
        if self._by_hand:
            return self.blindness if self.phase in UNDER_WAY else None
        return self.interlock.fault()

    def _enter(self, phase: Phase, now: float) -> bool:
        """False, with nothing changed, if the interlock does not allow the next phase yet."""
        if phase not in NEXT_PHASES[self.phase]:
            raise RuntimeError(f"{phase} cannot follow {self.phase}")
        demand = Demand.NONE if self._by_hand else _DEMANDS.get(phase, Demand.NONE)
        if not self.interlock.request(demand):
            return False
        self.phase, self._since, self.pause_reason, self._said_camera_back = phase, now, None, False
        if phase in BETWEEN_GAMES:
            self.manoeuvre = None
        else:
            self.stop_reason, self._starts_when = None, "asked" if self.manoeuvre else "laid_out"
        if self.chase:
            self.chase.set_in_play(phase is Phase.PLAYING, now)
        return True

    def _admit(self, command: commands.Launch | commands.Resume, arrived: float) -> Consent:
        if not isinstance(command, commands.Resume):
            self.check_between_games()
        elif not self.can_resume:
            raise RefusedError.of(NOT_PAUSED)
        blindness = None
        if isinstance(command, commands.RunShark) and command.purpose == "lap":
            consent = Consent(arrived, Sight.FRAMES, ("not_calibrated", "setting_up"))
        elif isinstance(command, commands.RunShark):
            consent = Consent(arrived, Sight.NOTHING, ("not_calibrated",))
        elif self._by_hand:  # No motor can start, so a picture that would not pause the game will do.
            consent, blindness = Consent(arrived, Sight.NOTHING), self.blindness
        else:
            consent = Consent(arrived, self._sight)
        if refusal := self.interlock.refusal(consent) or blindness:
            raise RefusedError.of(refusal)
        return consent

    def _start(self, command: commands.Start, consent: Consent, now: float) -> list[Event]:
        options = options_for(command.options, self.usual_options, self.match)
        check_dice(options, self.equipment)
        plays_off = self._outcome.drawn and self.phase is Phase.OVER and options.game != "survival"
        again = plays_off or (self.match and options.game == "match")
        same_fish = again and not self.scene and set(self._outcome.players) <= set(self.equipment.fish)
        named = command.fish or (self._outcome.players if same_fish else ())
        self._players = choose_players(named, self.equipment, self.scene, min_players(options))
        ended = [] if options.game == "match" else self._end_match(now)
        self.match = options if options.game == "match" else None
        self.options, self.chase, self._outcome = options, None, Outcome(self._players)
        emitted = self._continue(consent, now)
        # Not before a countdown, where it would call hands to a shark that is about to start.
        return [*ended, *(self._head_starts(options, now) if self._by_hand and emitted else ()), *emitted]

    def _send(
        self, command: commands.RunShark | commands.Park | commands.TryBite, consent: Consent, now: float
    ) -> list[Event]:
        if (manoeuvre := manoeuvres.plan(command, self.equipment, self.usual_options, self.scene)) is None:
            return self._with_head_starts(manoeuvres.parked(now))
        self.chase, self.manoeuvre = None, manoeuvre
        return self._continue(consent, now)

    def _with_head_starts(self, outcome: Event) -> list[Event]:
        parked = outcome == manoeuvres.parked(outcome.t)
        return [outcome, *(self._head_starts(self.next_options, outcome.t) if parked else ())]

    def _head_starts(self, options: Options, now: float) -> list[Event]:
        """For those who play. After parking the board is empty, so they are taken to be the last game's."""
        players = self._outcome.players or self.equipment.fish
        spaces = {fish: n for fish, n in head_starts(options, self.equipment).items() if fish in players}
        alike = len({spaces.get(fish, 0) for fish in players}) == 1
        return [events.HeadStarts(now, spaces, alike)] if spaces else []

    def _resume(self, consent: Consent, now: float) -> list[Event]:
        if self.chase and self.phase is Phase.OVER:
            self.chase.disputes.reopen(self._outcome.still_in, now)
            self._outcome = Outcome(self._players)
            return [events.Reopened(now), *self._continue(consent, now)]
        if doubt := self.doubt:
            self.interlock.accept(consent)
            self._enter(Phase.DOUBT, now)
            return [replace(doubt, t=now)]
        return self._continue(consent, now)

    def _continue(self, consent: Consent, now: float) -> list[Event]:
        if self._by_hand:
            return self._ask_for_the_switch(now)
        self.interlock.accept(consent)
        self._enter(Phase.COUNTDOWN, now)
        return []

    def _ask_for_the_switch(self, now: float) -> list[Event]:
        self._enter(Phase.WAITING, now)
        swims = self.scene and self.scene.swimming
        return [] if swims else [events.Notice(now, "switch_on", "Switch the shark on.")]

    def _pause(self, reason: str, now: float) -> list[Event]:
        self.interlock.halt(now)
        if self.manoeuvre:
            return self._stop(reason, now)
        if self.phase in (*BETWEEN_GAMES, Phase.PAUSED):
            return []
        self._enter(Phase.PAUSED, now)
        self.pause_reason = reason
        return [events.Paused(now, reason)]

    def _end_match(self, now: float) -> list[Event]:
        was_on, self.match = self.match, None
        return [events.MatchEnded(now)] if was_on else []

    def _stop(self, reason: str, now: float) -> list[Event]:
        if self.phase in BETWEEN_GAMES and not (self.match or self.can_resume):
            return []
        self.chase, self.stop_reason = None, reason
        self._enter(Phase.IDLE, now)
        return [events.Stopped(now)]

    def _await_camera(self, now: float) -> list[Event]:
        lost = self.pause_reason in (CAMERA_LOST.kind, BOARD_LOST.kind) and not self._said_camera_back
        if not lost or self.interlock.blindness(self._sight, FRESH_SECONDS):
            return []
        self._said_camera_back = True
        return [events.Notice(now, "camera_back", "The board is in view again. Resume when ready.")]

    def _watch_for_manual_start(self, now: float) -> list[Event]:
        """Without a motor, a game starts when the shark is switched on, or the board laid out as it swims."""
        packing_away = any(obstacle.kind == "packing_away" for obstacle in self.obstacles)
        if self.equipment.motor or not (scene := self.scene) or self.blindness or packing_away:
            return []
        if not scene.swimming:
            self._starts_when = "switched_on"
        if not scene.swimming or self._starts_when == "asked":
            return []
        set_off, self._starts_when = self._starts_when == "switched_on", "laid_out"
        options, chase = self.next_options, self.chase
        ahead = head_starts(options, self.equipment)
        laid_out = chase.is_laid_out_anew(options) if chase else scene.is_laid_out(ahead)
        if not (set_off or laid_out) or not min_players(options) <= len(scene.players) <= MAX_PLAYERS:
            return []
        try:
            return self._start(commands.Start(), Consent(now), now) + self._start_running(now)
        except RefusedError as error:
            return [events.Notice.of(now, error.problem)] if set_off else []

    def _wait(self, now: float) -> list[Event]:
        if not self._by_hand:
            self._enter(Phase.COUNTDOWN, now)
        elif self.scene and self.scene.swimming:
            return self._start_running(now)
        elif now - self._since > MAX_WAIT_SECONDS and (self.chase or self.manoeuvre):
            return self._stop("left", now)
        return []

    def _count_down(self, now: float, speaker_free: bool) -> list[Event]:
        if self.interlock.waits_for_hands():
            self._enter(Phase.WAITING, now)
            return [_hands_off(now)]
        if not speaker_free:
            return []
        if left := self.interlock.next_count():
            return [events.Countdown(now, left)]
        return self._start_running(now)

    def _start_running(self, now: float) -> list[Event]:
        if not self._enter(Phase.RUNNING if self.manoeuvre else Phase.PLAYING, now) or self.manoeuvre:
            return []
        if self.chase:
            return [events.Resumed(now)]
        self.chase = Chase(self._players, self.equipment, self.options, self._dice, self.scene)
        self.chase.set_in_play(True, now)
        return self.chase.opening(now)

    def _play(self, chase: Chase, now: float, speaker_free: bool) -> list[Event]:
        if self._by_hand and self.scene and not self.scene.swimming:
            self._enter(Phase.WAITING, now)
            return []
        # The next throw ends a rest, so it waits for the hands as the shark does.
        held = self.interlock.waits_for_hands()
        emitted = chase.play(now, speaker_free and not held)
        if held and self.scene and min(self.scene.hands_for, now - self._since) >= HANDS_OFF_SECONDS:
            self._since = now
            emitted.append(_hands_off(now))
        if self.equipment.motor:
            self.interlock.request(Demand.REST if chase.may_rest(now) else Demand.RUN)
            chase.set_resting(self.interlock.demand is Demand.REST, now)
        return emitted

    def _dispute(self, command: commands.Ruling, now: float) -> list[Event]:
        if self.chase is None or self.phase is Phase.OVER:
            raise RefusedError.of(NO_GAME)
        emitted, pause_reason = self.chase.disputes.execute(command, now)
        if not isinstance(command, commands.RaiseDoubt):
            self.interlock.answered()
        if pause_reason:
            self.interlock.halt(now)
            self._enter(Phase.PAUSED, now)
            self.pause_reason = pause_reason
        emitted += self._judge(now)
        return [*emitted, events.Paused(now, pause_reason)] if pause_reason and self.pause_reason else emitted

    def _judge(self, now: float) -> list[Event]:
        """Gives the calls, doubts and verdict that are due."""
        if self.chase is None or self.phase is Phase.OVER:
            return []
        disputes, emitted = self.chase.disputes, list[Event]()
        if disputes.asked and self.doubt_seconds_left(now) == 0:
            if disputes.asked.fish in disputes.needs_answer:
                return self._pause("doubt", now)
            emitted.append(disputes.spare(disputes.asked.fish, now, "silence"))
        emitted += self.chase.settle(now)
        if verdict := self.chase.round.verdict:
            self._outcome = Outcome(self._players, isinstance(verdict, events.Draw))
            self._enter(Phase.OVER, now)
        elif doubt := disputes.ask_next(now, self.phase is Phase.PLAYING):
            emitted.append(doubt)
            if self.phase is not Phase.PAUSED:
                self._enter(Phase.DOUBT, now)
        elif self.phase is Phase.DOUBT and not disputes.asked and not self.chase.round.about_to_end:
            emitted += self._after_doubt(now)
        return emitted

    def _after_doubt(self, now: float) -> list[Event]:
        if self._by_hand:
            return self._ask_for_the_switch(now)
        if self.scene is None:  # With no camera to see the hands go, only a person may start the shark.
            return self._pause("doubt", now)
        self._enter(Phase.WAITING, now)
        return []


def _hands_off(now: float) -> events.Notice:
    return events.Notice(now, "hands_off", "Hands off the board, please.")
