"""Puts the family's choices and recorded words to use. The slow part is done in the caller's thread."""

import threading
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from sharkboard.game.equipment import Equipment
from sharkboard.game.events import Event
from sharkboard.game.head_starts import check_head_starts
from sharkboard.game.lineup import check_dice
from sharkboard.protocol.client import Json
from sharkboard.protocol.errors import NotFoundError
from sharkboard.protocol.problems import Problem
from sharkboard.runtime.service import Actions, Service, Snapshot, UseChoices
from sharkboard.settings.choices import ChoiceFile, Choices
from sharkboard.settings.sections import Settings
from sharkboard.speech.announcer import Announcer
from sharkboard.speech.language import Language, load_language
from sharkboard.speech.phrasebook import NAME_PREFIX, Line, Phrasebook, name_key
from sharkboard.speech.voice import Voice
from sharkboard.speech.voices import Voices


@dataclass(frozen=True)
class Parts:
    camera: bool
    button: bool
    simulated: bool
    piper_folder: Path | None = None
    """Where fetched voices are, if not with the choices."""


class Preferences(Service):
    """Whoever changes something then has the loop run `apply_prepared`, or leaves that to the next step."""

    def __init__(
        self,
        announcer: Announcer,
        settings: Settings,
        folder: Path,
        language: str | None,
        equipment: Equipment,
        parts: Parts,
    ) -> None:
        """`language` goes before the stored one."""
        self._announcer, self._equipment, self._parts = announcer, equipment, parts
        self.file = ChoiceFile(settings, folder)
        self.voices = Voices(folder, settings.speech.piper, parts.piper_folder)
        self.recordings = self.voices.recordings
        self._lock = threading.Lock()
        self._expected: tuple[str, ...] = ()
        self._prepared: deque[tuple[Choices, Phrasebook, Voice | None]] = deque(maxlen=1)
        if language:
            self.file.current = self.file.changed({"language": language})
        self._forget_unused_names()
        self._prepare()

    @property
    def choices(self) -> Choices:
        return self.file.current

    @property
    def problems(self) -> Iterable[Problem | None]:
        voice = self.voices.problem(self._announcer.phrasebook.language)
        return [self.file.problem, self.recordings.problem, voice]

    def close(self) -> None:
        self.file.close()
        self.voices.close()

    def step(self, snapshot: Snapshot, events: Sequence[Event]) -> Actions:
        self._equipment = snapshot.equipment
        return self.apply_prepared(snapshot)

    def apply_prepared(self, snapshot: Snapshot) -> Actions:
        if self._prepared:
            choices, self._announcer.phrasebook, self._announcer.voice = self._prepared.pop()
            box = None if self._parts.camera or self._parts.simulated else choices.fish
            sees_who_plays = self._parts.camera or self._equipment.track
            yield UseChoices(choices, box, () if sees_who_plays else choices.left_out)

    def choose(self, changes: Json) -> None:
        with self._lock:
            choices = self.file.changed(changes)
            if "dice" in changes and not self._parts.camera:
                check_dice(choices, self._equipment)
            if "head_start" in changes:
                check_head_starts(choices, self._equipment)
            self.file.keep(choices)
            if "names" in changes:
                self._forget_unused_names()
            self._prepare()

    def reload(self) -> None:
        with self._lock:
            self.file.reload()
            self.recordings.load()
            self._prepare()

    def expect_fish(self, fish: tuple[str, ...]) -> None:
        """Makes their phrases ready before a calibration brings them."""
        with self._lock:
            self._expected = fish
            self._prepare()

    def words(self) -> Json:
        language = self.choices.language
        recorded = self.recordings.of(language)
        words = [
            {"key": key, "text": text, "recorded": key in recorded} for key, text in self._texts().items()
        ]
        commonest = self._phrasebook().commonest(self._fish(self.choices))
        return {"language": language, "words": words, "commonest": commonest}

    def natural_voice(self, language: str | None) -> Json:
        return asdict(self.voices.natural(self._language(language)))

    def install_voice(self, language: str | None) -> None:
        """Returns at once. The loop takes the voice up in the step after it has come."""

        def prepare() -> None:
            with self._lock:
                self._prepare()

        self.voices.install(self._language(language), prepare)

    def remove_voice(self, language: str | None) -> None:
        with self._lock:
            self.voices.remove(self._language(language))
            self._prepare()

    def record(self, key: str, upload: bytes, language: str | None) -> None:
        with self._lock:
            self._text(key)
            self.recordings.keep(language or self.choices.language, key, upload)
            self._prepare()

    def forget(self, key: str | None) -> None:
        with self._lock:
            if key is not None:
                self._text(key)
            self.recordings.forget(self.choices.language, key)
            self._prepare()

    def say(self, snapshot: Snapshot, key: str | None) -> Actions:
        """Only between games, where it cannot be taken for a call."""
        line = Line((self._text(key),))
        snapshot.check_between_games()
        self._announcer.say(snapshot.now, line)
        return ()

    def _forget_unused_names(self) -> None:
        """A name's recording goes when the name does, and returns with it, as when two children swap fish."""
        if not self.file.is_read:  # The names may only be out of reach.
            return
        names = self.choices.names
        # Release 0.2 filed a recording under the name as typed.
        used = {*self._phrasebook().name_words(names), *(name_key(f"{typed}!") for typed in names.values())}
        self.recordings.keep_only(lambda key: key in used or not key.startswith(NAME_PREFIX))

    def _fish(self, choices: Choices) -> tuple[str, ...]:
        """Also those that a set-up is about to learn."""
        return tuple(dict.fromkeys((*self._equipment.fish, *choices.fish, *self._expected)))

    def _language(self, code: str | None = None) -> Language:
        return load_language(code or self.choices.language)

    def _phrasebook(self) -> Phrasebook:
        choices, motor, button = self.choices, self._equipment.motor, self._parts.button
        return Phrasebook(self._language(), choices.reminders, motor, button, choices.names, choices.sounds)

    def _texts(self) -> dict[str, str]:
        language = self._language()
        faces = {face: language.colours[face] for face in self.choices.faces if face in language.colours}
        return faces | self._phrasebook().words(self._fish(self.choices))

    def _text(self, key: str | None) -> str:
        if key not in (texts := self._texts()):
            raise NotFoundError(f"There is no word {key!r:.40}. Choose one from the list of words.")
        return texts[key]

    def _prepare(self) -> None:
        """Makes the speaker and every phrase ready."""
        choices, announcer, phrasebook, voice = self.choices, self._announcer, self._phrasebook(), None
        if announcer.speaker:
            announcer.speaker.choose(choices.speaker, choices.volume)
        if announcer.voice:
            wanted = phrasebook.everything(self._fish(choices))
            voice = self.voices.voice(phrasebook, self._fish(choices))
            # Even unheard, a clip sets the pace, and a real loop has no time to make it.
            heard = announcer.speaker and choices.volume
            for words in wanted if heard or not self._parts.simulated else ():
                voice.clip(words)
        self._prepared.append((choices, phrasebook, voice))
