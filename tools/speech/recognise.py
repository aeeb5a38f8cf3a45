"""How many colour calls a speech recogniser gets right. It needs torch and transformers.

`written` counts the calls that it writes down correctly, unprompted. `picked` counts those for which the
right call is the likeliest of all that these dice can show, which is nearer to what a player does.
"""

import argparse
import json
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import miniaudio
import numpy as np
import torch
from transformers import DynamicCache, EncoderDecoderCache, WhisperForConditionalGeneration, WhisperProcessor

from sharkboard.game.events import Roll
from sharkboard.protocol.audio import SAMPLE_RATE, Samples, Speaker
from sharkboard.speech.announcer import Announcer
from sharkboard.speech.language import load_language
from sharkboard.speech.phrasebook import Phrasebook
from sharkboard.speech.piper import Piper
from sharkboard.speech.recordings import as_wav
from sharkboard.speech.voice import Voice


class Tape:
    def play(self, samples: Samples) -> None:
        self.sound = samples


class Listener:
    def __init__(self, name: str, language: str) -> None:
        self.processor = WhisperProcessor.from_pretrained(name)
        self.model, self.language = WhisperForConditionalGeneration.from_pretrained(name), language
        torch.set_grad_enabled(False)
        self.processor.tokenizer.set_prefix_tokens(language, "transcribe", False)

    def hear(self, samples: Samples, calls: Iterable[list[str]] = ()) -> tuple[list[str], list[str] | None]:
        """The words that it writes down, and the likeliest of `calls`."""
        sound = np.array(miniaudio.decode(as_wav(samples), miniaudio.SampleFormat.FLOAT32, 1, 16000).samples)
        features = self.processor(
            np.pad(sound, 4000), sampling_rate=16000, return_tensors="pt"
        ).input_features
        encoded = self.model.get_encoder()(features)
        tokens = self.model.generate(encoder_outputs=encoded, language=self.language, max_new_tokens=12)
        written = self.processor.batch_decode(tokens, skip_special_tokens=True)[0]
        cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        likeliest = max(calls, key=lambda call: self.likelihood(encoded, cache, call), default=None)
        return re.findall(r"\w+", written.lower()), likeliest

    def likelihood(self, encoded: Any, cache: Any, call: list[str]) -> float:
        ids = self.processor.tokenizer(f" {', '.join(call).capitalize()}.", return_tensors="pt").input_ids
        cache.self_attention_cache = DynamicCache()  # What is kept is the attention to the sound.
        logits = self.model(
            encoder_outputs=encoded, decoder_input_ids=ids[:, :-1], past_key_values=cache
        ).logits
        return float(logits.log_softmax(-1).gather(-1, ids[:, 1:, None])[0, 3:].sum())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language")
    parser.add_argument("--colours", default="red,yellow,green,blue")
    parser.add_argument("--voice", help="of eSpeak NG, instead of the language file's")
    parser.add_argument("--rate", type=int, help="words a minute")
    parser.add_argument("--piper", type=Path)
    parser.add_argument("--model", default="openai/whisper-base")
    asked = parser.parse_args()

    language, colours = load_language(asked.language), asked.colours.split(",")
    language = replace(
        language, voice=asked.voice or language.voice, words_a_minute=asked.rate or language.words_a_minute
    )
    voice = Voice(language)
    if asked.piper:
        with TemporaryDirectory() as folder:
            piper = Piper(asked.piper, Path(folder))
            piper.prepare(list(language.colours.values())).join()
        assert piper.problem is None, piper.problem.text
        voice = Voice(language, piper.clips)
    listener, tape = Listener(asked.model, language.code), Tape()
    calls = {pair: [language.colours[colour] for colour in pair] for pair in product(colours, repeat=2)}
    written, picked, seconds = 0, 0, []
    for pair, call in calls.items():
        Announcer(Phrasebook(language), voice, cast(Speaker, tape)).step(0, [Roll(0, pair, pair, "pi")])
        words, likeliest = listener.hear(tape.sound, calls.values())
        written += words == call
        picked += likeliest == call
        seconds.append(len(tape.sound) / SAMPLE_RATE)
    totals = {
        "calls": len(calls),
        "written": written,
        "picked": picked,
        "seconds": round(np.mean(seconds), 2),
    }
    print(json.dumps(totals))


if __name__ == "__main__":
    main()
