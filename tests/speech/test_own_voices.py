"""Names and the family's recordings."""

import numpy as np
import pytest

from sharkboard.game.events import CalledAgain, Turn, Winner
from sharkboard.protocol.audio import SAMPLE_RATE
from sharkboard.protocol.errors import SharkboardError
from sharkboard.speech.language import load_language
from sharkboard.speech.phrasebook import Phrasebook
from sharkboard.speech.recordings import MAX_BYTES, as_wav
from sharkboard.speech.voice import Voice
from tests.daemon.night import night

ENGLISH = load_language("en")


def recording(seconds=0.4, level=3000, rate=48000):
    """A tone between a second of room noise on either side, with the click of a tap at the end."""
    sound = np.random.default_rng(0).normal(0, 40, round((seconds + 2) * rate))
    sound[rate : round((1 + seconds) * rate)] += level * np.sin(np.arange(round(seconds * rate)) * 0.05)
    sound[-2000:-1700] = 20000
    return as_wav(sound.astype(np.int16), rate)


def test_a_name_comes_before_the_phrase():
    phrasebook = Phrasebook(ENGLISH, names={"red": "Åse"})
    assert phrasebook.line(Winner(0, "red")).parts == ("Åse!", "The red fish wins!")
    assert phrasebook.line(Turn(0, "red")).parts == ("Åse!", "Your throw.")
    assert phrasebook.line(Turn(0, "blue")).parts == ("Blue throws.",)
    assert phrasebook.line(CalledAgain(0, "red", 1)).parts == ("Åse!", "red")
    assert phrasebook.line(CalledAgain(0, "blue", 1)).parts == ("blue",)


@pytest.mark.parametrize(
    ("markup", "obeyed"),
    [("<b>Åse</b>", "Åse"), ("<break/>Bo", "Bo"), ("[[h@l'oU]]", "hello"), ("=1+1", "2")],
)
def test_markup_in_a_name_is_read_out_and_not_obeyed(markup, obeyed):
    voice = Voice(ENGLISH)
    assert 1.5 * len(voice.clip(obeyed)) < len(voice.clip(markup)) < 4 * SAMPLE_RATE


@pytest.mark.slow
def test_a_name_that_looks_like_a_command_is_spoken_and_control_characters_are_refused():
    with night() as table:
        table.ask("choose", names={"red": "-v; ls", "blue": "-v; ls"})
        table.play(fish="red,blue")
        assert table.said[-1].startswith("-v; ls! The")
        for name in ("\x0150S", "\x1b[2J", "x" * 25):
            with pytest.raises(SharkboardError, match="at most 24 characters"):
                table.ask("choose", names={"red": name})


def test_a_recorded_word_is_trimmed_levelled_used_and_kept(tmp_path):
    with night(folder=tmp_path) as table:
        table.ask("choose", language="da")
        synthetic = table.loop.announcer.voice.clip("rød")
        table.ask("record_word", key="red", sound=recording())
    with night(folder=tmp_path) as table:
        assert table.ask("words")["words"][0] == {"key": "red", "text": "rød", "recorded": True}
        own = table.loop.announcer.voice.clip("rød")
        assert 0.4 < len(own) / SAMPLE_RATE < 0.6
        assert own.std() == pytest.approx(synthetic.std(), rel=0.2)
        table.ask("say_word", key="red")
        assert table.said[-1] == "rød"
        table.ask("forget_words")
        assert table.loop.announcer.voice.clip("rød") is synthetic
        assert list(tmp_path.rglob("*.wav")) == []


@pytest.mark.parametrize(
    ("key", "upload", "cause"),
    [
        ("red", lambda: b"", "no sound"),
        ("red", lambda: recording()[:30], "no sound"),
        ("red", lambda: b"\0\0\0\x20ftypM4A " * 99, "no sound"),
        ("red", lambda: recording()[:44], "silent|no sound"),
        ("red", lambda: recording(level=0), "silent"),
        ("red", lambda: recording(9), "over 8 s"),
        ("red", lambda: bytes(MAX_BYTES + 1), "over 2 MB"),
        ("../red", recording, "no word"),
    ],
)
def test_a_bad_upload_is_refused_and_the_word_before_it_stays(tmp_path, key, upload, cause):
    with night(folder=tmp_path) as table:
        table.ask("record_word", key="red", sound=recording())
        before = {path: path.read_bytes() for path in tmp_path.rglob("*.wav")}
        with pytest.raises(SharkboardError, match=cause):
            table.ask("record_word", key=key, sound=upload())
        assert {path: path.read_bytes() for path in tmp_path.rglob("*.wav")} == before


@pytest.mark.parametrize("kept", [0, 20, 1000])
def test_a_cut_off_word_is_reported_and_kept(tmp_path, kept):
    with night(folder=tmp_path) as table:
        table.ask("record_word", key="red", sound=recording())
    (path,) = tmp_path.rglob("*.wav")
    path.write_bytes(path.read_bytes()[:kept])
    with night(folder=tmp_path) as table:
        assert "red.wav is empty or cut off" in table.status["problems"][0]["text"]
        assert path.stat().st_size == kept
