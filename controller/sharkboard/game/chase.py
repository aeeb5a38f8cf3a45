"""One round of a game, from the shark's setting off to the verdict. `Game` decides when it is in play."""

import math
from random import Random

from sharkboard.game.calls import Call
from sharkboard.game.disputes import Disputes
from sharkboard.game.equipment import Equipment
from sharkboard.game.events import Event, Moved, Notice, Reminder, Roll, Spared, Started
from sharkboard.game.head_starts import head_starts
from sharkboard.game.lineup import min_players
from sharkboard.game.pace import EvenProgress
from sharkboard.game.referee import Referee
from sharkboard.game.round import Round
from sharkboard.game.scene import Scene
from sharkboard.game.stopwatch import Stopwatch
from sharkboard.game.throws import Throws
from sharkboard.protocol.options import Options
from sharkvision.sighting import STRIDE_SECONDS, Sighting

COASTING_SECONDS = 1.0
NEAR_SPACES = 2.0  # from its mark, where children put the shark for a new game
AWAY_SECONDS = 10.0  # in which it swims further than that


class Chase:
    def __init__(
        self,
        players: tuple[str, ...],
        equipment: Equipment,
        options: Options,
        dice: Random,
        scene: Scene | None,
    ) -> None:
        self._equipment, self._options, self._scene = equipment, options, scene
        self.head_starts = head_starts(options, equipment)
        starts = scene.track.starts if scene else {}
        self._starts = {fish: start + self.head_starts.get(fish, 0) for fish, start in starts.items()}
        self._referee = Referee(scene, self._starts) if scene else None
        self.played, self._shark_time = Stopwatch(), Stopwatch()
        survival = options.game == "survival"
        clock = self.played if survival else self._shark_time
        self.round = Round(players, options.draw_seconds, clock.at, survival)
        self.disputes = Disputes(self.round, self._shark_time.at, options.suggest_only)
        self.throws = Throws(self.round, equipment, options, dice, scene)
        self._travelled_before = scene.travelled if scene else 0.0
        self._progress = EvenProgress(self._travelled_before)
        self._in_play = False
        self._halted_at = -math.inf

    def is_laid_out_anew(self, now: float) -> bool:
        """The shark stands by its mark again, and all the fish on the board are on their starts."""
        scene, options = self._scene, self._options
        was_away = self._shark_time.at(now) > AWAY_SECONDS or self.round.alive != self.round.players
        if not (was_away and scene and scene.last.shark and scene.hands_gone):
            return False
        near = abs(scene.track.ahead(scene.last.shark.mouth, options.place_of())) < NEAR_SPACES
        ready = scene.on_their_starts(self._starts) >= {*scene.players}
        return near and ready and len(scene.players) >= min_players(options) and not scene.swimming

    def opening(self, now: float) -> list[Event]:
        astray = self._scene.off_their_starts(self._starts) if self._scene else ()
        reminders = [
            Reminder(now, "head_start" if fish in self.head_starts else "wrong_start", fish)
            for fish in self.round.players
            if fish in astray
        ]
        return [Started(now, self.round.players), *reminders]

    def set_in_play(self, in_play: bool, now: float) -> None:
        if self._in_play and not in_play:
            self._halted_at = now
        self._in_play = in_play
        self.played.run(in_play, now)
        self._shark_time.run(in_play, now)
        if in_play:  # A toy that people switch has swum for a while by the time that the camera is sure.
            self.disputes.go_on(now, swims_since=now if self._equipment.motor else now - STRIDE_SECONDS)

    def watch(self, sighting: Sighting) -> list[Event]:
        calls = self._referee.watch(sighting, self._in_play) if self._referee else []
        for call in calls:
            if isinstance(call, Spared) or (isinstance(call, Moved) and not call.shoved):
                self.disputes.seen(call.fish)
        return [] if self.round.verdict else [event for call in calls for event in self._handle_call(call)]

    def settle(self, now: float) -> list[Event]:
        seen_until = self._scene.last.t if self._scene else now
        if self._options.game != "survival":
            self.disputes.question_unseen_winner(now)
        return self.round.settle(now, seen_until if self._can_bite(now) else math.inf)

    def play(self, now: float, speaker_free: bool) -> list[Event]:
        for fish in self.disputes.end_grace(now):
            if self._referee:
                self._referee.reopen(fish)
        return self.throws.step(
            now, self.played.at(now), self._swum(now), self._lap_seconds(now), speaker_free
        )

    def may_rest(self, now: float) -> bool:
        """Whether the shark may wait for the players: not if that could interrupt a bite or split a draw."""
        biting = any(case.open for case in self.round.cases.values()) or self.round.window_open(now)
        return self.throws.may_rest and not biting

    def set_resting(self, resting: bool, now: float) -> None:
        self._shark_time.run(not resting, now)

    def _handle_call(self, call: Call) -> list[Event]:
        if isinstance(call, Notice):
            return [call]
        if isinstance(call, Roll):
            if self._options.dice != "camera":
                return []
            return self.throws.thrown(call.t, call.colours, self.played.at(call.t), self._swum(call.t))
        if isinstance(call, Moved):
            return self.throws.apply_move(call, self._in_play) if call.fish in self.round.alive else []
        self.disputes.apply_call(call, counts=self._can_bite(call.t))
        return []

    def _can_bite(self, now: float) -> bool:
        return self._in_play or now - self._halted_at <= COASTING_SECONDS

    def _swum(self, now: float) -> float:
        if self._scene:
            return self._progress.at(self._shark_time.at(now), self._scene.travelled)
        return self._shark_time.at(now) * self._equipment.shark_speed

    def _lap_seconds(self, now: float) -> float:
        if self._scene is None:
            return self._equipment.spaces / self._equipment.shark_speed
        laps = (self._scene.travelled - self._travelled_before) / self._scene.track.spaces
        return self._shark_time.at(now) / laps if laps > 0 else math.inf
