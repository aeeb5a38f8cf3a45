"""`play`, the daemon and its clients, as real processes."""

import json
import os
import pty
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import pytest

from sharkboard.game.chase import COASTING_SECONDS
from sharkboard.protocol import client
from sharkboard.protocol.errors import SharkboardError
from sharkboard.speech.download import VoiceFiles
from sharkboard.speech.language import load_language
from tests.prelearned import COMMAND, FOLDER_VARIABLE

pytestmark = pytest.mark.process

NO_CAMERA = "[camera]\nsource = 'none'\n[speech]\nvolume = 0\n"


@pytest.fixture(autouse=True)
def state(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are too long for a socket
        (Path(folder) / "settings.toml").write_text(NO_CAMERA)
        monkeypatch.setenv("SHARKBOARD_STATE", folder)
        monkeypatch.setenv("SHARKBOARD_SETTINGS", f"{folder}/settings.toml")
        yield Path(folder)


def run(*words):
    return subprocess.run([*COMMAND, *words], capture_output=True, text=True, timeout=120)


@pytest.fixture
def begin():
    started = []

    def begin(*words, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | streams
        started.append(subprocess.Popen([*COMMAND, *words], **streams))
        return started[-1]

    yield begin
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def daemon(begin):
    process = begin("daemon", "--simulate", "--seed", "1")
    assert process.stdout.readline().startswith("Ready")
    return process


def read_until(process, kind):
    return next(event for event in map(json.loads, process.stdout) if event["event"] == kind)


def test_the_same_seed_prints_the_same_game_as_contract_json(state, monkeypatch):
    (state / "settings.toml").write_text("version = 1")
    words = [
        "play",
        "--simulate",
        "--fast",
        "--fast-start",
        "--json",
        "--players",
        "2",
        "--seed",
        "6",
        "--language",
        "DA",
    ]
    first = run(*words)
    monkeypatch.delenv(FOLDER_VARIABLE)  # The second learns its table anew.
    second = run(*words)
    assert (first.returncode, first.stdout) == (0, second.stdout)
    assert "simulation" in first.stderr
    events = [json.loads(line) for line in first.stdout.splitlines()]
    assert [event["t"] for event in events] == sorted(event["t"] for event in events)
    assert [event["fish"] for event in events if event["event"] == "start"] == [["red", "yellow"]]
    assert {"roll", "moved", "eaten"} < {event["event"] for event in events}
    assert sum(event["event"] in ("winner", "draw") for event in events) == 1
    assert any("er spist" in event.get("words", "") for event in events)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("play --simulate --players 1", "2 to 4 players"),
        ("play --simulate --fast --players 5", "2 to 4 players"),
        ("play --simulate --fish red,mauve", "'mauve' is no colour"),
        ("play --simulate --fish red,white", "no white fish"),
        ("play --simulate --fast --fish red", "2 to 4 players"),
        ("play --simulate --language sv", "Choose from da, en"),
        ("play --simulate --settings nowhere.toml", "nowhere.toml: No such file"),
        ("daemon --settings .", "Is a directory"),
        ("play --fast", "Add --simulate"),
        ("status", "sharkboard daemon"),
    ],
)
def test_bad_input_gets_one_clear_line(refusal, words, cause):
    assert cause in refusal(*words.split())


def test_clients_play_a_game_through_the_daemon(daemon, begin, state):
    player = begin("play", "--json", "--fish", "Rød,blå")
    assert read_until(player, "start")["fish"] == ["red", "blue"]
    assert client.ask("power")["running"]
    assert run("pause").stdout.startswith("Paused")
    assert not json.loads(run("status", "--json").stdout)["power"]["running"]
    time.sleep(COASTING_SECONDS)  # Until then the verdict would wait for a draw.
    assert "Is red eaten?" in run("doubt", "rød").stdout
    assert run("eaten", "red").stdout == "Blue wins!\n"
    assert read_until(player, "winner")["fish"] == "blue"
    assert "blue fish wins" in player.stdout.read()
    assert player.wait(20) == 0
    assert "undecided now" in run("spare", "red").stdout
    assert run("resume").stdout.startswith("Counting down")
    assert run("stop").stdout == "No game is on.\n"
    assert "SIMULATED" in run("status").stdout
    assert "already running" in run("daemon", "--simulate").stderr
    daemon.terminate()
    assert daemon.wait(20) == 128 + signal.SIGTERM
    assert not (state / "daemon.sock").exists()


def test_the_daemon_logs_the_verdict_of_survival(begin):
    daemon = begin("daemon", "--simulate", "--speed", "20", "--listen", "none")
    assert daemon.stdout.readline().startswith("Ready")
    assert run("play", "--game", "survival", "--players", "1").returncode == 0
    daemon.terminate()
    assert "The fish lasted" in daemon.stdout.read()


def test_a_voice_is_not_left_to_a_simulated_game_that_keeps_nothing(begin, state):
    files = VoiceFiles(state, load_language("en").piper)
    files.folder.mkdir(parents=True)
    read_until(begin("play", "--simulate", "--json"), "countdown")
    assert "is not installed now" in run("voice", "remove").stdout
    assert not files.folder.exists()


def test_ctrl_c_in_a_client_stops_the_game(daemon, begin):
    player = begin("play", "--json")
    read_until(player, "countdown")
    player.send_signal(signal.SIGINT)
    assert player.wait(20) != 0
    assert client.ask("status")["phase"] == "idle"


def test_the_daemon_refuses_bad_requests_and_goes_on(daemon, state):
    for request in (b"hello\n", b"[]\n", b"[" * 5000, b'{"command": "status", "version": 2}\n'):
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect(str(state / "daemon.sock"))
            connection.sendall(request)
            assert "error" in json.loads(connection.makefile().readline())
    for command, arguments in [("dance", {}), ("motor_run", {"seconds": -1}), ("play", {"fish": 3})]:
        with pytest.raises(SharkboardError, match=r"no command|cannot be"):
            client.ask(command, **arguments)
    assert client.ask("status")["phase"] == "idle"


def test_a_killed_daemon_leaves_nothing_in_the_way_of_the_next(daemon, begin):
    daemon.kill()
    daemon.wait()
    assert "not running" in run("status").stderr
    assert begin("daemon", "--simulate").stdout.readline().startswith("Ready")


def test_a_terminal_gets_the_live_view_and_its_keys(begin, state, monkeypatch):
    (state / "settings.toml").write_text("[speech]\nvolume = 0")
    monkeypatch.setenv("TERM", "xterm")
    ours, theirs = pty.openpty()
    player = begin("play", "--simulate", stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    screen, keys = b"", [(b"Counting down", b" "), (b"Paused", b"q")]
    with suppress(OSError):  # Reading a terminal that has been closed is an error.
        while chunk := os.read(ours, 65536):
            screen += chunk
            if keys and keys[0][0] in screen:
                os.write(ours, keys.pop(0)[1])
    os.close(ours)
    assert (player.wait(20), keys) == (0, [])
    assert b"SIMULATED" in screen
    assert "▓".encode() in screen


def test_one_fish_plays_survival_to_its_end(state):
    (state / "settings.toml").write_text(NO_CAMERA + "[game]\nhead_start = rød=1\n")
    done = run("play", "--simulate", "--fast", "--game", "survival", "--players", "1", "--json")
    events = [event for event in map(json.loads, done.stdout.splitlines()) if event["event"] != "said"]
    assert (done.returncode, events[-1]["event"], events[-1]["team"]) == (0, "lasted", ["red"])


def test_a_simulated_match_is_played_to_its_champion():
    done = run(
        "play", "--simulate", "--fast", "--game", "match", "--fish", "red,blue", "--head-start", "red=3"
    )
    assert done.returncode == 0
    assert done.stdout.count("First to 2 wins") >= done.stdout.count("wins the match") == 1
