"""The process that runs Piper: a JSON list of phrases in, and a line of samples in hex out for each."""

import json
import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import miniaudio
import numpy as np

from sharkboard.protocol.audio import SAMPLE_RATE, SILENCE, Samples
from sharkboard.speech.piper import NOT_INSTALLED
from sharkboard.speech.voice import normalise


def main() -> None:
    phrases = json.load(sys.stdin)
    with suppress(OSError):  # The game goes first, for the processor and for memory.
        os.nice(19)
        Path("/proc/self/oom_score_adj").write_text("1000")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Or ONNX Runtime reports its use to its maker.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What the libraries print must not be taken for sound.
    try:
        piper = import_module("piper")
    except ImportError:
        sys.exit(NOT_INSTALLED)
    voice = piper.PiperVoice.load(sys.argv[1])
    for words in phrases:
        print(_synthesise(voice, words).tobytes().hex(), file=answers, flush=True)


def _synthesise(voice: Any, words: str) -> Samples:
    # Piper takes what stands in double brackets as phonemes.
    chunks = [chunk.audio_int16_array for chunk in voice.synthesize(words.replace("[", " "))]
    if not chunks:
        return SILENCE
    sound, int16 = np.concatenate(chunks).tobytes(), miniaudio.SampleFormat.SIGNED16
    samples = miniaudio.convert_frames(int16, 1, voice.config.sample_rate, sound, int16, 1, SAMPLE_RATE)
    return normalise(np.frombuffer(samples, np.int16))


if __name__ == "__main__":
    main()
