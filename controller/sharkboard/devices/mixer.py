"""Mixes words and effects into one endless stream. Some speakers swallow the first words after a gap."""

import threading
from collections.abc import Generator

import numpy as np

from sharkboard.protocol.audio import SAMPLE_RATE, SILENCE, Samples

MAX_QUEUED = 60 * SAMPLE_RATE  # reached only while no card takes samples
_FADE = np.linspace(1, 0, SAMPLE_RATE // 200)  # An effect that is cut off dead would click.


class Mixer:
    def __init__(self, volume: int) -> None:
        self.volume = volume
        """From 0 to 100."""
        self.pulled = False
        """Set whenever a card asks for samples."""
        self._words = self._effect = self._fading = SILENCE
        self._mixing = threading.Lock()

    def play(self, samples: Samples) -> None:
        with self._mixing:
            self._words = np.concatenate([self._words, samples])[-MAX_QUEUED:]

    def play_effect(self, samples: Samples) -> None:
        with self._mixing:
            if len(end := self._effect[: len(_FADE)]):
                self._fading = (end * _FADE[: len(end)]).astype(np.int16)
            self._effect = samples

    def stop_speaking(self) -> None:
        with self._mixing:
            self._words = self._effect = self._fading = SILENCE

    def stream(self) -> Generator[bytes, int, None]:
        """The sound card's thread sends it the number of samples that it wants."""
        count = yield b""
        while True:
            self.pulled = True
            with self._mixing:
                channels = (self._words, self._effect, self._fading)
                self._words, self._effect, self._fading = (channel[count:] for channel in channels)
            count = yield self._mix(channels, count)

    def _mix(self, channels: tuple[Samples, ...], count: int) -> bytes:
        if not any(map(len, channels)):
            return bytes(2 * count)
        mixed = np.zeros(count)
        for channel in channels:
            mixed[: len(channel)] += channel[:count]
        return (mixed * self.volume / 100).clip(-32768, 32767).astype(np.int16).tobytes()
