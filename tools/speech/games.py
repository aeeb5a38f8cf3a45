"""Captures what the sound card is given in whole simulated games, with the sounds on and off, and judges it.

The games run in real time on miniaudio's null backend, which takes samples at a card's pace.
--recognise needs torch and transformers.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Generator, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any, get_args
from unittest.mock import patch

import miniaudio
import numpy as np
from numpy.typing import NDArray

from sharkboard.app.wiring import open_loop
from sharkboard.game.commands import Start
from sharkboard.game.events import Event, Roll
from sharkboard.protocol.audio import SAMPLE_RATE, Samples
from sharkboard.simulator.playing import play_out
from sharkboard.simulator.simulation import Simulation
from sharkboard.speech.effects import Effect, effect_clip
from sharkboard.speech.recordings import as_wav
from tools.games.playing import simulated_settings

FADE = SAMPLE_RATE // 200  # An effect that a word ends fades under the word's first 5 ms.
AROUND = SAMPLE_RATE // 2  # of the sound before and after a call, for the recogniser
Stream = Generator[bytes, int, None]
Word = tuple[int, int, str]


@dataclass
class Capture:
    events: list[Event] = field(default_factory=list)
    thrown_at: list[float] = field(default_factory=list)
    chunks: list[tuple[float, bytes]] = field(default_factory=list)
    """When the card asked, and the bytes that it got."""
    clips: dict[str, Samples] = field(default_factory=dict)
    colours: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def stream(self) -> bytes:
        return b"".join(chunk for _, chunk in self.chunks)

    @property
    def calls(self) -> list[list[str]]:
        rolls = (event for event in self.events if isinstance(event, Roll) and event.called)
        return [[self.colours[colour] for colour in roll.called] for roll in rolls]

    def find(self, clip: Samples) -> Iterator[int]:
        """Where it is, sample for sample: so whole, and with nothing else over it."""
        stream, wanted, at = self.stream, clip[FADE:].tobytes(), -1
        while (at := stream.find(wanted, at + 1)) >= 0:
            yield at // 2 - FADE

    @cached_property
    def words(self) -> list[Word]:
        """The start, end and text of every phrase that is in the sound."""
        return sorted(
            (at, at + len(clip), text) for text, clip in self.clips.items() for at in self.find(clip)
        )

    def colours_heard(self) -> list[Word]:
        return [word for word in self.words if word[2] in self.colours.values()]

    def spans(self) -> list[tuple[int, int]]:
        """The start and end of each call."""
        heard = iter(self.colours_heard())
        assert [text for *_, text in self.colours_heard()] == [word for call in self.calls for word in call]
        return [(words[0][0], words[-1][1]) for words in ([next(heard) for _ in call] for call in self.calls)]

    def delays(self) -> NDArray[np.float64]:
        """Seconds from each throw until the card has its first sample."""
        ends = np.cumsum([len(chunk) // 2 for _, chunk in self.chunks])
        given = [self.chunks[np.searchsorted(ends, start, "right")][0] for start, _ in self.spans()]
        return np.subtract(given, self.thrown_at)

    def effects(self) -> Counter[Effect]:
        """Those of which at least the first 0.1 s was played."""
        beginning = {effect: effect_clip(effect)[: SAMPLE_RATE // 10] for effect in get_args(Effect)}
        return Counter({effect: len(list(self.find(clip))) for effect, clip in beginning.items()})

    def excerpts(self) -> Iterator[Samples]:
        """Each call with the effects round it, up to the words before and after."""
        sound, words = np.frombuffer(self.stream, np.int16), self.words
        for start, end in self.spans():
            before = max([start - AROUND, *(until for _, until, _ in words if until <= start)])
            after = min([end + AROUND, *(since for since, _, _ in words if since >= end)])
            yield sound[before:after]


def capture(seed: int, real_time: bool = False, **sections: Any) -> Capture:
    """Unless in real time, the card takes its samples by the simulated clock."""
    taken, real_device, given = Capture(), miniaudio.PlaybackDevice, 0
    streams: list[Stream] = []

    def clock() -> float:
        return time.monotonic() if real_time else loop.now

    def tapped(stream: Stream) -> Stream:
        wanted = yield b""
        while True:
            chunk = stream.send(wanted)
            taken.chunks.append((clock(), chunk))
            wanted = yield chunk

    def open_card(backends: object, device_id: object = None, **form: int) -> SimpleNamespace:
        device = real_device(backends=[miniaudio.Backend.NULL], **form)

        def start(stream: Stream) -> None:
            streams.append(tapped(stream))
            next(streams[0])
            if real_time:
                device.start(streams[0])

        return SimpleNamespace(start=start, close=device.close)

    def keep_time() -> None:
        nonlocal given
        if real_time:
            loop.rig.wait(True, loop.inbox.arrived)
        else:
            due = round(loop.now * SAMPLE_RATE)
            streams[0].send(due - given)
            given = due

    with ExitStack() as stack:
        stack.enter_context(patch("miniaudio.PlaybackDevice", open_card))
        stack.enter_context(patch("sharkboard.devices.speaker.POLL_SECONDS", 3600))
        loop = stack.enter_context(open_loop(simulated_settings(**sections), Simulation(seed, drawn=False)))
        step = loop.game.step

        def timed_step(*arguments: Any) -> list[Event]:
            began, events = clock(), step(*arguments)
            taken.thrown_at += [began for event in events if isinstance(event, Roll) and event.called]
            return events

        stack.enter_context(patch.object(loop.game, "step", timed_step))
        loop.listeners.append(taken.events.append)
        loop.after_step.append(keep_time)
        play_out(loop, Start())
        while loop.announcer.speaking(loop.now):
            loop.step()
        phrasebook, voice = loop.announcer.phrasebook, loop.announcer.voice
    assert voice
    taken.colours = phrasebook.language.colours
    taken.clips = {text: voice.clip(text) for text in phrasebook.words(loop.rig.equipment.fish).values()}
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2)
    parser.add_argument("--language", default="en")
    parser.add_argument("--recognise", metavar="MODEL", nargs="?", const="openai/whisper-base")
    parser.add_argument("--keep", type=Path, help="a folder for the games as WAV files")
    asked = parser.parse_args()

    listener = None
    if asked.recognise:
        from tools.speech.recognise import Listener

        listener = Listener(asked.recognise, asked.language)
    for sounds in (True, False):
        speech = {"language": asked.language, "sounds": sounds}
        games = [capture(seed, real_time=True, speech=speech) for seed in range(asked.games)]
        delays = 1000 * np.concatenate([game.delays() for game in games])
        found = {
            "sounds": sounds,
            "calls_once_and_in_order": len(delays),
            "delay_ms": {f"p{share}": round(np.percentile(delays, share)) for share in (50, 95, 100)},
            "effects": sum((game.effects() for game in games), Counter()),
        }
        if listener:
            pairs = (pair for game in games for pair in zip(game.excerpts(), game.calls, strict=True))
            found["written"] = sum(listener.hear(sound)[0] == call for sound, call in pairs)
        for seed, game in enumerate(games if asked.keep else ()):
            path = asked.keep / f"game-{seed}-{'on' if sounds else 'off'}.wav"
            path.write_bytes(as_wav(np.frombuffer(game.stream, np.int16)))
        print(json.dumps(found), flush=True)


if __name__ == "__main__":
    main()
