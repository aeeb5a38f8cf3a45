"""`calibrate` and `referee`, mostly as real processes."""

import json
import signal
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import av
import cv2
import pytest

from sharkboard.cli.film import from_camera
from sharkboard.cli.referee import referee
from sharkboard.protocol.errors import SharkboardError
from sharkboard.simulator.table import SimulatedTable
from sharkvision.frame import Frame
from sharkvision.learning import Pointers, SetupError
from sharkvision.sources.camera import open_camera
from sharkvision.sources.clip import ClipWriter
from sharkvision.sources.video import VideoFile
from tests.cli.test_windows import WINDOWS
from tests.vision.sources.fixtures import eventually, rpicam, usb_ports  # noqa: F401
from tests.vision.table import film, set_up_frames

pytestmark = pytest.mark.film

SAMPLE = Path(__file__).parents[1] / "formats/calibration-1.json"


def run(folder, *words):
    """On a Python that lacks what Windows lacks, since these two commands must work there too."""
    command = [sys.executable, "-c", WINDOWS, *words]
    environment = {"SHARKBOARD_STATE": str(folder), "HOME": str(folder)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("SHARKBOARD_STATE", "HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    return tmp_path


def save(frames, path, rate):
    writer = ClipWriter(path, frames[0], rate)
    for frame in frames:
        writer.write(frame)
    writer.close()


def film_a_bite(folder):
    save(set_up_frames(), folder / "setup.mp4", 5)
    table = SimulatedTable(1, players=("red", "blue"))
    frames = list(film(table, 4))
    table.call(["blue"])
    save(frames + list(film(table, 18, since=4)), folder / "game.mp4", 7.5)
    return table


def test_from_set_up_to_commentary_events_and_annotated_video(tmp_path):
    table = film_a_bite(tmp_path)
    learned = run(
        tmp_path, "calibrate", "--video", "setup.mp4", "--fish", "Rød,gul, green,blå", "--picture", "b.png"
    )
    assert "The track has 24 spaces, and the shark swims anticlockwise." in learned.stdout
    assert "The fish: red on space 5, yellow on space 5," in learned.stdout
    assert cv2.imread(str(tmp_path / "b.png")).shape == (1000, 1000, 3)

    printed = run(tmp_path, "referee", "game.mp4", "--annotate", "seen.mp4", "--bites", "bites").stdout
    assert "Red is eaten" in printed
    assert printed.endswith("Blue wins!\n")
    assert VideoFile(tmp_path / "seen.mp4").seconds == pytest.approx(18, abs=0.3)
    (clip,) = (tmp_path / "bites").iterdir()
    assert clip.name.endswith("s-red-eaten.mp4")
    assert clip.name in printed
    assert 4 < VideoFile(clip).seconds < 6
    for saved in (clip, tmp_path / "seen.mp4"):
        with av.open(saved) as opened:
            codec = opened.streams.video[0].codec_context
            assert (codec.name, codec.pix_fmt) == ("h264", "yuv420p")  # what every browser plays
    assert "holds clips already" in run(tmp_path, "referee", "game.mp4", "--bites", "bites").stderr

    printed = run(tmp_path, "referee", "game.mp4", "--calibration", "board.json", "--json").stdout
    events = [json.loads(line) for line in printed.splitlines()]
    assert [(event["event"], event["fish"]) for event in events] == [
        ("start", ["red", "blue"]),
        ("moved", "blue"),
        ("eaten", "red"),
        ("winner", "blue"),
    ]
    assert events[2]["covered_at"] == pytest.approx(table.eaten["red"], abs=0.5)
    assert events[2]["covered_at"] <= events[2]["frame_t"] == pytest.approx(table.eaten["red"], abs=0.5)

    frames = list(VideoFile(tmp_path / "game.mp4"))
    save(frames[:40], tmp_path / "short.mp4", 7.5)
    assert run(tmp_path, "referee", "short.mp4").stdout.endswith("ends before a winner could be called.\n")
    save([Frame(each.t, cv2.flip(each.image, 1)) for each in frames[:10]], tmp_path / "selfie.mp4", 7.5)
    assert "mirrored" in run(tmp_path, "referee", "selfie.mp4").stderr


def test_what_is_pointed_out_reaches_the_learning_and_its_failure_is_drawn(refusal, home, monkeypatch):
    frame, given = SimulatedTable(0).frame(), []

    def fail(frames, spaces, fish, pointers):
        given.append(pointers)
        error = SetupError("No fish is there.")
        error.picture = frame.image
        raise error

    monkeypatch.setattr("sharkvision.learning.calibrate", fail)
    save([frame], home / "setup.mp4", 5)
    pointing = ["--centre", "50,50", "--fish-at", "rød=2 %, 3 %"]
    line = refusal("calibrate", "--video", "setup.mp4", "--picture", "seen.png", *pointing)
    assert given == [Pointers((50, 50), None, {"red": (2, 3)})]
    assert "No fish is there. What was seen is drawn in seen.png." in line
    assert (cv2.imread("seen.png") == frame.image).all()
    assert not (home / "board.json").exists()


@pytest.mark.parametrize(
    ("option", "typed"), [("--centre", "48"), ("--nose", "450,740"), ("--fish-at", "28,43")]
)
def test_a_point_that_cannot_be_read_is_refused_with_an_example(refusal, home, option, typed):
    line = refusal("calibrate", "--video", "setup.mp4", option, typed)
    assert f"{option} " in line
    assert " like " in line


def test_a_camera_is_read_no_faster_than_asked(rpicam):  # noqa: F811
    with open_camera("ribbon", (256, 192), 30) as camera:
        began = time.monotonic()
        frames = list(islice(filter(None, from_camera(camera, 10)), 6))
        assert time.monotonic() - began >= 0.5
    assert frames[0].t == 0


def test_calibrate_names_a_failed_camera_and_still_hears_enter(rpicam, tmp_path):  # noqa: F811
    command = [Path(sys.executable).with_name("sharkboard"), "calibrate", "--camera", "ribbon"]
    environment = {"SHARKBOARD_STATE": str(tmp_path), "HOME": str(tmp_path), "PATH": str(tmp_path / "bin")}
    said = tmp_path / "said"
    with (
        said.open("w") as out,
        subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=out, stderr=out) as process,
    ):
        try:
            eventually(lambda: "press Enter" in said.read_text())
            rpicam.set("absent")
            eventually(lambda: "ribbon camera" in said.read_text())
            process.communicate(b"\n", timeout=15)
        finally:
            process.kill()
    assert process.returncode == 1
    assert "No full lap" in said.read_text()


def test_another_game_is_not_annotated_over(tmp_path):
    save([SimulatedTable(0).frame()], tmp_path / "game1.mp4", 5)
    (tmp_path / "game2.mp4").write_text("precious")
    with pytest.raises(SharkboardError, match=r"game2\.mp4 exists"):
        referee(tmp_path / "game1.mp4", SAMPLE, annotate=tmp_path / "game2.mp4")
    assert (tmp_path / "game2.mp4").read_text() == "precious"


def test_a_terminated_referee_leaves_a_video_that_plays(rpicam, tmp_path):  # noqa: F811
    seen = tmp_path / "seen.mp4"
    command = [Path(sys.executable).with_name("sharkboard"), "referee", "--calibration", SAMPLE]
    environment = {"SHARKBOARD_STATE": str(tmp_path), "HOME": str(tmp_path), "PATH": str(tmp_path / "bin")}
    with subprocess.Popen([*command, "--annotate", seen], env=environment, stdout=subprocess.PIPE) as process:
        try:
            process.stdout.readline()  # that the board is not found, some frames in
            process.terminate()
            assert process.wait(15) == 128 + signal.SIGTERM
        finally:
            process.kill()
    assert VideoFile(seen).seconds > 0


def test_calibrate_reports_as_json_and_replaces_a_file_only_by_force(tmp_path):
    (tmp_path / "new.json").write_text("precious")
    done = run(tmp_path, "calibrate", "--change", SAMPLE, "--out", "new.json", "--json", "--force")
    found, saved = json.loads(done.stdout), json.loads((tmp_path / "new.json").read_text())
    assert found["spaces"] == len(saved["dividers"])
    assert found["starts"] == {colour: fish["start"] for colour, fish in saved["fish"].items()}


def test_a_saved_calibration_can_be_corrected(tmp_path):
    done = run(
        tmp_path, "calibrate", "--change", SAMPLE, "--out", "new.json", "--mouth", "-2", "--starts", "blå=6"
    )
    saved = json.loads((tmp_path / "new.json").read_text())
    assert (done.returncode, saved["mouth_shift"], saved["fish"]["blue"]["start"]) == (0, -2, 6)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["calibrate", "--video", "gone.mp4"], "Cannot open the video gone.mp4"),
        (["calibrate", "--video", "junk"], "not a video"),
        (["calibrate", "--video", "junk", "--out", "junk"], "is the video"),
        (["calibrate", "--video", "junk", "--fish", "red"], "2 to 4"),
        (["calibrate", "--video", "junk", "--fish", "red,blue,green,pink,white"], "2 to 4"),
        (["calibrate", "--video", "junk", "--fish", "red,mauve"], "'mauve' is no colour"),
        (["calibrate", "--video", "junk", "--fish", "red and blue"], "not a video"),
        (["calibrate", "--video", "junk", "--spaces", "0"], "8 to 60 spaces"),
        (["calibrate", "--video", "junk", "--spaces", "many"], "--spaces"),
        (["calibrate", "--change", SAMPLE, "--out", "b.json", "--track", "wide"], "takes numbers"),
        (["calibrate", "--change", SAMPLE, "--out", "b.json", "--track", ".7,1"], "take in the fish"),
        (["calibrate", "--change", SAMPLE, "--out", "b.json", "--spaces", "20"], "--dividers"),
        (["calibrate", "--change", SAMPLE, "--out", "b.png", "--picture", "b.png"], "is the picture"),
        (["calibrate", "--change", SAMPLE, "--out", "junk"], "junk exists already"),
        (["calibrate", "--change", SAMPLE, "--out", "."], "is a folder"),
        (["referee", "."], "is a folder. Name a film in it, or pack a report into a zip file"),
        (["referee", "junk"], "Name a board with --calibration"),
        (["referee", "gone.mp4", "--calibration", SAMPLE], "Cannot open the video gone.mp4"),
        (["referee", "junk", "--calibration", "gone.json"], "Cannot open the calibration gone.json"),
        (["referee", "junk", "--calibration", "junk"], "junk is no calibration"),
        (["referee", "junk", "--calibration", SAMPLE, "--annotate", "junk"], "junk exists"),
        (["referee", "junk", "--calibration", SAMPLE, "--bites", "junk"], "Cannot make the folder junk"),
        (["referee", "--calibration", SAMPLE, "--camera", "/dev/no-such-camera"], "/dev/no-such-camera"),
    ],
)
def test_bad_input_gets_one_line(refusal, home, words, cause):
    (home / "junk").write_text("junk")
    assert cause in refusal(*words)
    assert (home / "junk").read_text() == "junk"


def test_the_usual_settings_count_also_beside_a_named_calibration(home, monkeypatch):
    (home / "settings.toml").write_text("[game]\ndraw_seconds = 2\n")
    monkeypatch.setenv("SHARKBOARD_SETTINGS", "settings.toml")
    windows = []

    def spectator(track, draw_seconds):
        windows.append(draw_seconds)
        raise KeyboardInterrupt

    monkeypatch.setattr("sharkboard.cli.referee.Spectator", spectator)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    monkeypatch.setattr(VideoFile, "__init__", lambda *_, **__: None)
    with pytest.raises(KeyboardInterrupt):
        referee(home / "game.mp4", calibration=SAMPLE, json_lines=True)
    assert windows == [2]
