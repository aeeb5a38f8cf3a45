"""Decides whether the sound goes to a phone or to the computer's own speaker.

A countdown is paused before the sound moves, so that no unplayed count passes as said. In play, the
computer's speaker takes over from a phone that is lost. Without one, the game pauses.
"""

from collections.abc import Sequence

from sharkboard.game.commands import Pause, RefusedError
from sharkboard.game.events import Event
from sharkboard.game.phase import Phase
from sharkboard.protocol.problems import Problem
from sharkboard.runtime.service import Actions, Service, Snapshot
from sharkboard.speech.announcer import Announcer
from sharkboard.speech.remote import NOBODY

SPEAKER_LOST = Problem(
    "speaker_lost",
    "The phone or television that is the speaker does not answer. Wake it and tap its page, or choose "
    "another speaker on the page.",
)


class SpeakerWatch(Service):
    def __init__(self, announcer: Announcer) -> None:
        self._announcer, self.remote = announcer, announcer.remote

    @property
    def obstacle(self) -> Problem | None:
        """Blocks a start if the chosen phone is lost and nothing else would play the countdown."""
        lost = self.remote.seat and not self.remote.plays
        return SPEAKER_LOST if lost and not self._own_speaker_is_heard else None

    def choose(self, snapshot: Snapshot, seat: str, phone: int | None) -> Actions:
        if seat and self._announcer.voice_problem:
            raise RefusedError.of(self._announcer.voice_problem)
        if seat == self.remote.seat and self.remote.plays:
            return
        returns = seat == self.remote.seat and snapshot.phase is not Phase.COUNTDOWN
        if _in_play(snapshot) and (seat or self.remote.plays) and not returns:
            yield Pause()
        self.remote.choose(seat, phone)

    def release(self, snapshot: Snapshot, phone: int) -> Actions:
        """Stops using a phone as the speaker, when it has been unpaired."""
        if phone == self.remote.phone:
            if self.remote.plays:
                yield from self._pause_if_unheard(snapshot)
            self.remote.choose(NOBODY)

    def step(self, snapshot: Snapshot, events: Sequence[Event]) -> Actions:
        remote = self.remote
        if remote.plays and not remote.answers:
            yield from self._pause_if_unheard(snapshot)
            remote.give_up()
        elif not remote.plays and remote.answers and self._announcer.voice:
            remote.plays = snapshot.phase is not Phase.COUNTDOWN

    @property
    def _own_speaker_is_heard(self) -> bool:
        """A Pi's built-in socket counts only if it was chosen, since it opens with nothing plugged in."""
        if (speaker := self._announcer.speaker) is None:
            return False
        state = speaker.state
        return state.output is not None and not (state.problem and state.problem.kind == "speaker_built_in")

    def _pause_if_unheard(self, snapshot: Snapshot) -> Actions:
        if snapshot.phase is Phase.COUNTDOWN or (_in_play(snapshot) and not self._own_speaker_is_heard):
            yield Pause(SPEAKER_LOST.kind)


def _in_play(snapshot: Snapshot) -> bool:
    return snapshot.under_way and snapshot.phase is not Phase.PAUSED
