"""A name with styled or invisible characters is spoken and matched as its plain form."""

import pytest

from sharkboard.game.events import Winner
from sharkboard.history.tables import player_of
from sharkboard.protocol.names import plain_name
from sharkboard.settings.choices import ChoiceFile
from sharkboard.settings.sections import Settings
from sharkboard.speech.language import load_language
from sharkboard.speech.phrasebook import Phrasebook, name_key
from sharkboard.speech.voices import Voices
from tests.speech.test_own_voices import recording

ENGLISH = load_language("en")
STYLED = [
    *("𝐀\u030a𝐬𝐞", "𝓐\u030a𝓼𝓮", "Åｓｅ", "Åⓢⓔ", "Åꜱᴇ", "Å🆂🅴", "Å\u0332s\u0332e\u0336"),
    *("Å\u200bs\u00ade", "\u202aÅse\u202c", "\ufeffÅse\ufe0f", "Åse \u3164", "A\u200d\u030ase"),
]


@pytest.mark.parametrize("styled", STYLED)
def test_a_styled_name_is_the_same_child(styled):
    assert Phrasebook(ENGLISH, names={"red": styled}).line(Winner(0, "red")).parts[0] == "Åse!"
    assert player_of("red", styled) == player_of("blue", "åse")


@pytest.mark.parametrize("name", ["Søren Ærø", "Zoë-Marie", "José", "Nguyễn", "李明", "Алёна", "अनु", "Bo 🦈"])
def test_an_ordinary_name_is_plain_already(name):
    assert plain_name(name) == name


def test_a_name_is_kept_as_typed_unless_nothing_of_it_can_be_seen(tmp_path):
    choices = ChoiceFile(Settings(), tmp_path).changed({"names": {"red": "𝐁𝐨", "blue": "\u200b\u2800"}})
    assert choices.names == {"red": "𝐁𝐨"}


def test_a_recording_that_was_filed_under_a_styled_name_is_still_played(tmp_path):
    Voices(tmp_path).recordings.keep("en", name_key("𝐁𝐨!"), recording())
    for name in ("𝐁𝐨", "Bo"):
        voice = Voices(tmp_path).voice(Phrasebook(ENGLISH, names={"red": name}), ("red",))
        assert voice.source("Bo!") == 1
    assert len(list(tmp_path.rglob("*.wav"))) == 1
