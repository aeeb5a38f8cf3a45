"""Sound as speech makes it and a speaker takes it: mono, 16 bits, at one rate."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from sharkboard.protocol.problems import Problem

Samples = NDArray[np.int16]
SAMPLE_RATE = 22050
SILENCE: Samples = np.zeros(0, np.int16)


@dataclass(frozen=True)
class Output:
    """Somewhere for the sound to come out, which the family can choose."""

    id: str
    name: str
    socket: str


@dataclass(frozen=True, slots=True)
class SpeakerState:
    output: Output | None = None
    """The one that plays. None while nothing can be heard."""
    outputs: tuple[Output, ...] = ()
    problem: Problem | None = None
    """Why nothing plays, or why `output` may be the wrong one."""


class Speaker(Protocol):
    """Two channels that sound together. It has no say in what is played, and only `choose` may be slow."""

    state: SpeakerState

    def choose(self, wanted: str, volume: int) -> None:
        """An output's id or "auto", and 0 to 100."""

    def play(self, samples: Samples) -> None:
        """Words, after those that are still playing."""

    def play_effect(self, samples: Samples) -> None:
        """Now, in place of the effect that is playing. SILENCE only ends that one."""

    def stop_speaking(self) -> None:
        """Cuts off both channels, and drops the words that wait."""
