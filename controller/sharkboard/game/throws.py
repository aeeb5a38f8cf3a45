"""The dice and the moves that they call for: R4 to R10."""

import math
from collections import Counter
from itertools import cycle
from random import Random

from sharkboard.game.equipment import Equipment
from sharkboard.game.events import CalledAgain, Event, Moved, Notice, Reminder, Roll, Turn
from sharkboard.game.pace import PACES, last_throw_at, shark_gain
from sharkboard.game.round import Round
from sharkboard.game.scene import Scene
from sharkboard.protocol.options import Options
from sharkvision.sighting import BLANK

MAX_OWED = 4  # a slow child may catch up on two doubles
RESTING_HAND_SECONDS = 6.0
CALL_AGAIN_SECONDS = 3.0  # a slow child's hand is at the fish by then


class Throws:
    """`played` is the seconds of play, without pauses, and `swum` the spaces that the shark has swum."""

    def __init__(
        self, round_: Round, equipment: Equipment, options: Options, dice: Random, scene: Scene | None
    ) -> None:
        self._round, self._options, self._dice, self._scene = round_, options, dice, scene
        self._usual_faces = options.faces or equipment.fish
        self._pace = PACES[options.pace]
        self._throwers = cycle(round_.players)  # Eaten players stay in it (R8).
        self.thrower = next(self._throwers)
        self.steps = dict.fromkeys(round_.players, 0)
        self.last_move = dict.fromkeys(round_.players, 0)
        self.last: Roll | None = None
        self._thrown_at = self._reminded_at = 0.0
        self._awaited: Counter[str] = Counter()
        self._owed: Counter[str] = Counter()
        self._unanswered: dict[str, tuple[float, int]] = {}
        """For small players: when they were called, and for how many spaces."""
        self._shark_goal = math.inf
        self._must_pass = self._shark_has_gained = self._out_of_time = False

    def step(
        self, now: float, played: float, swum: float, lap_seconds: float, speaker_free: bool
    ) -> list[Event]:
        events = self._remind_of_hands(now, played)
        if speaker_free and (again := self._call_again(now, played)):
            return [*events, again]
        if self._options.dice == "pi":
            self._shark_has_gained |= swum >= self._shark_goal
            due = self.last is None or (self._moves_done(played) and self._shark_has_gained)
            if self._out_of_time or self._round.about_to_end:
                return events
            if played >= last_throw_at(lap_seconds):
                self._out_of_time = True
                events.append(Notice(now, "no_more_throws", "Time is up, so there are no more throws."))
            elif due and speaker_free:
                faces = (self._dice.choice(self._faces), self._dice.choice(self._faces))
                events += self.thrown(now, faces, played, swum)
        elif self._must_pass and self._moves_done(played):
            self._must_pass = False
            self.thrower = next(self._throwers)
            events.append(Turn(now, self.thrower))
        return events

    @property
    def may_rest(self) -> bool:
        """At the gentle pace the shark waits for the children once it has had its share of a throw."""
        rests = self._pace.rests and self._options.dice == "pi" and not self._out_of_time
        return rests and self._shark_has_gained

    @property
    def _faces(self) -> tuple[str, ...]:
        """The faces of a die. With `young` they are the fish still in, plus a blank if only one is left."""
        if not self._options.young:
            return self._usual_faces
        alive = self._round.alive
        return alive if len(alive) > 1 else (*alive, BLANK)

    def thrown(self, now: float, faces: tuple[str, ...], played: float, swum: float) -> list[Event]:
        alive, skips = self._round.alive, self._options.skip_absent or self._options.young
        called = tuple(f for f in faces if f != BLANK and (f in alive or not skips))
        self.last = Roll(now, faces, called, "pi" if self._options.dice == "pi" else "people")
        self._thrown_at, self._shark_has_gained = played, False
        self._shark_goal = swum + shark_gain(self._faces, self._round.players, played)
        self._awaited = Counter(faces)
        for fish in faces:
            self._owed[fish] = min(self._owed[fish] + 1, MAX_OWED)
            if fish in self._options.small:
                self._unanswered[fish] = played, self._awaited[fish]
        if self._must_pass:  # The next player did not wait for the turn to be announced.
            self.thrower = next(self._throwers)
        self._must_pass = self._options.pass_dice and self._options.dice == "camera"
        return [self.last]

    def apply_move(self, call: Moved, in_play: bool) -> list[Event]:
        spaces, self.steps[call.fish] = call.steps - self.steps[call.fish], call.steps
        self.last_move[call.fish] = spaces
        events: list[Event] = [call]
        if call.shoved or spaces <= 0:
            return events
        self._unanswered.pop(call.fish, None)
        owed = self._owed[call.fish]
        if spaces > owed and call.steps > 0 and in_play and self._options.dice != "people":
            events.append(Reminder(call.t, "too_far" if owed else "not_called", call.fish))
        self._owed[call.fish] = max(0, owed - spaces)
        self._awaited[call.fish] -= spaces
        return events

    def _moves_done(self, played: float) -> bool:
        waited = played - self._thrown_at
        if self._scene is None:
            return waited >= self._pace.steady
        late = {fish for fish in self._round.alive if self._awaited[fish] > 0}
        return waited >= self._pace.timeout or not (late and late - self._scene.behind_the_tail)

    def _call_again(self, now: float, played: float) -> CalledAgain | None:
        """Repeats a small player's missed call once. The fish must be untouched, or it might move twice."""
        if self._scene is None or self._round.about_to_end:
            return None
        for fish, (called_at, spaces) in self._unanswered.items():
            due = played - called_at >= CALL_AGAIN_SECONDS and fish in self._round.alive
            if due and fish in self._scene.untouched - self._scene.behind_the_tail:
                del self._unanswered[fish]
                return CalledAgain(now, fish, spaces)
        return None

    def _remind_of_hands(self, now: float, played: float) -> list[Event]:
        if self._scene and min(self._scene.hands_for, played - self._reminded_at) >= RESTING_HAND_SECONDS:
            self._reminded_at = played
            return [Reminder(now, "hand")]
        return []
