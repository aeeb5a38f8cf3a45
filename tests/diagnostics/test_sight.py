"""What `doctor` says of the camera, the calibration and vision's speed."""

import time
from contextlib import nullcontext
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from sharkboard.diagnostics import checkup, sight, speed
from sharkboard.protocol.audio import Output, SpeakerState
from sharkboard.settings.sections import CameraSettings
from sharkvision.board.chart import saturate
from sharkvision.calibration import save_calibration
from sharkvision.errors import VisionError
from sharkvision.frame import Frame
from sharkvision.observer import Observer

pytestmark = pytest.mark.film


@pytest.fixture(scope="module")
def table():
    return speed._simulated_table(CameraSettings())


@pytest.fixture
def computer(table, settings, monkeypatch):
    """No Pi and no settings. Its camera shows `image`, and vision takes it `seconds` a frame."""
    computer = SimpleNamespace(image=table[1].copy(), seconds=0.01, clock=0.0, said=[], seen=[])
    see = Observer.see

    def slowly(observer, frame):
        computer.clock += computer.seconds
        computer.seen.append(sighting := see(observer, frame))
        return sighting

    def open_camera(*_, **__):
        if computer.image is None:
            raise VisionError("No camera is plugged in.")
        return nullcontext(SimpleNamespace(newest=lambda timeout: Frame(time.monotonic(), computer.image)))

    monkeypatch.setattr(Observer, "see", slowly)
    monkeypatch.setattr(speed, "time", SimpleNamespace(perf_counter=lambda: computer.clock))
    monkeypatch.setattr(speed, "_simulated_table", lambda camera: table)
    monkeypatch.setattr(sight, "open_camera", open_camera)
    monkeypatch.setattr("sharkboard.diagnostics.local_bench.SETTLING_SECONDS", 0)
    heard = SpeakerState(Output("desktop", "the desktop's sound output", "desktop"))
    monkeypatch.setattr(checkup, "play_sound_check", lambda _: computer.said.append("sound_check") or heard)
    save_calibration(table[0], settings.with_name("board.json"))
    return computer


def findings(found):
    return {finding["part"]: finding for finding in found["findings"]}


def test_a_computer_that_is_no_pi_has_its_own_camera_sound_and_calibration_checked(run, computer):
    code, found = run("doctor", "--json")
    assert (code, found["source"], computer.said) == (0, "devices", ["sound_check"])
    passed = {part for part, finding in findings(found).items() if finding["verdict"] == "ok"}
    assert passed == {"settings", "camera", "calibration", "speaker", "storage", "speed"}
    assert "10 ms a frame on this table" in findings(found)["speed"]["text"]


def test_what_is_timed_is_a_board_in_view_with_a_hand_over_it(run, computer):
    run("doctor")
    timed = computer.seen[-speed.FRAMES :]
    assert all(sighting.shark for sighting in timed)
    assert sum(sighting.hands for sighting in timed) > speed.FRAMES / 2


@pytest.mark.parametrize(("level", "fault"), [(3, "dark"), (120, "no-board")])
def test_a_covered_lens_and_a_board_that_is_gone_are_named(run, computer, monkeypatch, level, fault):
    monkeypatch.setattr(sight, "LOOK_SECONDS", 0.3)
    computer.image[:] = level
    assert run("doctor", "--json")[1]["faults"] == [fault]


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda image: cv2.transform(image, saturate(0)), "colour-lost"),
        (
            lambda image: cv2.warpAffine(image, np.float32([[1, 0, 0], [0, 1, -110]]), image.shape[1::-1]),
            "track-cut-off",
        ),
    ],
)
def test_a_poor_picture_is_named(run, computer, monkeypatch, spoil, fault):
    monkeypatch.setattr(sight, "LOOK_SECONDS", 0.3)
    computer.image = spoil(computer.image)
    assert run("doctor", "--json")[1]["faults"] == [fault]


def test_a_picture_is_taken_once_and_then_judged_as_it_is_until_it_is_replaced(
    run, computer, tmp_path, monkeypatch
):
    monkeypatch.setattr(sight, "SETTLING_SECONDS", 0)
    command = "doctor", "--json", "--picture", str(tmp_path / "aim.png")
    code, found = run(*command)
    assert (code, set(findings(found))) == (0, {"picture", "board", "size", "focus", "glare"})
    assert (cv2.imread(command[-1]) == computer.image).all()
    computer.image = cv2.GaussianBlur(computer.image, (0, 0), 3)
    assert run(*command)[0] == 0
    code, found = run(*command, "--force")
    assert (code, found["faults"]) == (3, ["blurred"])


def test_a_phone_is_not_taken_for_a_missing_camera(run, computer, settings):
    settings.write_text("[camera]\nsource = 'phone'\n")
    code, found = run("doctor", "--json")
    assert (code, findings(found)["camera"]["verdict"]) == (0, "skipped")


def test_vision_is_timed_before_there_is_a_camera_or_a_calibration(run, computer, settings):
    computer.image = None
    settings.with_name("board.json").unlink()
    _, found = run("doctor", "--json")
    assert found["faults"] == ["no-camera", "no-calibration"]
    assert "set-up on the page" in findings(found)["calibration"]["text"]
    assert "on a simulated table" in findings(found)["speed"]["text"]


@pytest.mark.parametrize(
    ("seconds", "camera", "code", "cure"),
    [
        (0.12, "", 3, "and lower camera.fps to 8."),
        (0.32, "width = 1920\nheight = 1080", 4, "camera.width to 640 and camera.height to 480"),
        (0.32, "fps = 8", 4, "a faster computer"),
    ],
)
def test_a_slow_computer_is_told_what_to_lower(run, computer, settings, seconds, camera, code, cure):
    computer.seconds = seconds
    settings.write_text(f"[camera]\n{camera}\n")
    ended, found = run("doctor", "--json")
    assert (ended, found["faults"]) == (code, ["slow-vision"])
    assert f"{seconds * 1000:.0f} ms" in findings(found)["speed"]["text"]
    assert cure in findings(found)["speed"]["text"]


@pytest.mark.parametrize(("phase", "words"), [("idle", "on this table"), ("playing", "Not timed")])
def test_beside_a_daemon_its_picture_is_timed_but_never_in_a_game(
    computer, tmp_path, monkeypatch, phase, words
):
    cv2.imwrite(path := str(tmp_path / "snapshot.jpg"), computer.image)
    monkeypatch.setattr(sight, "ask", lambda command, view: {"path": path})
    status = {"camera": True, "spaces": 24, "phase": phase}
    assert words in list(sight.check_daemons_sight(CameraSettings(), status, {}))[-1].text


def test_a_simulating_daemons_picture_is_said_to_be_simulated(run, computer, tmp_path, monkeypatch):
    monkeypatch.setattr("sharkboard.cli.doctor.running_daemon", lambda: {"simulated": True})
    monkeypatch.setattr(sight, "SETTLING_SECONDS", 0)
    command = "doctor", "--json", "--picture", str(tmp_path / "aim.png")
    assert [run(*command)[1]["simulated"] for _ in range(2)] == [True, False]
