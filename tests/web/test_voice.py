"""The voice's screen: sound choices, a fetched voice, and the guided recording."""

import wave
from contextlib import closing

import numpy as np
import pytest

from sharkboard.protocol.audio import SAMPLE_RATE
from sharkboard.speech.language import load_language
from sharkboard.speech.recordings import as_wav
from sharkboard.speech.voice import Voice
from tests.speech.hub import FILES, MODEL, install_piper, serve_hub
from tests.web.chromium import require_chromium
from tests.web.phone import SETTINGS, Phone
from tests.web.table import NO_CAMERA, Table


def test_sound_is_chosen_and_the_pi_is_never_said_to_speak_when_it_cannot_be_heard(phone_at):
    phone = phone_at(SETTINGS + NO_CAMERA.replace("volume = 0", "volume = 5"), "--speed", "2")
    phone.scan()
    phone.page.get_by_role("switch", name="Call only the fish in play").tap()
    phone.sees("[role=switch][aria-checked=true]", "Call only")
    phone.go("voice")
    phone.tap("Test the sound")
    phone.sees(".message.bad", "Sharkboard has no sound")
    phone.tap("Volume: down")
    phone.sees("output", "0")
    phone.tap("Test the sound")
    phone.sees(".message.bad", "The volume is 0")
    phone.page.get_by_role("switch", name="Sound effects").tap()
    phone.sees("[role=switch][aria-checked=false]", "Sound effects")
    choices = phone.table.client().get("status").json["choices"]
    assert (choices["volume"], choices["sounds"], choices["skip_absent"]) == (0, False, True)


def test_a_natural_voice_is_fetched_with_its_licence_shown(phone_at, monkeypatch, tmp_path):
    install_piper(tmp_path, monkeypatch)
    with serve_hub(monkeypatch) as hub:
        phone = phone_at(SETTINGS + NO_CAMERA, "--speed", "2")
        phone.scan()
        phone.go("voice")
        hub.files[MODEL] = b"cut"
        phone.tap("Fetch the voice")
        phone.sees(".warning", "damaged on its way")
        hub.files[MODEL] = FILES[MODEL]
        hub.go_on.clear()
        phone.tap("Fetch the voice")
        phone.sees("progress[value]")
        hub.go_on.set()
        phone.sees(".licence", "License: public domain <b>")
        phone.inspect("voice-natural", "[data-stage=ready]", quotes_the_voice=True)


@pytest.fixture
def talker(playwright, tmp_path):
    """A phone that may use its microphone, and hears "yellow" and the click of a tap again and again."""
    word = Voice(load_language("en")).clip("yellow")
    sound = np.random.default_rng(0).normal(0, 60, 2 * SAMPLE_RATE)
    sound[: len(word)] += word
    sound[26000:26300] = 15000
    (tmp_path / "room.wav").write_bytes(as_wav(sound.astype(np.int16)))
    arguments = [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={tmp_path}/room.wav",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--no-proxy-server",
    ]
    own = playwright.chromium.launch(executable_path=require_chromium(playwright), args=arguments)
    with closing(own), closing(Table(NO_CAMERA + "[board]\nfish = 'red, blue'\n")) as table:
        table.start("--speed", "2")
        phone = Phone(own, table)
        phone.page.goto(phone.invitation()["url"])
        phone.sees(".news h1")
        yield phone
        assert not phone.faults


def test_the_words_and_names_are_recorded_in_one_pass_with_one_tap(talker):
    daemon = talker.table.client()
    daemon.post("choose", {"names": {"red": "Åse"}})
    talker.page.evaluate("location.hash = 'voice'")
    talker.tap("Start recording")
    talker.sees(".phrase", "Åse!")
    talker.keep("recording-en-390")
    daemon.post("choose", {"language": "da"})  # The words on show are still English, and are kept as that.
    talker.sees(".message", "12 of 12 recordings are saved")
    assert not any(word["recorded"] for word in daemon.get("words").json["words"])
    daemon.post("choose", {"language": "en"})
    recorded = [word["text"] for word in daemon.get("words").json["words"] if word["recorded"]]
    assert {"red", "Åse!", "Three", "The blue fish wins!"} < set(recorded)
    for path in talker.table.folder.rglob("words/*/en/*.wav"):
        with wave.open(str(path)) as kept:
            assert 0.1 < kept.getnframes() / SAMPLE_RATE < 1.5
    talker.sees(".button", "Record them again")


def test_a_phone_that_refuses_its_microphone_is_offered_files(talker):
    talker.page.evaluate("() => { navigator.mediaDevices.getUserMedia = () => Promise.reject(new Error()); }")
    talker.page.evaluate("location.hash = 'voice'")
    talker.tap("Start recording")
    talker.sees(".message.bad", "does not let the page use its microphone")
    talker.sees("[data-word=red] input[type=file]")
