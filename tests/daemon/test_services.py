"""Choices, packing away, and a daemon that stays up when something is broken."""

import json
import subprocess
import sys
import tempfile
import threading
from contextlib import nullcontext
from pathlib import Path

import pytest

from sharkboard.app.hosting import host_daemon
from sharkboard.app.services import open_api
from sharkboard.devices import computer
from sharkboard.game.events import Roll
from sharkboard.protocol.errors import SharkboardError
from sharkboard.runtime import camera_worker, real_rig
from sharkboard.settings.sections import Settings
from sharkboard.simulator.table import SimulatedTable
from sharkboard.speech import voice
from tests.daemon.night import Night, night, problem_kinds
from tests.daemon.test_kinds import UNTOUCHED
from tests.daemon.test_real_rig import Camera
from tests.firmware.board import eventually
from tools.games.playing import of_kind, simulated


@pytest.mark.slow
def test_choices_outlast_a_restart_and_rule_the_next_game(tmp_path):
    with night(folder=tmp_path) as table:
        table.ask(
            "choose", pace="gentle", fast_start=True, language="da", names={"rød": " Åse ", "blue": "Bo"}
        )
        table.ask("choose", names={"blue": ""}, faces="rød, tom")
    with night(folder=tmp_path, game={"suggest_only": True}) as table:
        assert (table.status["choices"]["names"], table.status["choices"]["suggest_only"]) == (
            {"red": "Åse"},
            True,
        )
        table.ask("play")
        assert (table.status["pace"], table.rig.table.shark) == ("gentle", pytest.approx(1.9))
        table.wait(20)
        assert table.said[:3] == ["Tre", "To", "En"]
        assert {face for roll in of_kind(table.events, Roll) for face in roll.colours} == {"red", "blank"}


@pytest.mark.parametrize("tonight", ["en", "da"])
def test_a_language_for_one_evening_leaves_the_familys_own(tmp_path, tonight):
    (tmp_path / "choices.json").write_text('{"version": 1, "language": "da", "pace": "fast"}')
    with simulated() as (loop, _):
        settings = Settings(speech={"language": tonight})
        with open_api(loop, settings, True, tmp_path, tonight) as api:
            table = Night(api, [])
            assert table.ask("choose", pace="normal", fast_start=True)["choices"]["language"] == tonight
    kept = json.loads((tmp_path / "choices.json").read_text())
    assert kept == {"version": 1, "language": "da", "fast_start": True}


@pytest.mark.parametrize(
    "wrong", [{"pace": "wild"}, {"colour": 1}, {"names": {"mauve": "Bo"}}, {"fish": ["red"]}]
)
def test_a_wrong_choice_changes_nothing(tmp_path, wrong):
    with night(folder=tmp_path) as table:
        before = table.status["choices"]
        with pytest.raises(SharkboardError):
            table.ask("choose", fast_start=True, **wrong)
        assert (table.status["choices"], (tmp_path / "choices.json").exists()) == (before, False)


@pytest.mark.parametrize(
    "text", ["", '{"version": 1, "pa', '{"version": 2}', "[]", '{"version": 1, "pace": 3}']
)
def test_a_choices_file_that_cannot_be_used_is_reported_and_kept(tmp_path, text):
    (tmp_path / "choices.json").write_text(text)
    with night(folder=tmp_path) as table:
        status = table.ask("choose", pace="fast")
        kind = "storage_newer" if "2" in text else "storage_damaged"
        assert (status["pace"], problem_kinds(status)) == ("fast", [kind])
        assert (tmp_path / "choices.json").read_text() == text


def test_b4_packing_away_stops_the_shark_and_shuts_down_only_after_the_reminder():
    with night() as table:
        off = threading.Event()
        table.services.shutdown._power_off = off.set
        table.ask("play")
        table.until(lambda: table.rig.electrics.pin_high)
        assert table.ask("pack_away")["packing_away"]
        with pytest.raises(SharkboardError, match="Packing away"):
            table.ask("play")
        table.wait(2)
        assert not table.rig.electrics.pin_high
        assert not off.is_set()
        table.until(lambda: not table.loop.busy)
        table.loop.step()
        assert off.wait(5)
        assert any("take the batteries out" in words for words in table.said)


def own_switch(table):
    """The test works the switch, in place of the simulated family."""
    table.rig.react = lambda events, game: []
    return table.rig.electrics


def test_no_game_starts_by_itself_while_the_pi_shuts_down():
    with night(**UNTOUCHED) as table:
        shark = own_switch(table)
        table.services.shutdown._power_off = lambda: None
        table.ask("pack_away")
        for shark.hand_switch in (False, True):
            table.wait(3)
        assert table.game.scene.swimming
        assert table.game.phase == "idle"


def test_an_untouched_game_after_a_simulated_shutdown_takes_the_good_night_off_the_page():
    with night(**UNTOUCHED) as table:
        shark = own_switch(table)
        table.ask("pack_away")
        table.until_quiet()
        table.wait(1)
        eventually(lambda: not table.loop.obstacles)
        for shark.hand_switch in (False, True):
            table.wait(3)
        assert (table.game.phase, table.status["packing_away"]) == ("playing", False)


@pytest.fixture
def state(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are too long for a socket
        monkeypatch.setenv("SHARKBOARD_STATE", folder)
        monkeypatch.setenv("SHARKBOARD_SETTINGS", f"{folder}/settings.toml")
        monkeypatch.setattr(real_rig, "WARM_UP_SECONDS", 0.3)
        yield Path(folder)


@pytest.fixture
def daemon(state, request):
    def start(settings):
        (state / "settings.toml").write_text(f"[speech]\nvolume = 0\n{settings}")
        hosting, done = host_daemon(None, None, False, None), threading.Event()
        hosted = hosting.__enter__()
        thread = threading.Thread(target=hosted.loop.run, args=(done.is_set,))
        thread.start()
        request.addfinalizer(lambda: (done.set(), thread.join(), hosting.__exit__(None, None, None)))
        return hosted

    return start


@pytest.mark.parametrize(
    ("settings", "kind", "cause"),
    [
        ("[motor]\nkind = 'gpio'\npinn = 4", "settings", "line 5: There is no setting 'pinn'"),
        ("[camera]\nsource = 'none'\n[motor]\nkind = 'gpio'", "device", "GPIO"),
        ("[camera]\nsource = 'none'\n[button]\nkind = 'gpio'", "device", "GPIO"),
    ],
)
def test_the_daemon_stays_up_with_the_motor_off_and_says_what_is_wrong(
    daemon, monkeypatch, settings, kind, cause
):
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", None)
    api = daemon(settings).api
    status = api.ask("status")
    assert (problem_kinds(status)[0], status["simulated"]) == (kind, False)
    assert cause in status["problems"][0]["text"]
    for command, arguments in (("play", {}), ("motor_run", {"seconds": 1}), ("park", {})):
        with pytest.raises(SharkboardError, match=cause):
            api.ask(command, **arguments)
    assert not api.ask("power")["running"]


@pytest.mark.slow
def test_a_silent_table_has_its_phrases_ready_too(daemon):
    voice._synthesise.cache_clear()
    hosted = daemon("[camera]\nsource = 'none'")
    made = voice._synthesise.cache_info().misses
    hosted.api.ask("play")
    eventually(lambda: hosted.api.ask("status")["speaking"])
    assert voice._synthesise.cache_info().misses == made


def test_a_missing_camera_is_named_and_picked_up_when_it_comes(daemon, state, monkeypatch):
    monkeypatch.setattr(camera_worker, "RETRY_SECONDS", 0.05)
    plugged, missing = [], real_rig.open_camera
    monkeypatch.setattr(real_rig, "open_camera", lambda *a, **k: plugged[0] if plugged else missing(*a, **k))
    (state / "board.json").write_text(json.dumps({"version": 99}))
    api = daemon(f"[camera]\nsource = '{state}/video9'").api
    newer, camera = (problem["text"] for problem in api.ask("status")["problems"])
    assert ("newer Sharkboard" in newer, "video9" in camera) == (True, True)
    with pytest.raises(SharkboardError, match="video9"):
        api.ask("camera")
    plugged.append(nullcontext(Camera(SimulatedTable(0))))
    eventually(lambda: problem_kinds(api.ask("status")) == ["not_calibrated"])


@pytest.mark.parametrize(
    ("pi", "works", "trouble"), [(True, True, []), (True, False, ["shutdown"]), (False, True, ["shutdown"])]
)
def test_only_a_pi_is_shut_down_and_a_failure_is_told(daemon, monkeypatch, pi, works, trouble):
    asked = []

    def run(command, **_):
        asked.append(command[-1])
        if not works:
            raise subprocess.CalledProcessError(1, command)

    monkeypatch.setattr(computer.subprocess, "run", run)
    monkeypatch.setattr(computer, "on_a_pi", lambda: pi)
    hosted = daemon("[camera]\nsource = 'none'")
    monkeypatch.setattr(hosted.loop.announcer, "free", lambda now: True)
    hosted.api.ask("pack_away")
    eventually(lambda: asked == ["poweroff"] * pi and problem_kinds(hosted.api.ask("status")) == trouble)
