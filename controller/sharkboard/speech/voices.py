"""Every voice that a state folder has: the family's recordings, then Piper, then eSpeak NG."""

import shutil
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.problems import Problem
from sharkboard.speech.download import Download, VoiceFiles
from sharkboard.speech.language import Language
from sharkboard.speech.phrasebook import Phrasebook, name_key
from sharkboard.speech.piper import FOLDER as CLIPS
from sharkboard.speech.piper import NO_PIPER, Piper, has_piper
from sharkboard.speech.recordings import Recordings
from sharkboard.speech.voice import Voice


@dataclass(frozen=True, slots=True)
class NaturalVoice:
    """The state of one language's Piper voice."""

    name: str
    stage: Literal["absent", "fetching", "preparing", "ready", "from_settings"]
    download: Download
    problem: Problem | None = None


class Voices:
    def __init__(self, folder: Path, own_model: Path | None = None, piper_folder: Path | None = None) -> None:
        """`own_model` is the Piper voice of the settings. In its language it goes before a fetched one."""
        self.recordings = Recordings(folder)
        self._folder = piper_folder or folder
        self._own = Piper(own_model, self._folder / CLIPS) if own_model else None
        self._fetched: dict[str, Piper] = {}
        self._fetching: dict[str, Download] = {}
        self._failed: dict[str, Problem] = {}
        self._lock = threading.Lock()

    def voice(self, phrasebook: Phrasebook, fish: tuple[str, ...]) -> Voice:
        """Sets Piper to work on what these fish need. Its clips join the voice as they are made."""
        language = phrasebook.language
        self._migrate_names(phrasebook)
        texts = phrasebook.words(language.colours)
        own = {texts[key]: clip for key, clip in self.recordings.of(language.code).items() if key in texts}
        if piper := self._piper(language):
            piper.prepare(phrasebook.everything(fish))
        return Voice(language, own, piper.clips if piper else {})

    def problem(self, language: Language) -> Problem | None:
        """Why a Piper voice that is there does not speak."""
        pipers = (self._own, self._fetched.get(language.code))
        return next((piper.problem for piper in pipers if piper and piper.problem), None)

    def natural(self, language: Language) -> NaturalVoice:
        files, code = VoiceFiles(self._folder, language.piper), language.code
        if download := self._fetching.get(code):
            return NaturalVoice(files.name, "fetching", download)
        piper, download = self._piper(language), Download(licence=files.licence)
        problem = self._failed.get(code) or self.problem(language)
        if piper is None:
            return NaturalVoice(files.name, "absent", download, problem if has_piper() else NO_PIPER)
        if piper is self._own:
            return NaturalVoice(files.name, "from_settings", download, problem)
        return NaturalVoice(files.name, "preparing" if piper.to_make else "ready", download, problem)

    def install(self, language: Language, then: Callable[[], None]) -> None:
        """Fetches the voice in the background, unless that is under way. `then` is called on success."""
        with self._lock:
            if language.code not in self._fetching:
                self._fetching[language.code] = Download()
                self._failed.pop(language.code, None)
                threading.Thread(target=self._fetch, args=(language, then), name="voice", daemon=True).start()

    def remove(self, language: Language) -> None:
        with self._lock:
            if language.code in self._fetching:
                raise SharkboardError(
                    "The voice is being fetched. Wait until that is done.", "voice_fetching"
                )
            files = VoiceFiles(self._folder, language.piper)
            try:
                for folder in filter(Path.exists, (files.folder, self._folder / CLIPS / files.name)):
                    shutil.rmtree(folder)
            except OSError as error:
                text = f"Cannot erase {error.filename}. Check its rights."
                raise SharkboardError(text, "voice_not_erased", path=str(error.filename)) from error
            self._failed.pop(language.code, None)
            self._unload(language.code)

    def close(self) -> None:
        self.recordings.close()
        for piper in filter(None, (self._own, *self._fetched.values())):
            piper.stop()

    def _migrate_names(self, phrasebook: Phrasebook) -> None:
        """Release 0.2 filed the recording of a name under the name as typed, and not under its plain form."""
        code = phrasebook.language.code
        for fish, typed in phrasebook.names.items():
            for plain in phrasebook.name(fish):
                recorded, old_key = self.recordings.of(code), name_key(f"{typed}!")
                if old_key in recorded and name_key(plain) not in recorded:
                    self.recordings.rename(code, old_key, name_key(plain))

    def _fetch(self, language: Language, then: Callable[[], None]) -> None:
        code = language.code
        try:
            for download in VoiceFiles(self._folder, language.piper).fetch():
                self._fetching[code] = download
            self._unload(code)
            then()
        except SharkboardError as error:
            self._failed[code] = error.problem
        finally:
            del self._fetching[code]

    def _unload(self, code: str) -> None:
        if piper := self._fetched.pop(code, None):
            piper.stop()

    def _piper(self, language: Language) -> Piper | None:
        if self._own and self._own.language == language.code:
            return self._own
        files = VoiceFiles(self._folder, language.piper)
        if language.code not in self._fetched and files.model.exists():
            self._fetched.setdefault(language.code, Piper(files.model, self._folder / CLIPS / files.name))
        return self._fetched.get(language.code)
