"""What no order of calls, commands and mishaps may bring about."""

from contextlib import suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from sharkboard.game import events
from sharkboard.game.calls import Bite, Unclear
from sharkboard.game.commands import (
    MarkEaten,
    Pause,
    RaiseDoubt,
    RefusedError,
    Resume,
    RunShark,
    Spare,
    Start,
    Stop,
)
from sharkboard.game.events import Eaten, Spared
from sharkboard.game.match import Outcome
from sharkboard.game.phase import Phase
from tests.game.evening import BOX, Evening

pytestmark = pytest.mark.slow

fish = st.sampled_from(BOX[:3])
words = st.one_of(
    st.sampled_from([Start(), Start(BOX[:2]), Pause(), Resume(), Stop(), RunShark(1), MarkEaten(), Spare()]),
    st.builds(MarkEaten, st.lists(fish, min_size=1, max_size=2).map(tuple)),
    st.builds(Spare, fish),
    st.builds(RaiseDoubt, fish),
)


class Audited(Evening):
    """Keeps its own books from the events alone, and checks the game against them at every moment."""

    def __init__(self, *arguments, **table):
        self.read = 0
        self.out, self.players, self.verdict = set(), (), None
        self.licensed = self.counted_down = False
        self.counts = []
        super().__init__(*arguments, **table)

    def tick(self):
        super().tick()
        self.audit(None)

    def say(self, command):
        with suppress(RefusedError):
            super().say(command)
            if isinstance(command, Start | RunShark):
                self.out, self.verdict = set(), None
            if isinstance(command, Start | Resume | RunShark):
                self.licensed, self.counts = True, []
            if isinstance(command, Spare | RaiseDoubt) and command.fish:
                self.out.discard(command.fish)
        self.audit(command)

    def audit(self, command):
        for event in self.events[self.read :]:
            self.enter(event, command)
        self.read = len(self.events)
        if self.game.chase:
            assert set(self.alive) == set(self.players) - self.out, "a fish came back, or left, unannounced"
            assert self.game.chase.round.verdict == self.verdict
        if self.motor:
            assert self.phase in (Phase.PLAYING, Phase.RUNNING)
            assert self.licensed, "the motor is wanted with no person's word"
            assert self.counts[-3:] == [3, 2, 1], "the motor is wanted with no countdown"

    def enter(self, event, command):
        match event:
            case events.Started():
                self.out, self.players, self.verdict = set(), event.fish, None
            case events.Countdown():
                self.counts.append(event.left)
            case events.Eaten():
                assert self.verdict is None
                assert event.fish not in self.out
                self.out.add(event.fish)
            case events.Winner() | events.Draw():
                assert self.verdict is None, "two verdicts stand"
                assert len(self.players) - len(self.out) <= isinstance(event, events.Winner)
                self.verdict, self.licensed = event, False
            case events.Reopened():
                assert self.verdict is not None
                assert command == Resume(), "only a person takes a finished game up again"
                self.verdict, self.out = None, set(self.players) - set(self.still_in)
            case events.Paused() | events.Stopped():
                self.licensed = False
            case events.Doubt():
                self.counts = []


class AnyEvening(RuleBasedStateMachine):
    @initialize(
        build=st.sampled_from([{}, {}, {}, {"camera": False}, {"motor": False}]),
        pace=st.sampled_from(["normal", "gentle"]),
        suggest_only=st.booleans(),
    )
    def sit_down(self, build, pace, suggest_only):
        self.evening = Audited(BOX[:3], pace=pace, suggest_only=suggest_only, **build)
        self.evening.switched_on = not build.get("motor", True)
        self.evening.start()

    @rule(command=words)
    def a_person_speaks(self, command):
        self.evening.say(command)

    @rule(kind=st.sampled_from([Bite, Unclear, Eaten, Spared]), fish=fish, ago=st.floats(0, 3))
    def the_referee_calls(self, kind, fish, ago):
        now = self.evening.now
        details = ["referee" if kind is Spared else now - ago]
        self.evening.call(kind(now, fish, *details))

    @rule(out=st.sets(fish, max_size=1))
    def a_correction_leaves_no_verdict(self, out):
        evening = self.evening
        evening.still_in = tuple(fish for fish in evening.players if fish not in out)
        if len(evening.still_in) < 2:
            evening.still_in = evening.players
        evening.game.use_outcome(Outcome(evening.players, still_in=evening.still_in), evening.now)

    @rule(fish=fish)
    def the_shark_eats(self, fish):
        self.evening.swallow(fish)

    @rule(what=st.sampled_from(["hands", "board_in_view", "speaker_free"]), seconds=st.sampled_from([0.3, 2]))
    def something_happens(self, what, seconds):
        for _ in range(2):
            setattr(self.evening, what, not getattr(self.evening, what))
            self.evening.wait(seconds)

    @rule(seconds=st.sampled_from([0.05, 0.6, 4, 11]))
    def time_passes(self, seconds):
        self.evening.wait(seconds)


TestAnyEvening = AnyEvening.TestCase
TestAnyEvening.settings = settings(max_examples=150, stateful_step_count=30)
