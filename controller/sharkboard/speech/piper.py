"""A Piper voice. It is too slow for a game, so its clips are made beforehand and kept on disk.

Each `prepare` starts a thread, and they take turns. A thread gives up as soon as its list of phrases is no
longer the wanted one, so a process never outlives the need for it by more than one clip.
"""

import hashlib
import json
import subprocess
import sys
import threading
from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from sharkboard.protocol.audio import Samples
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.problems import Problem
from sharkboard.speech.recordings import read_clip, write_clip

FOLDER = "piper/v1"
NOT_INSTALLED = 3  # the worker's exit status
NO_PIPER = Problem(
    "voice_no_piper",
    "Piper is not installed, so eSpeak NG speaks. It does not run on an Intel Mac or with Python 3.15: "
    "record your own words there. Elsewhere, install piper-tts.",
)


def has_piper() -> bool:
    """Whether Piper is installed. Importing it is slow, and is left to the worker."""
    return find_spec("piper") is not None


class Piper:
    def __init__(self, model: Path, folder: Path) -> None:
        """`folder` is for this voice's clips alone."""
        self.clips: dict[str, Samples] = {}
        """The finished clips, by their words. A background thread adds to them."""
        self.problem: Problem | None = None
        self._model, self._folder = model, folder
        self._lock = threading.Lock()
        self._wanted: Sequence[str] = ()
        self.language = self._edition = ""
        try:
            config = Path(f"{self._model}.json").read_text("utf-8")
            self._edition = f"{self._model.stat().st_size} {config}"
            self.language = json.loads(config)["espeak"]["voice"].partition("-")[0]
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            text = f"{model} is no Piper voice with its .json beside it. Fetch it, or correct speech.piper."
            self.problem = Problem("voice_unusable", text, {"path": str(model)})

    @property
    def to_make(self) -> int:
        """How many clips are still to come."""
        return 0 if self.problem else sum(words not in self.clips for words in self._wanted)

    def prepare(self, wanted: Sequence[str]) -> threading.Thread:
        if wanted != self._wanted:  # A new object would make the thread that works on these give up.
            self._wanted = wanted
        thread = threading.Thread(target=self._work, args=(self._wanted,), name="piper", daemon=True)
        thread.start()
        return thread

    def stop(self) -> None:
        self._wanted = ()

    def _work(self, wanted: Sequence[str]) -> None:
        with self._lock:
            try:
                if wanted is self._wanted and not self.problem:
                    self._make(wanted)
            except SharkboardError as error:
                self.problem = error.problem

    def _make(self, wanted: Sequence[str]) -> None:
        paths = {words: self._path(words) for words in wanted}
        for words, path in paths.items():
            if words not in self.clips and (clip := read_clip(path)) is not None:
                self.clips[words] = clip
        missing = [words for words in paths if words not in self.clips]
        with closing(_synthesise(self._model, missing)) as made:
            for words, clip in made:
                if wanted is not self._wanted:
                    return
                with suppress(OSError):  # It is made again at the next start.
                    write_clip(paths[words], clip)
                self.clips[words] = clip
        with suppress(OSError):
            for path in set(self._folder.glob("*.wav")) - set(paths.values()):
                path.unlink()

    def _path(self, words: str) -> Path:
        return self._folder / f"{hashlib.sha256(f'{self._edition} {words}'.encode()).hexdigest():.24}.wav"


def _synthesise(model: Path, phrases: Sequence[str]) -> Generator[tuple[str, Samples], None, None]:
    """Runs Piper in a subprocess, so that the model shares neither the loop's interpreter nor its memory."""
    if not phrases:
        return
    command = [sys.executable, "-P", "-m", "sharkboard.speech.piper_worker", str(model.absolute())]
    pipe, status = subprocess.PIPE, None
    with (
        suppress(OSError),
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as worker,
    ):
        assert worker.stdin
        assert worker.stdout
        with worker.stdin:
            worker.stdin.write(json.dumps(phrases).encode())
        for words, line in zip(phrases, worker.stdout, strict=False):
            if line.endswith(b"\n"):
                yield words, np.frombuffer(bytes.fromhex(line.decode()), np.int16)
        status = worker.wait()
    if status == NOT_INSTALLED:
        raise SharkboardError(NO_PIPER.text, NO_PIPER.kind)
    if status != 0:
        text = f"Piper cannot use {model}: it is damaged, or memory is short. Fetch the voice again."
        raise SharkboardError(text, "voice_unusable", path=str(model))
