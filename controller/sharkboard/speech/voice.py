"""Words into sound. Every clip is trimmed and equally loud. eSpeak NG makes what no other voice has."""

import ctypes
import os
import threading
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

import espeakng_loader
import numpy as np

from sharkboard.protocol.audio import SAMPLE_RATE, Samples
from sharkboard.protocol.errors import SharkboardError
from sharkboard.speech.language import Language

_LOUDNESS, _CEILING = 0.12, 0.95  # root mean square and peak, of full scale

# From eSpeak NG's speak_lib.h.
_SYNCHRONOUS, _DONT_EXIT, _RATE, _BY_CHARACTER, _UTF8 = 2, 0x8000, 1, 1, 1
_Receiver = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.c_void_p)
_received: list[bytes] = []
_LOCK = threading.Lock()  # The library has one global state.


class Voice:
    def __init__(self, language: Language, *preferred: Mapping[str, Samples]) -> None:
        """`preferred` are clips by their words, best first: the family's, and then Piper's."""
        self._language, self._preferred = language, preferred
        with _LOCK:
            _select(language.voice)

    def clip(self, words: str) -> Samples:
        if source := self.source(words):
            return self._preferred[source - 1][words]
        return _synthesise(self._language.voice, self._language.words_a_minute, words)

    def source(self, words: str) -> int:
        """Which of `preferred` says these words, counted from 1. eSpeak NG is 0."""
        return next((rank for rank, clips in enumerate(self._preferred, 1) if words in clips), 0)


def normalise(raw: Samples) -> Samples:
    wave = raw / 32768
    audible = np.flatnonzero(np.abs(wave) > 0.003)
    if not audible.size:
        return raw[:0]
    wave = wave[audible[0] : audible[-1] + 1]
    gain = min(_LOUDNESS / np.sqrt(np.mean(wave**2)), _CEILING / np.abs(wave).max())
    return np.asarray(wave * gain * 32767, dtype=np.int16)


def _receive(samples: Any, count: int, _events: int) -> int:
    if count > 0:
        _received.append(ctypes.string_at(samples, 2 * count))
    return 0


_RECEIVER = _Receiver(_receive)  # The library keeps no reference to it.


@cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(espeakng_loader.get_library_path())
        data = os.fsencode(espeakng_loader.get_data_path())
    except (OSError, RuntimeError) as error:
        raise SharkboardError(
            f"eSpeak NG does not load ({error}). Reinstall espeakng-loader.", "no_speech"
        ) from error
    if library.espeak_Initialize(_SYNCHRONOUS, 0, data, _DONT_EXIT) != SAMPLE_RATE:
        raise SharkboardError(
            "eSpeak NG cannot read its voices. Reinstall espeakng-loader under a short path.", "no_speech"
        )
    library.espeak_SetSynthCallback(_RECEIVER)
    return library


def _select(voice: str) -> ctypes.CDLL:
    if _library().espeak_SetVoiceByName(voice.encode()):
        raise SharkboardError(
            f"eSpeak NG has no voice {voice!r}. Correct `voice` in the language file.", "no_speech"
        )
    return _library()


@lru_cache(maxsize=500)  # Over twice what one table can say in one language.
def _synthesise(voice: str, rate: int, words: str) -> Samples:
    """Without the flags for SSML and phonemes, markup in a name is only read out."""
    text = words.encode()
    with _LOCK:
        library = _select(voice)
        library.espeak_SetParameter(_RATE, rate, 0)
        _received.clear()
        library.espeak_Synth(text, ctypes.c_size_t(len(text) + 1), 0, _BY_CHARACTER, 0, _UTF8, None, None)
        return normalise(np.frombuffer(b"".join(_received), np.int16))
