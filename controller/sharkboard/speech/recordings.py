"""The family's own words: one WAV file for each, in a folder for each language."""

import io
import wave
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

import miniaudio
import numpy as np

from sharkboard.game.commands import RefusedError
from sharkboard.protocol.audio import SAMPLE_RATE, Samples
from sharkboard.protocol.problems import Problem
from sharkboard.settings.backlog import Backlog
from sharkboard.speech.trimming import trim_to_speech
from sharkboard.speech.voice import normalise
from sharkvision.files import write_atomically

MAX_BYTES = 2_000_000
MAX_SECONDS = 8
FOLDER = "words/v1"


class Recordings:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / FOLDER
        self._backlog = Backlog()
        self.load()

    def load(self) -> None:
        read = {(path.parent.name, path.stem): read_clip(path) for path in self._folder.glob("*/*.wav")}
        self._clips = {word: clip for word, clip in read.items() if clip is not None}
        self._broken = read.keys() - self._clips.keys()
        self._unused: dict[tuple[str, str], Samples] = {}

    @property
    def problem(self) -> Problem | None:
        for word in sorted(self._broken):
            path = self._path(*word)
            text = f"{path} is empty or cut off. It is kept, but not used. Record that word again."
            return Problem("storage_word_damaged", text, {"file": str(path)})
        return self._backlog.problem

    def of(self, language: str) -> dict[str, Samples]:
        return {key: clip for (code, key), clip in self._clips.copy().items() if code == language}

    def keep(self, language: str, key: str, upload: bytes) -> None:
        """`key` must be one of the language's own, since it names a file."""
        self._store(language, key, normalise(trim_to_speech(_decode(upload))))

    def rename(self, language: str, old_key: str, new_key: str) -> None:
        self._store(language, new_key, self._clips[language, old_key])
        if not self._backlog.problem:
            self.forget(language, old_key)

    def _store(self, language: str, key: str, clip: Samples) -> None:
        path = self._path(language, key)
        self._clips[language, key] = clip
        self._broken.discard((language, key))
        self._backlog.put(path, partial(write_clip, path, clip))
        self._backlog.flush()

    def keep_only(self, is_used: Callable[[str], bool]) -> None:
        """The other keys leave the card, in every language. They stay in memory, in case they come back."""
        self._unused |= {word: clip for word, clip in self._clips.items() if not is_used(word[1])}
        for language, key in [*self._clips, *self._broken]:
            if not is_used(key):
                self.forget(language, key)
        for language, key in [*self._unused]:
            if is_used(key):
                self._store(language, key, self._unused.pop((language, key)))

    def forget(self, language: str, key: str | None) -> None:
        if key is None:
            self._unused.clear()
        for code, known in [*self._clips, *self._broken]:
            if code == language and key in (None, known):
                self._clips.pop((code, known), None)
                self._broken.discard((code, known))
                self._backlog.put(path := self._path(code, known), partial(path.unlink, missing_ok=True))
        self._backlog.flush()

    def close(self) -> None:
        self._backlog.close()

    def _path(self, language: str, key: str) -> Path:
        return self._folder / language / f"{key}.wav"


def write_clip(path: Path, clip: Samples) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, as_wav(clip))


def as_wav(clip: Samples, rate: int = SAMPLE_RATE) -> bytes:
    with wave.open(content := io.BytesIO(), "wb") as file:
        file.setparams((1, 2, rate, len(clip), "NONE", ""))
        file.writeframes(clip.tobytes())
    return content.getvalue()


def read_clip(path: Path) -> Samples | None:
    """None unless it is a whole file from `write_clip`."""
    with suppress(OSError, EOFError, ValueError, RuntimeError, wave.Error), wave.open(str(path)) as file:
        clip = np.frombuffer(file.readframes(MAX_BYTES), np.int16)
        if file.getparams()[:4] == (1, 2, SAMPLE_RATE, len(clip)) and len(clip):
            return clip
    return None


def _decode(upload: bytes) -> Samples:
    if len(upload) > MAX_BYTES:
        raise RefusedError(
            "too_large", f"The recording is over {MAX_BYTES // 10**6} MB. Record only the one phrase."
        )
    try:
        # As a stream, since a small file can hold hours of sound.
        stream = miniaudio.stream_memory(upload, nchannels=1, sample_rate=SAMPLE_RATE, frames_to_read=4096)
        samples = bytearray()
        for chunk in stream:
            samples += chunk
            if len(samples) > 2 * MAX_SECONDS * SAMPLE_RATE:
                raise RefusedError(
                    "sound_long", f"The recording is over {MAX_SECONDS} s. Record only the one phrase."
                )
    except miniaudio.MiniaudioError as error:
        raise RefusedError(
            "sound_broken", "That is no sound that I can read. Record it again, or send WAV."
        ) from error
    return np.frombuffer(samples, np.int16)
