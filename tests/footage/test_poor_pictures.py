"""What cameras do to the webcam table's game 2, and how the shared tables are aimed."""

import json
import subprocess

import cv2
import numpy as np
import pytest

from sharkboard.cli.referee import referee
from sharkvision.board.aiming import check_aim
from sharkvision.sources.video import VideoFile
from tests.prelearned import calibration_file
from tools.footage.ffmpeg import has_ffmpeg

pytestmark = pytest.mark.film

NAMED = {
    "faded": ("colour_lost", 0),
    "fades-midway": ("colour_lost", 12),
    "grey-midway": ("colour_lost", 12),
    "pink-midway": ("colour_lost", 12),
    "knocked": ("track_cut_off", 0),
}


@pytest.mark.skipif(not has_ffmpeg(), reason="needs the ffmpeg program")
def test_each_poor_film_has_its_flaw_named_at_once_and_nothing_called(shared, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("sharkboard.cli.referee.exit_on_signals", lambda: None)
    subprocess.run(["bash", shared / "faults/films/make.sh", tmp_path], check=True)
    board = calibration_file(shared / "footage/webcam")
    assert {film.stem for film in tmp_path.glob("*.mp4")} == set(NAMED)

    def calls(name):
        referee(tmp_path / f"{name}.mp4", board, json_lines=True)
        events = map(json.loads, capsys.readouterr().out.splitlines())
        return [event for event in events if event["event"] not in ("start", "moved")]

    for name, (flaw, since) in NAMED.items():
        (notice,) = calls(name)
        assert (notice["kind"], notice["figures"]) == ("board_lost", {"cause": flaw})
        assert since < notice["t"] < since + 1.5


def test_every_shared_table_is_well_aimed_until_it_is_spoiled(shared):
    wrong = {}
    for film in sorted((shared / "footage").rglob("setup.mp4")):
        image = next(iter(VideoFile(film))).image
        shrink = 260 / min(image.shape[:2])
        pictures = {
            (): image,
            ("aim_blurred",): cv2.GaussianBlur(image, (0, 0), min(image.shape[:2]) / 150),
            ("aim_small",): cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA),
        }
        for faults, picture in pictures.items():
            if (found := tuple(check_aim(picture))) != faults:
                wrong[film.parent.name, faults] = found
        if not {"aim_cut_off", "aim_no_board"} & {*check_aim(np.array(image[: len(image) * 3 // 5]))}:
            wrong[film.parent.name, "cut"] = "not noticed"
    assert not wrong
