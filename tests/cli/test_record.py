import json
import os
import signal
import time

import pytest

from sharkboard.cli import record as command
from sharkboard.protocol.errors import SharkboardError
from sharkvision.errors import VisionError
from sharkvision.sources.video import VideoFile
from tests.vision.sources.fixtures import rpicam, usb_ports  # noqa: F401

SET_UP = ["", ""]


@pytest.fixture
def table(tmp_path):
    return tmp_path / "ours"


@pytest.fixture
def record(rpicam, table, tmp_path, monkeypatch):  # noqa: F811
    """Runs the command. A string is typed, a number is a pause, and a function is called."""
    settings = tmp_path / "settings.toml"
    settings.write_text('[camera]\nsource = "ribbon"\nwidth = 256\nheight = 192\n')
    monkeypatch.setattr(command, "AFTER_THE_END_SECONDS", 0.4)

    def run(*script, **options):
        steps = iter(script)

        def typed(prompt):
            for step in steps:
                if isinstance(step, str):
                    return step
                step() if callable(step) else time.sleep(step)
            raise KeyboardInterrupt

        monkeypatch.setattr("builtins.input", typed)
        command.record(table, settings=settings, **options)

    endings = (signal.SIGTERM, signal.SIGHUP)
    handlers = {number: signal.signal(number, signal.SIG_DFL) for number in endings}
    yield run
    for number, handler in handlers.items():
        signal.signal(number, handler)


def read(path):
    return json.loads(path.read_text())


@pytest.mark.process
def test_a_set_up_and_a_game_are_saved_in_the_footage_layout(record, table):
    record(
        *SET_UP,
        "1 2 4",
        0.3,
        "",
        0.3,
        "4",
        "3",
        "4",
        "x",
        0.3,
        "1",
        "",
        spaces=20,
        fish="Rød,gul,green,white",
    )
    assert {path.name for path in table.iterdir()} == {"table.json", "setup.mp4", "game1.mp4", "game1.json"}
    facts = {"version": 1, "spaces": 20, "fish": ["red", "yellow", "green", "white"], "dice": False}
    assert read(table / "table.json") == facts
    truth = read(table / "game1.json")
    assert (truth["players"], truth["winner"]) == (["red", "yellow", "white"], "yellow")
    white, red = truth["eaten"]
    assert (white["fish"], red["fish"]) == ("white", "red")
    assert 0.3 <= truth["shark_starts"] < white["t"] < red["t"] == truth["decided"]
    assert VideoFile(table / "game1.mp4").seconds == pytest.approx(truth["seconds"], abs=0.01)


@pytest.mark.process
def test_a_later_run_adds_games_and_overwrites_nothing(record, table, capsys):
    record(*SET_UP, "", "", "1")
    before = {path: path.read_bytes() for path in table.iterdir()}
    assert VideoFile(table / "game1.mp4").seconds > 0, "Ctrl-C leaves a whole file"
    record("3", "12", "", "21", "", "", "")
    assert {path: path.read_bytes() for path in before} == before
    assert read(table / "game2.json")["winner"] is None
    assert sorted(path.name for path in table.glob("game*.json")) == ["game2.json"]
    said = capsys.readouterr().out
    assert "at least 2" in said
    assert "not decided. game3.mp4 is kept" in said


@pytest.mark.process
def test_ctrl_c_keeps_the_truth_of_a_decided_game_though_it_ends_the_camera_too(record, table, rpicam):  # noqa: F811
    record(*SET_UP, "12", "", "1", lambda: os.kill(rpicam.pids[-1], signal.SIGKILL))
    assert read(table / "game1.json")["winner"] == "yellow"


@pytest.mark.process
def test_a_stray_comma_eats_no_fish(record, table):
    record(*SET_UP, "12", "", ",", "1", "")
    assert read(table / "game1.json")["winner"] == "yellow"


@pytest.mark.process
def test_a_terminated_recording_keeps_its_video_and_truth(record, table):
    def terminate():
        signal.getsignal(signal.SIGTERM)(signal.SIGTERM, None)

    with pytest.raises(SystemExit):
        record(*SET_UP, "12", "", "1", terminate)
    assert VideoFile(table / "game1.mp4").seconds > 0
    assert read(table / "game1.json")["winner"] == "yellow"


@pytest.mark.process
def test_a_game_in_which_the_camera_failed_gets_no_truth(record, table, rpicam, capsys):  # noqa: F811
    record(*SET_UP, "12", "", lambda: rpicam.set("absent"), 1.5, "1", "")
    assert not (table / "game1.json").exists()
    assert "ribbon camera gives no picture" in capsys.readouterr().out


@pytest.mark.process
def test_an_interrupted_set_up_is_recorded_again(record, table):
    with pytest.raises(SharkboardError, match="not finished"):
        record("")
    assert not (table / "table.json").exists()
    record(*SET_UP)
    assert {path.name for path in table.iterdir()} == {"table.json", "setup.mp4"}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"fish": "red,teal"}, "teal"),
        ({"fish": "red"}, "2 to 4"),
        ({"spaces": 0}, "spaces"),
        ({"camera": "usb"}, "USB"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(record, table, options, words):
    with pytest.raises((SharkboardError, VisionError), match=words):
        record(**options)
    assert not table.exists()


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("table.json", "", "Mend it"),
        ("table.json", "[]", "Mend it"),
        ("table.json", '{"version": 2, "spaces": 20, "fish": ["red", "blue"]}', "newer"),
        ("table.json", '{"spaces": 22, "fish": ["red", "blue"]}', "other spaces"),
        ("table.json", '{"spaces": 20, "fish": ["red", "blue"], "dice": false}', "without dice"),
        ("setup.mp4", "precious", "no table.json"),
    ],
)
def test_a_folder_with_something_else_is_left_alone(record, table, name, content, words):
    table.mkdir()
    (table / name).write_text(content)
    with pytest.raises(SharkboardError, match=words):
        record(*SET_UP, spaces=20, dice=True)
    assert [path.read_text() for path in table.iterdir()] == [content]


@pytest.mark.process
def test_a_folder_that_is_a_file_is_refused(record, table):
    table.touch()
    with pytest.raises(SharkboardError, match="Cannot write in"):
        record()
