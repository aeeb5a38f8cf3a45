"""Fetching a Piper voice, and making its clips."""

import errno
import os
import time

import pytest

from sharkboard.protocol.errors import SharkboardError
from sharkboard.speech.download import VoiceFiles
from sharkboard.speech.language import load_language
from sharkboard.speech.phrasebook import Phrasebook
from sharkboard.speech.piper import Piper
from sharkboard.speech.voices import Voices
from tests.speech.hub import FILES, MODEL, NAME, by_piper, install_piper, serve_hub

ENGLISH, DANISH = load_language("en"), load_language("da")
ABSENT = "raise ImportError"


@pytest.fixture
def hub(monkeypatch, tmp_path):
    install_piper(tmp_path / "library", monkeypatch)
    with serve_hub(monkeypatch) as hub:
        yield hub


@pytest.fixture
def files(tmp_path):
    return VoiceFiles(tmp_path, NAME)


def until(done):
    deadline = time.monotonic() + 120
    while not done():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_licence_comes_before_the_model_and_progress_rises_to_the_whole(hub, files):
    steps = list(files.fetch())
    assert files.model.read_bytes() == FILES[MODEL]
    assert [progress.done for progress in steps] == sorted(progress.done for progress in steps)
    assert steps[-1].done == steps[-1].total == sum(map(len, FILES.values()))
    assert any("License: public domain" in step.licence and step.done < step.total / 2 for step in steps)


def test_only_a_file_that_is_missing_or_damaged_is_fetched_again(hub, files):
    list(files.fetch())
    files.model.write_bytes(b"rot")
    hub.asked.clear()
    list(files.fetch())
    assert hub.asked == ["voices.json", MODEL]
    assert files.model.read_bytes() == FILES[MODEL]


@pytest.mark.parametrize(
    ("path", "served", "kind"),
    [
        (MODEL, FILES[MODEL][:-1] + b"?", "voice_damaged"),
        (MODEL, FILES[MODEL][:1000], "voice_damaged"),
        (f"{MODEL}.json", b"{}", "voice_damaged"),
        (MODEL, None, "voice_unavailable"),
        ("voices.json", b"<html>Log in to the hotel's Wi-Fi", "voice_not_listed"),
        ("voices.json", b"{}", "voice_unavailable"),
    ],
    ids=range(6),
)
def test_a_bad_download_is_named_and_leaves_no_voice(hub, files, path, served, kind):
    hub.files = {name: content for name, content in (hub.files | {path: served}).items() if content}
    with pytest.raises(SharkboardError) as raised:
        list(files.fetch())
    assert raised.value.kind == kind
    assert not files.model.exists()
    assert {path.name for path in files.folder.glob("*")} <= {"MODEL_CARD", f"{NAME}.onnx.json"}


def test_only_a_hub_that_does_not_answer_is_blamed_on_the_internet(hub, files):
    hub.shutdown()
    hub.server_close()
    with pytest.raises(SharkboardError, match="internet connection") as raised:
        list(files.fetch())
    assert raised.value.kind == "voice_offline"


def test_a_full_disk_is_named(hub, files, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SharkboardError, match=r"No space left.*needs 1 MB"):
        list(files.fetch())


@pytest.mark.process
def test_a_fetched_voice_speaks_its_language_from_kept_clips_until_it_is_removed(hub, tmp_path, monkeypatch):
    voices, english, made = Voices(tmp_path), Phrasebook(ENGLISH), []
    assert voices.natural(ENGLISH).stage == "absent"
    hub.go_on.clear()
    voices.install(ENGLISH, lambda: made.append(voices.voice(english, ("red",))))
    until(lambda: voices.natural(ENGLISH).download.licence)
    assert voices.natural(ENGLISH).stage == "fetching"
    hub.go_on.set()
    until(lambda: voices.natural(ENGLISH).stage == "ready")
    assert by_piper(made[0])
    assert not by_piper(voices.voice(Phrasebook(DANISH), ("red",)))

    install_piper(tmp_path / "library", monkeypatch, ABSENT)
    voices = Voices(tmp_path)
    voice = voices.voice(english, ("red",))
    until(lambda: voices.natural(ENGLISH).stage == "ready")
    assert (by_piper(voice), voices.problem(ENGLISH)) == (True, None)
    voices.remove(ENGLISH)
    assert not by_piper(voices.voice(english, ("red",)))
    assert not [path for path in (tmp_path / "piper").rglob("*") if path.is_file()]


def test_a_voice_that_cannot_be_fetched_leaves_espeak_speaking(hub, tmp_path):
    voices = Voices(tmp_path)
    voices.install(DANISH, lambda: None)
    until(lambda: voices.natural(DANISH).stage == "absent")
    assert voices.natural(DANISH).problem.kind == "voice_unavailable"
    assert voices.voice(Phrasebook(DANISH), ("red",)).clip("rød").any()


@pytest.mark.process
def test_the_voice_of_the_settings_speaks_its_own_language(hub, files, tmp_path):
    list(files.fetch())
    voices = Voices(tmp_path / "state", files.model)
    voice = voices.voice(Phrasebook(ENGLISH), ("red",))
    until(lambda: by_piper(voice))
    assert [voices.natural(language).stage for language in (ENGLISH, DANISH)] == ["from_settings", "absent"]


@pytest.mark.slow
def test_the_process_ends_when_its_phrases_are_made(hub, files, tmp_path):
    list(files.fetch())
    piper = Piper(files.model, tmp_path / "clips")
    piper.prepare(["red", "blue"]).join()
    assert piper.clips.keys() == {"red", "blue"}
    with pytest.raises(ProcessLookupError):
        os.kill(int(next(files.folder.glob("*.pid")).read_text()), 0)


@pytest.mark.process
def test_a_missing_piper_and_a_damaged_or_missing_voice_are_named(hub, files, tmp_path, monkeypatch):
    def problem():
        piper = Piper(files.model, tmp_path / "clips")
        piper.prepare(["red"]).join()
        return piper.problem.text

    assert "no Piper voice" in problem()
    list(files.fetch())
    files.model.write_bytes(b"rot")
    assert "it is damaged" in problem()
    install_piper(tmp_path / "library", monkeypatch, ABSENT)
    assert "not installed" in problem()
