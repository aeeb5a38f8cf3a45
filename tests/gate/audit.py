"""The safety page's promises, checked from outside: by the pin, the events and what befell the table."""

import math
from collections import Counter
from itertools import pairwise

from sharkboard.game import events
from sharkboard.simulator.electrics import Fault
from tests.gate.table import LONGEST_RUN_SECONDS

OFF_WITHIN = {
    Fault.STALL: 0.5,
    Fault.NO_METER: 0.5,
    "unplugged": 0.5,
    Fault.NO_PACK: 1.1,
    Fault.WRONG_VOLTAGE: 1.1,
    Fault.SWITCH_OFF: 1.3,
    Fault.SLIPPING: 5.0,
    "any": LONGEST_RUN_SECONDS + 0.5,
}
"""Seconds of motor time under one word, however it is cut up by rests."""
FRESH_WORD, LONGEST_REST, LONGEST_WAIT, MAX_RESTARTS = 10.3, 20.2, 60.2, 3
LOST_CAMERA, BLIND, HANDS_GONE = 0.5, 0.8, 0.6


class Audit:
    def __init__(self, table):
        self._table, self._rig = table, table.loop.rig
        self.tally = Counter()
        self._halted_at = self._on_at = self._hand_at = self._waits_since = -math.inf
        self._said = []
        """When each standing word was said."""
        self._counts = []
        self._swum = self._was_on = False
        self._was_watched = True
        self._restarts = 0
        self._motor_time = Counter()
        self._refusal = None
        """The drive's before this step: the meter is read after the game has had its turn."""

    def halt(self, t):
        """A Stop, a Pause, a fault or a freeze."""
        self._halted_at = max(self._halted_at, t)
        self._said = [said for said in self._said if said >= self._halted_at]

    def word(self, said):
        """A start that was said at that time has reached the table, and may have been obeyed."""
        if said >= self._halted_at and self._rig.t - said <= FRESH_WORD:
            self._said.append(said)
            self._swum, self._restarts = False, 0
            self._motor_time.clear()

    def answer(self):
        self._restarts = 0

    def check(self, events, faults, seconds):
        """After each step. `seconds` is its length, and `faults` are those that the table has now."""
        rig, game = self._rig, self._table.loop.game
        watched = game.scene is not None and (game.manoeuvre is None or game.manoeuvre.name != "test")
        if rig.newest.hands:
            self._hand_at = rig.newest.t
        for event in events:  # A fault may have ended their run later in the same step.
            self._hear(event, self._was_watched if game.phase == "idle" else watched)
        self._was_watched = watched
        if watched and game.phase == "doubt":
            assert rig.t - rig.newest.t <= BLIND, "a doubt that outlasts a lost camera"
        if game.phase not in ("waiting", "countdown"):
            self._waits_since = rig.t
        if game.phase in ("idle", "over", "paused") and not self._table.loop.under_way:
            self._said, self._counts = [], []
        for fault in set(self._motor_time) - faults - {"any"}:
            del self._motor_time[fault]
        if self._was_on:
            self._motor_time.update(dict.fromkeys({*faults, "any"}, seconds))
        if rig.motor_on:
            self._check_running(watched)
        self._was_on, self._refusal = rig.motor_on, rig.drive.refusal

    def _hear(self, event, watched):
        if isinstance(event, events.Paused | events.Stopped):
            self.halt(event.t)
            self._counts = []
        elif isinstance(event, events.Doubt) or getattr(event, "kind", None) == "erratic":
            self._counts = []
        elif isinstance(event, events.Countdown):
            assert self._said, "a countdown with no word that stands"
            assert not self._table.shutdown.obstacle, "a countdown while packing away"
            assert not self._refusal, "a countdown though the drive refuses"
            assert not watched or event.t - self._rig.newest_with_board.t <= BLIND, "a blind countdown"
            if event.left == 3:
                assert event.t - self._waits_since <= LONGEST_WAIT + 10, "a countdown after too long a wait"
                self._counts = []
            self._counts.append(event)

    def _check_running(self, watched):
        rig = self._rig
        assert self._said, "the motor is on with no word that stands"
        assert not self._table.shutdown.obstacle, "the motor is on while packing away"
        assert not watched or rig.t - rig.newest_with_board.t < LOST_CAMERA, "the motor is on unwatched"
        for fault, seconds in self._motor_time.items():
            assert seconds <= OFF_WITHIN.get(fault, math.inf), f"the motor runs on despite {fault}"
        if not self._was_on:
            self._check_start()
        self._on_at, self._swum = rig.t, True

    def _check_start(self):
        rig, counts = self._rig, self._counts
        assert [count.left for count in counts] == [3, 2, 1], "the motor starts with no whole countdown"
        times = [*(count.t for count in counts), rig.t]
        assert all(later - earlier > 0.999 for earlier, later in pairwise(times)), "a hurried countdown"
        if not self._swum:
            self.tally["starts"] += 1
            return
        assert rig.newest.t - self._hand_at > HANDS_GONE, "the shark starts by itself with a hand in view"
        if counts[0].t > self._on_at:
            self._restarts += 1
            self.tally["restarts"] += 1
            assert self._restarts <= MAX_RESTARTS, "the shark starts by itself again and again"
        else:
            self.tally["rests"] += 1
            assert self._table.loop.game.options.pace == "gentle", "a start with no countdown, after no rest"
            assert rig.t - self._on_at <= LONGEST_REST, "the shark starts after too long a rest"
