"""The speaker, the volume and the natural voice, through the daemon's commands, `doctor` and `voice`."""

import json
import sys
import time
from contextlib import contextmanager

import pytest
from typer.testing import CliRunner

from sharkboard.app.services import open_api
from sharkboard.app.wiring import open_loop
from sharkboard.cli.main import build_app
from sharkboard.diagnostics import checkup
from sharkboard.protocol import client
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.sections import Settings
from sharkboard.simulator.simulation import Simulation
from sharkboard.speech.download import VoiceFiles
from tests.daemon.night import Night, night
from tests.devices.alsa import HDMI, JACK, USB, Alsa
from tests.speech.hub import NAME, by_piper, install_piper, serve_hub
from tests.speech.test_own_voices import recording
from tools.games.playing import simulated_settings


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path))


@pytest.fixture
def alsa(tmp_path, monkeypatch):
    return Alsa(tmp_path / "alsa", monkeypatch)


@contextmanager
def aloud(folder):
    with (
        open_loop(simulated_settings(), Simulation(0, drawn=False)) as loop,
        open_api(loop, Settings(), True, folder) as api,
    ):
        yield Night(api, [])


def loudest(table, alsa):
    table.ask("sound_check")
    table.until_quiet()
    return {card: samples.max() for card, samples in alsa.pull(100_000).items()}


@pytest.mark.process
def test_the_chosen_speaker_and_volume_are_used_at_once_and_after_a_restart(alsa, tmp_path):
    alsa.plug(JACK, HDMI, USB)
    with aloud(tmp_path) as table:
        assert table.status["speaker"] == {"id": USB[0], "name": USB[2], "socket": "usb"}
        full = loudest(table, alsa)[USB[0]]
        assert table.ask("choose", speaker=JACK[0], volume=50)["speaker"]["socket"] == "jack"
        assert loudest(table, alsa) == {JACK[0]: full // 2}
        for wrong in ({"volume": 101}, {"speaker": "x\ny"}):
            with pytest.raises(SharkboardError, match=next(iter(wrong))):
                table.ask("choose", **wrong)
    with aloud(tmp_path) as table:
        assert loudest(table, alsa) == {JACK[0]: full // 2}
        off = table.ask("choose", volume=0)
        assert (off["speaker"], off["problems"], len(off["speakers"])) == (None, [], 3)


@pytest.mark.parametrize(
    ("cards", "fault", "words"),
    [
        ((JACK, USB), None, "UACDemoV1.0 (UACDemoV10)"),
        ((JACK,), "other-speaker", "No USB speaker is plugged in, so the words go to bcm2835 Headphones"),
        ((), "no-speaker", "No sound card"),
    ],
)
@pytest.mark.process
def test_doctor_names_the_card_with_and_without_a_daemon(alsa, tmp_path, cards, fault, words):
    alsa.plug(*cards)
    settings = Settings(camera={"source": "none"})
    with aloud(tmp_path) as table:
        status = table.status | {"camera": False}
    assert (len(status["problems"]), bool(status["speaker"])) == (bool(fault), bool(cards))
    for daemon in (status, None):
        (finding,) = (
            one
            for one in checkup._check_surroundings(settings, daemon, None, timed=False)
            if one.part == "speaker"
        )
        assert finding.fault == fault
        assert words in finding.text


def test_a_recorded_name_follows_the_child_to_another_fish(tmp_path):
    with night(folder=tmp_path) as table:
        table.ask("choose", names={"red": "Åse"})
        listed = table.ask("words")
        (key,) = (word["key"] for word in listed["words"] if word["text"] == "Åse!")
        assert listed["commonest"][:6] == ["red", "yellow", "green", "blue", key, "count_3"]
        table.ask("record_word", key=key, sound=recording())
        table.ask("choose", names={"red": "Bo", "blue": "Åse"})
        voice = table.loop.announcer.voice
        assert (voice.source("Åse!"), voice.source("Bo!")) == (1, 0)


def voice_command(*arguments):
    return CliRunner().invoke(build_app(["voice"]), ["voice", *arguments], catch_exceptions=False).stdout


def test_voice_install_shows_the_licence_and_remove_undoes_it(tmp_path, monkeypatch):
    install_piper(tmp_path / "library", monkeypatch)
    with serve_hub(monkeypatch):
        assert "* License: public domain <b>" in voice_command("install")
        assert VoiceFiles(tmp_path, NAME).model.exists()
        with pytest.raises(SharkboardError, match="does not list da_DK-talesyntese-medium"):
            voice_command("install", "da")
        with pytest.raises(SharkboardError, match="Choose from da, en"):
            voice_command("install", "klingon")
        assert json.loads(voice_command("install", "--json"))["licence"].endswith("public domain <b>")
    removed = json.loads(voice_command("remove", "en", "--json"))
    assert removed == {"language": "en", "voice": NAME, "installed": False, "simulated": False}
    assert not VoiceFiles(tmp_path, NAME).folder.exists()


def test_without_piper_nothing_is_fetched_with_or_without_a_daemon(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "piper", None)
    with serve_hub(monkeypatch) as hub:
        with pytest.raises(SharkboardError, match="Piper is not installed"):
            voice_command("install")
        with night(folder=tmp_path) as table:
            monkeypatch.setattr(client, "ask", table.ask)
            with pytest.raises(SharkboardError, match="Piper is not installed"):
                voice_command("install")
            assert table.ask("voice")["problem"]["kind"] == "voice_no_piper"
    assert hub.asked == []


@pytest.mark.slow
def test_a_running_daemon_fetches_the_voice_and_takes_it_up(tmp_path, monkeypatch):
    install_piper(tmp_path / "library", monkeypatch)
    with serve_hub(monkeypatch), night(folder=tmp_path) as table:
        monkeypatch.setattr(client, "ask", table.ask)
        assert "* License: public domain" in voice_command("install", "en")
        while table.ask("voice")["stage"] != "ready":
            time.sleep(0.05)
        table.wait(1)
        assert by_piper(table.loop.announcer.voice)
        with pytest.raises(SharkboardError, match="does not list"):
            voice_command("install", "da")
        assert table.status["problems"] == []
        voice_command("remove")
        assert not by_piper(table.loop.announcer.voice)
