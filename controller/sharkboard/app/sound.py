"""Wires a language, a voice and the sound card together."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from sharkboard.devices.speaker import CardSpeaker
from sharkboard.game.events import Notice
from sharkboard.protocol.audio import SpeakerState
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.choices import Choices
from sharkboard.settings.sections import SpeechSettings
from sharkboard.speech.announcer import Announcer
from sharkboard.speech.language import load_language
from sharkboard.speech.phrasebook import Phrasebook
from sharkboard.speech.voice import Voice


@contextmanager
def open_announcer(
    wanted: SpeechSettings | Choices, fish: tuple[str, ...] = (), motor: bool = True, aloud: bool = True
) -> Iterator[Announcer]:
    """Silence never stops a game: with no voice or no sound card, the announcer only reports the words."""
    language = load_language(wanted.language)
    phrasebook = Phrasebook(language, wanted.reminders, motor, sounds=wanted.sounds)
    announcer = Announcer(phrasebook, None, None)
    with ExitStack() as stack:
        try:
            announcer.voice = voice = Voice(language)
            if aloud:
                announcer.speaker = stack.enter_context(closing(CardSpeaker(wanted.speaker, wanted.volume)))
                for words in phrasebook.everything(fish) if wanted.volume else ():
                    voice.clip(words)
        except SharkboardError as error:
            announcer.voice_problem = error.problem
        yield announcer


def play_sound_check(choices: Choices) -> SpeakerState:
    """Speaks the sound check's phrase, and returns when it has ended."""
    with open_announcer(choices) as announcer:
        announcer.step(began := time.monotonic(), [Notice(0, "sound_check", "")])
        while not announcer.free(now := time.monotonic()) or now - began < 1:
            time.sleep(0.02)
        return announcer.speaker_state
