"""A phone or television as the speaker: what it is yet to fetch, and which words it is yet to confirm.

The page takes sound in short pieces and plays each as it comes, so a long line begins as soon as a short one,
and the page goes on asking meanwhile.

It counts real seconds, as the phone does. `fetch` and `confirm` are for any thread, the rest for the loop's.
"""

import math
import secrets
import threading
import time
from base64 import b64encode
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from sharkboard.protocol.audio import SAMPLE_RATE, SILENCE, Output, Samples
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import SharkboardError

OUTPUT = Output("phone", "a phone or television", "phone")
HOLD_SECONDS = 1.0  # how long a fetch waits for a cue
LOST_SECONDS = 3.0  # with no fetch, or past the end of words that are not confirmed
MAX_CUES = 32
PIECE = SAMPLE_RATE * 3 // 2  # samples; a call of the dice fits into one
NOBODY = ""


@dataclass(frozen=True, eq=False)
class Cue:
    kind: Literal["words", "effect", "hush"]
    samples: Samples
    words: str = ""
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    """Random, so that no confirmation from before a restart can fit a later cue."""


class RemoteSpeaker:
    def __init__(self) -> None:
        self.clock = time.monotonic
        self.seat: str | None = None
        """The name that the chosen page gave itself. None until anybody has chosen."""
        self.phone: int | None = None
        """The paired phone that the page is on."""
        self.plays = False
        """The sound goes to it."""
        self._cues: deque[Cue] = deque(maxlen=MAX_CUES)
        self._unconfirmed: dict[Cue, float] = {}
        """The words that the page has yet to confirm, and when each would end if it had begun at once."""
        self._fetched_at = -math.inf
        self._changed = threading.Condition()

    @property
    def has_unconfirmed(self) -> bool:
        return bool(self._unconfirmed)

    @property
    def answers(self) -> bool:
        with self._changed:
            return self.clock() - min([self._fetched_at, *self._unconfirmed.values()]) <= LOST_SECONDS

    def choose(self, seat: str, phone: int | None = None) -> None:
        """This and `give_up` drop unconfirmed words, so the caller must first pause any countdown."""
        with self._changed:
            self.give_up()
            self.seat, self.phone, self.plays = seat, phone, seat != NOBODY
            self._fetched_at = self.clock() if self.plays else -math.inf

    def give_up(self) -> None:
        with self._changed:
            self.stop_speaking()
            self.plays, self._fetched_at = False, -math.inf

    def play(self, samples: Samples, words: str) -> None:
        self._send(Cue("words", samples, words))

    def play_effect(self, samples: Samples) -> None:
        self._send(Cue("effect", samples))

    def stop_speaking(self) -> None:
        with self._changed:
            self._cues.clear()
            self._unconfirmed.clear()
            self._send(Cue("hush", SILENCE))

    def fetch(self, seat: str, after: str | None, received: int | None, phone: int | None) -> list[Json]:
        """The cues that follow the one named. They are kept until a later fetch shows that they arrived.

        A page that names none has just begun to listen, as after a reload. It gets again the words that
        were cut off. One that says how many samples of that cue it has `received` gets pieces.
        """
        with self._changed:
            if self.seat is None:  # The page was the speaker before the daemon restarted.
                self.seat, self.phone = seat, phone
            self._check(seat)
            self._fetched_at = self.clock()
            if after is None:
                for cut_off in [cue for cue in self._unconfirmed if cue not in self._cues]:
                    self._send(cut_off)
            while any(cue.id == after for cue in self._cues):
                first = self._cues[0]
                if first.id == after and received is not None and received < len(first.samples):
                    break
                self._cues.popleft()
            self._changed.wait_for(lambda: self._cues, HOLD_SECONDS)
            self._check(seat)
            self._fetched_at = self.clock()
            cues = list(self._cues)
        return list(_encoded(cues, after, received))

    def confirm(self, seat: str, cue: str) -> None:
        with self._changed:
            self._check(seat)
            self._unconfirmed = {one: ends for one, ends in self._unconfirmed.items() if one.id != cue}

    def _send(self, cue: Cue) -> None:
        with self._changed:
            if cue.kind == "words":
                self._unconfirmed[cue] = self.clock() + len(cue.samples) / SAMPLE_RATE
            self._cues.append(cue)
            self._changed.notify_all()

    def _check(self, seat: str) -> None:
        if seat != self.seat:
            text = "Another speaker has been chosen. Choose this one again to hear it."
            raise SharkboardError(text, "speaker_replaced")


def _encoded(cues: list[Cue], after: str | None, received: int | None) -> Iterator[Json]:
    for cue in cues:
        samples, more = cue.samples, False
        if received is not None:
            rest = samples[received if cue.id == after else 0 :]
            piece, more = rest[:PIECE] / 32768, len(rest) > PIECE
            # Half the bytes. The square root keeps the steps small where the sound is quiet.
            samples = np.rint(127 * np.sign(piece) * np.sqrt(np.abs(piece))).astype(np.int8)
        sound = b64encode(samples.tobytes()).decode()
        yield {"id": cue.id, "kind": cue.kind, "words": cue.words, "sound": sound, "more": more}
        if more:
            return
