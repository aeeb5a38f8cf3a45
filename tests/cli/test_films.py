"""Films with odd names and damage, through the real commands."""

import os
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from sharkboard.cli.evidence import AnnotatedFilm
from sharkboard.game.events import Eaten
from sharkvision.calibration import load_calibration
from sharkvision.frame import Frame
from sharkvision.observer import Observer
from sharkvision.sources.clip import ClipWriter
from sharkvision.sources.video import VideoFile

pytestmark = pytest.mark.film

SAMPLE = Path(__file__).parents[1] / "formats/calibration-1.json"
RED = os.fsdecode("rød".encode("latin-1"))


def run(folder, *words):
    command = [Path(sys.executable).with_name("sharkboard"), *words]
    # As in a language's own locale, where Python does not let such bytes through to the output.
    environment = {"SHARKBOARD_STATE": str(folder), "HOME": str(folder), "PYTHONIOENCODING": "utf-8:strict"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)


def test_calibrate_names_a_file_in_another_encoding(tmp_path):
    shutil.copy(SAMPLE, tmp_path / f"{RED}.json")
    done = run(tmp_path, "calibrate", "--change", f"{RED}.json", "--picture", f"{RED}.png")
    assert (done.returncode, done.stderr) == (0, "")
    assert (tmp_path / f"{RED}.png").exists()


def test_referee_reads_past_damage_in_such_a_file_and_says_so(tmp_path):
    film, noise = (
        tmp_path / f"{RED}.mp4",
        np.random.default_rng(0).integers(0, 256, (30, 48, 64, 3), np.uint8),
    )
    writer = ClipWriter(film, Frame(0, noise[0]), 10)
    for n, image in enumerate(noise):
        writer.write(Frame(n / 10, image))
    writer.close()
    data = film.read_bytes()
    film.write_bytes(data[: len(data) // 3] + bytes(8192) + data[len(data) // 3 + 8192 :])

    done = run(tmp_path, "referee", film, "--calibration", SAMPLE, "--json", "--annotate", f"{RED}-seen.mp4")
    assert (done.returncode, "damaged" in done.stdout) == (1, False)
    assert "board is nowhere in" in done.stderr
    assert "is damaged at" in done.stderr
    assert VideoFile(tmp_path / f"{RED}-seen.mp4").seconds > 2.7


@pytest.mark.parametrize("size", [(176, 132), (1920, 1440)])
def test_a_caption_is_readable_and_hides_nothing_in_a_film_of_any_size(tmp_path, size):
    frame = Frame(0, np.full((*size[::-1], 3), 128, np.uint8))
    observer = Observer(load_calibration(SAMPLE))
    with closing(AnnotatedFilm(tmp_path / "seen.mp4", force=False)) as film:
        film.add(frame, observer, observer.see(frame), [Eaten(0, "red", 0, reason="It is gone. " * 12)])
    (seen,) = VideoFile(tmp_path / "seen.mp4")
    foot = seen.image.shape[1] * 3 // 4
    assert np.abs(seen.image[foot // 15 : foot - 2].astype(int) - 128).max() < 20
    assert (seen.image[foot:].max(axis=(1, 2)) > 200).sum() > foot / 40
