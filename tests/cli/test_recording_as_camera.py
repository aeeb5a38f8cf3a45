"""The daemon with a film as its camera."""

import json
import re
import shutil
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from sharkboard.app import wiring
from sharkboard.devices import drive
from sharkboard.diagnostics.local_bench import device_bench
from sharkboard.game.commands import RunShark, Start
from sharkboard.game.events import Notice
from sharkboard.protocol import client
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.sections import CameraSettings, Settings
from sharkboard.simulator.electrics import Electrics
from sharkvision.frame import Frame
from sharkvision.sources import playback
from sharkvision.sources.clip import ClipWriter
from tests.cli.test_play import begin, state  # noqa: F401
from tests.daemon.test_real_rig import step_until
from tests.prelearned import calibration_file

SAMPLE = Path(__file__).parents[1] / "formats/calibration-1.json"


@pytest.fixture
def film(state):  # noqa: F811
    """One second, in which the grey counts the frames."""
    frames = [Frame(n / 10, np.full((48, 64, 3), 20 * n + 20, np.uint8)) for n in range(10)]
    with closing(ClipWriter(state / "Game.mp4", frames[0], 10)) as writer:
        for frame in frames[1:]:
            writer.write(frame)
    return state / "Game.mp4"


def test_a_film_plays_once_at_its_own_pace_and_a_slow_reader_loses_frames(film, monkeypatch):
    clock = SimpleNamespace(now=100.0)
    clock.monotonic, clock.sleep = (
        lambda: clock.now,
        lambda seconds: setattr(clock, "now", clock.now + seconds),
    )
    monkeypatch.setattr(playback, "time", clock)
    camera, seen = playback.Playback(film, 10), []
    clock.sleep(50)
    while not camera.trouble():
        if frame := camera.newest(0.2):
            seen.append((round(frame.t - 150 - playback.LEAD_SECONDS, 2), round(frame.image.mean() / 20) - 1))
            assert frame.t <= clock.now + 1e-6 < frame.t + 0.1
            clock.sleep(0.35 if seen[-1][1] == 3 else 1e-6)
    assert {number for t, number in seen if t <= 0} == {0}
    assert [(t, number) for t, number in seen if t > 0] == [(n / 10, n) for n in (1, 2, 3, 6, 7, 8, 9)]
    assert (camera.newest(0.2), "has ended" in camera.trouble()) == (None, True)


def test_a_film_is_told_from_a_camera_and_found_where_it_lies(film, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for source in ("USB", "0", "/dev/video0", "/dev/v4l/by-id/usb-Cam_1.0-video-index0", "auto"):
        assert CameraSettings(source=source).recording is None
    assert CameraSettings(source="Game.mp4").recording == film
    shutil.copy(film, tmp_path)
    assert CameraSettings(source="Game.mp4").recording.resolve() == tmp_path / "Game.mp4"


@pytest.mark.slow
def test_a_recording_never_opens_the_motors_pin(film, monkeypatch):
    opened, events = [], []
    monkeypatch.setattr(drive, "open_pins", lambda library: opened.append(library) or Electrics().pins)
    camera = {"source": str(film), "calibration": SAMPLE}
    settings = Settings(camera=camera, motor={"kind": "gpio"}, speech={"volume": 0})
    with wiring.open_loop(settings, None) as loop:
        loop.listeners.append(events.append)
        loop.submit(RunShark(5, "test"))
        step_until(loop, lambda: events)
        assert [event.kind for event in events if isinstance(event, Notice)] == ["no_motor"]
        loop.submit(Start(("red", "blue")))
        step_until(loop, loop.rig.camera_problem)
        assert "has ended" in loop.rig.camera_problem().text
    with pytest.raises(SharkboardError, match="recording"), device_bench(settings, moves=True):
        pass
    assert opened == []


@pytest.mark.process
def test_the_daemon_referees_a_rough_game_in_real_time(shared, state, begin):  # noqa: F811
    table = shared / "footage/rough/jerky"
    truth = json.loads((table / "game1.json").read_text())
    (state / "settings.toml").write_text(f'[camera]\nsource = "{table}/game1.mp4"\n[speech]\nvolume = 0\n')
    shutil.copy(calibration_file(table), state / "board.json")

    for _ in range(3):  # A busy machine can leave vision without a frame for so long that the game pauses.
        daemon, events = begin("daemon", "--listen", "127.0.0.1:0"), []
        assert daemon.stdout.readline().startswith("Ready")
        for event in client.follow():
            events += [event] if event else []
            if not event and any("has ended" in one["text"] for one in client.ask("status")["problems"]):
                break
        if not any(event["event"] == "paused" for event in events):
            break
        daemon.terminate()
        daemon.wait()

    def of(kind, field):
        return [event[field] for event in events if event["event"] == kind]

    assert list(map(sorted, of("start", "fish"))) == [sorted(truth["players"])]
    assert of("eaten", "fish") == [bite["fish"] for bite in truth["eaten"]]
    for bite in truth["eaten"]:
        bitten = re.compile(f"{bite['fish']} (fish )?is (eaten|out|caught)", re.IGNORECASE)
        assert any(map(bitten.search, of("said", "words")))
    assert client.ask("history")["games"][0]["winner"] == truth["winner"]
    assert daemon.stdout.readline().startswith("The page is at http://127.0.0.1")
