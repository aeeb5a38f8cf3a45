"""One round of a game, from the shark's setting off to the verdict. `Game` decides when it is in play.

A pause or a doubt cannot stop a toy that people switch, so its bites count for as long as it is seen to swim.
"""

import math
from random import Random

from sharkboard.game.calls import Bite, Call, Unclear
from sharkboard.game.disputes import Disputes
from sharkboard.game.equipment import Equipment
from sharkboard.game.events import Eaten, Event, Moved, Notice, Reminder, Roll, Spared, Started
from sharkboard.game.head_starts import head_starts
from sharkboard.game.lineup import min_players
from sharkboard.game.pace import EvenProgress
from sharkboard.game.referee import Referee
from sharkboard.game.round import Round
from sharkboard.game.scene import Scene
from sharkboard.game.stopwatch import Stopwatch
from sharkboard.game.swimming import BY_HAND_BLIND_SECONDS
from sharkboard.game.throws import MAX_OWED, Throws
from sharkboard.protocol.options import Options
from sharkvision.sighting import STRIDE_SECONDS, Sighting

COASTING_SECONDS = 1.0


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
        self._in_play = self._shark_runs = False
        self._halted_at = -math.inf
        self._began = scene.last.t if scene else -math.inf
        self._first_there = set(scene.players if scene else ()) | set(players)

    def is_laid_out_anew(self, options: Options) -> bool:
        """The board is ready for such a game: the shark and the fish are put back, or a fish has joined."""
        scene = self._scene
        if not (scene and scene.is_laid_out(head_starts(options, self._equipment))):
            return False
        there, alive = set(scene.players), set(self.round.alive)
        # A fish that is put back from over half the track seems to have lapped too, but in one leap.
        ran = (fish for fish in there & alive if self.throws.last_move[fish] <= MAX_OWED)
        lapped = any(self.throws.steps[fish] > 0 for fish in ran) and not self.round.verdict
        if lapped and (scene.swimming or there <= alive):
            return False
        put_back = scene.at_the_starts_t > self._began
        joined = scene.hands_t > self._began and not there <= self._first_there
        return len(there) >= min_players(options) and (put_back or joined)

    def opening(self, now: float) -> list[Event]:
        astray = self._scene.off_their_starts(self._starts) if self._scene else ()
        reminders = [
            Reminder(now, "head_start" if fish in self.head_starts else "wrong_start", fish)
            for fish in self.round.players
            if fish in astray
        ]
        return [Started(now, self.round.players), *reminders]

    def set_in_play(self, in_play: bool, now: float) -> None:
        self._in_play = in_play
        self.played.run(in_play, now)
        self._follow_shark(now)

    def watch(self, sighting: Sighting) -> list[Event]:
        if self._scene and not self._equipment.motor:
            self._follow_shark(sighting.t)
        calls = self._referee.watch(sighting, self._in_play) if self._referee else []
        for call in calls:
            if isinstance(call, Spared) or (isinstance(call, Moved) and not call.shoved):
                self.disputes.seen(call.fish)
        return [] if self.round.verdict else [event for call in calls for event in self._handle_call(call)]

    def settle(self, now: float) -> list[Event]:
        seen_until = self._scene.last.t if self._scene else now
        if self._options.game != "survival":
            self.disputes.question_unseen_winner(now)
        lost = not self._in_play and now - seen_until > BY_HAND_BLIND_SECONDS  # Then people's word is enough.
        return self.round.settle(now, seen_until if self._can_bite(now) and not lost else math.inf)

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

    def _follow_shark(self, now: float) -> None:
        swims_on = not self._equipment.motor and self._scene is not None and self._scene.swimming
        ran, self._shark_runs = self._shark_runs, self._in_play or swims_on
        self._shark_time.run(self._shark_runs, now)
        if self._shark_runs and not ran:
            self.disputes.go_on(lambda call: swims_on and _is_fresh(call, now))
        elif ran and not self._shark_runs:
            self._halted_at = now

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
        return self._shark_runs or now - self._halted_at <= COASTING_SECONDS

    def _swum(self, now: float) -> float:
        if self._scene:
            return self._progress.at(self._shark_time.at(now), self._scene.travelled)
        return self._shark_time.at(now) * self._equipment.shark_speed

    def _lap_seconds(self, now: float) -> float:
        if self._scene is None:
            return self._equipment.spaces / self._equipment.shark_speed
        laps = (self._scene.travelled - self._travelled_before) / self._scene.track.spaces
        return self._shark_time.at(now) / laps if laps > 0 else math.inf


def _is_fresh(call: Bite | Unclear | Eaten, now: float) -> bool:
    """The bite is not over, or it was made in the time that the camera took to be sure of the swim."""
    return not isinstance(call, Eaten) or call.covered_at >= now - STRIDE_SECONDS
