"""Says one thing at a time, the most important first. It goes by the loop's clock, not the sound card's.

While a phone is the speaker, words also last until it has confirmed them.

The game counts, and starts the shark, only when the announcer is free. So from the first count on, all other
lines are held back: one that followed "One" would put the start off until nobody expects it.

Effects fill only silences, and words end them. With sounds on, a line in play takes exactly as long as its
plain words would, so every call comes at the same moment as with sounds off.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from sharkboard.game.events import Countdown, Eaten, Event, Said, Started, Stopped
from sharkboard.game.phase import Phase
from sharkboard.protocol.audio import SAMPLE_RATE, SILENCE, Samples, Speaker, SpeakerState
from sharkboard.protocol.problems import Problem
from sharkboard.speech.effects import Effect, effect_clip
from sharkboard.speech.phrasebook import Line, Parts, Phrasebook, Result, goes_on, halts, overtakes
from sharkboard.speech.remote import OUTPUT, RemoteSpeaker
from sharkboard.speech.suspense import Suspense
from sharkboard.speech.voice import Voice

BREATH = np.zeros(SAMPLE_RATE // 8, np.int16)
MAX_WAITING, BRIEF_SECONDS = 8, 1.5
SECONDS_PER_LETTER = 0.07  # for reading the words when there is no voice


class Announcer:
    def __init__(self, phrasebook: Phrasebook, voice: Voice | None, speaker: Speaker | None) -> None:
        self.phrasebook, self.voice, self.speaker = phrasebook, voice, speaker
        self.remote = RemoteSpeaker()
        self.voice_problem: Problem | None = None
        """Why there is no voice."""
        self._waiting: list[tuple[float, Line]] = []
        self._halt: Event | None = None
        """The last event that halted play, until play goes on."""
        self._counting = False
        self._suspense = Suspense()
        self._times_said: Counter[type] = Counter()
        self._free_at = self._effect_ends = -math.inf
        self._effect: Effect | None = None

    @property
    def speaker_state(self) -> SpeakerState:
        own = self.speaker.state if self.speaker else SpeakerState(problem=self.voice_problem)
        return replace(own, output=OUTPUT, problem=None) if self.remote.plays else own

    def free(self, now: float) -> bool:
        """Whether nothing is being said or is due to be."""
        return not self._in_mid_line(now) and not (self._waiting and self._is_due(self._waiting[0][1]))

    def speaking(self, now: float) -> bool:
        """Words are being said or wait, or the fanfare that ends a verdict is playing."""
        return not self.free(now) or (self._effect == "fanfare" and now < self._effect_ends)

    def has_words_for(self, event: Event) -> bool:
        line = self.phrasebook.line(event)
        return line is not None and (halts(event) or self._is_due(line))

    def step(
        self,
        now: float,
        events: Sequence[Event],
        phase: Phase = Phase.IDLE,
        gaps: Mapping[str, float] | None = None,
    ) -> Said | None:
        """Queues the events' words, and returns the line that begins now. `gaps` is from `gaps_ahead`."""
        for event in events:
            self._queue_words_for(event, now)
        self._counting &= phase is Phase.COUNTDOWN
        self._waiting = [(at, line) for at, line in self._waiting if now - at <= line.max_age]
        self._suspense.see(now, events, phase if self.phrasebook.sounds else Phase.IDLE, gaps or {})
        if self._suspense.muted:
            self._end_effect(now)
        if self._in_mid_line(now):
            return None
        if not self.free(now):  # A line is due.
            _, line = self._waiting.pop(0)
            return Said(now, self._speak(now, line))
        if now >= self._effect_ends and (effect := self._suspense.take(now)):
            self._begin_effect(now, effect)
        return None

    def say(self, now: float, new: Line) -> None:
        """Queues a line, in the place of any that says the same."""
        kept = [(at, old) for at, old in self._waiting if _subject(old) != _subject(new)]
        kept.append((now, new))
        kept.sort(key=lambda item: _rank(item[1]))
        if len(kept) > MAX_WAITING:
            # A line that would soon go stale is dropped first, and else the oldest that is no count.
            counts = sum(isinstance(line.about, Countdown) for _, line in kept)
            del kept[-1 if kept[-1][1].topic else counts]
        self._waiting = kept

    @property
    def _output(self) -> Speaker | RemoteSpeaker | None:
        return self.remote if self.remote.plays else self.speaker

    def _in_mid_line(self, now: float) -> bool:
        return now < self._free_at or self.remote.has_unconfirmed

    def _is_due(self, line: Line) -> bool:
        return not self._counting or isinstance(line.about, Countdown)

    def _queue_words_for(self, event: Event, now: float) -> None:
        # An untouched shark does not wait for the words to end, so they must not hold up its first call.
        if isinstance(event, Stopped) or (isinstance(event, Started) and self._free_at > now + BRIEF_SECONDS):
            self._free_at = now
            if output := self._output:
                output.stop_speaking()
        self._waiting = [(at, line) for at, line in self._waiting if not overtakes(event, line)]
        if line := self.phrasebook.line(event, self._halt):
            self.say(now, line)
        if isinstance(event, Countdown):
            self._counting = True
        elif halts(event):
            self._halt, self._counting = event, False
        elif goes_on(event):
            self._halt = None

    def _speak(self, now: float, line: Line) -> str:
        self._end_effect(now)
        if (voice := self.voice) is None:
            self._free_at = now + SECONDS_PER_LETTER * sum(map(len, line.parts))
            return _shown(line, line.parts)
        plain = _length(voice, line.parts)
        room = math.inf if isinstance(line.about, Result) else plain  # No call follows a result.
        lead, parts = 0, None
        # The chomp goes before the words if a shorter wording leaves room for it, and else after them.
        if isinstance(line.about, Eaten) and not self._suspense.muted:
            if parts := self._next_variant(voice, line, room - len(effect_clip("chomp"))):
                lead = len(effect_clip("chomp"))
                self._begin_effect(now, "chomp")
            else:
                self._suspense.cue("chomp", now)
        parts = parts or self._next_variant(voice, line, room) or line.parts
        clips = [clip for part in parts for clip in (voice.clip(part), BREATH)]
        samples: Samples = np.concatenate([np.zeros(lead, np.int16), *clips])
        if self.remote.plays:
            self.remote.play(samples, _shown(line, parts))
        elif self.speaker:
            self.speaker.play(samples)
        self._free_at = now + (len(samples) if room == math.inf else plain) / SAMPLE_RATE
        return _shown(line, parts)

    def _next_variant(self, voice: Voice, line: Line, room: float) -> Parts | None:
        """The wordings that fit into `room` samples take turns, if the same voices say them."""
        if not (self.phrasebook.sounds and line.variants):
            return None
        sources = list(map(voice.source, line.parts))
        ways = [
            way
            for way in (line.parts, *line.variants)
            if list(map(voice.source, way)) == sources and _length(voice, way) <= room
        ]
        if not ways:
            return None
        self._times_said[kind := type(line.about)] += 1
        return ways[(self._times_said[kind] - 1) % len(ways)]

    def _begin_effect(self, now: float, effect: Effect) -> None:
        self._effect, self._effect_ends = effect, now + len(effect_clip(effect)) / SAMPLE_RATE
        if output := self._output:
            output.play_effect(effect_clip(effect))

    def _end_effect(self, now: float) -> None:
        if now < self._effect_ends:
            self._effect_ends = now
            if output := self._output:
                output.play_effect(SILENCE)


def _subject(line: Line) -> str | Parts:
    return line.topic or line.shown or line.parts


def _rank(line: Line) -> tuple[bool, ...]:
    """A countdown goes first, then the lines with no topic, and then the dice."""
    return not isinstance(line.about, Countdown), line.topic is not None, line.topic != "roll"


def _shown(line: Line, parts: Parts) -> str:
    return line.shown or (", " if line.topic else " ").join(parts)


def _length(voice: Voice, parts: Parts) -> int:
    return sum(len(voice.clip(part)) + len(BREATH) for part in parts)
