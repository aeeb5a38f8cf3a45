import json
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest

from sharkboard.simulator.table import SimulatedTable
from sharkvision import overlay
from sharkvision.calibration import load_calibration, save_calibration
from sharkvision.calibration.corrections import correct
from sharkvision.errors import VisionError
from sharkvision.observer import Observer
from sharkvision.overlay import draw_calibration

SAMPLE = Path(__file__).parents[1] / "formats/calibration-1.json"
ODD_VALUES = [None, True, -1, 0, 0.5, 1e9, float("nan"), "", "x", "AAAA", [], [[]], [1, 2], [0.0] * 9, {}]


@pytest.fixture(scope="module")
def sample():
    return load_calibration(SAMPLE)


def test_version_1_opens_whole(sample, tmp_path):
    save_calibration(sample, tmp_path / "again.json")
    before, after = (json.loads(path.read_text()) for path in (SAMPLE, tmp_path / "again.json"))
    pictures = ("plate", "shark_colour", "shark_opacity")
    assert {k: v for k, v in before.items() if k not in pictures}.items() <= after.items()
    assert sample.track.spaces == 24
    assert sample.track.starts == {"red": 5, "yellow": 5, "green": 5, "blue": 5}
    assert load_calibration(tmp_path / "again.json").mouth == pytest.approx(sample.mouth)
    assert [path.name for path in tmp_path.iterdir()] == ["again.json"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "damaged"), (SAMPLE.read_text()[:5000], "damaged"), ('{"version": 2}', "newer Sharkboard")],
    ids=["empty", "cut off", "newer"],
)
def test_an_unusable_file_is_named_and_kept(tmp_path, text, cause):
    (path := tmp_path / "board.json").write_text(text)
    with pytest.raises(VisionError, match=cause):
        load_calibration(path)
    assert path.read_text() == text


@pytest.mark.film
def test_no_altered_file_crashes_the_reader_or_the_observer(tmp_path):
    random, path, frame, opened = Random(1), tmp_path / "board.json", SimulatedTable(0).frame(), 0
    for _ in range(100):
        fields = holder = json.loads(SAMPLE.read_text())
        key = random.choice(list(fields))
        while isinstance(holder[key], dict | list) and random.random() < 0.7:
            holder = holder[key]
            key = random.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        old = holder[key]
        nearly = (
            old * random.uniform(-1, 3)
            if isinstance(old, float)
            else old[:-40]
            if isinstance(old, str)
            else old
        )
        holder[key] = random.choice([nearly, random.choice(ODD_VALUES)])
        path.write_text(json.dumps(fields))
        with suppress(VisionError):
            Observer(load_calibration(path)).see(frame)
            opened += 1
    assert 10 < opened < 90


@pytest.mark.parametrize("radius", [-1, 0, 0.3, 1.6])
def test_a_home_off_the_track_is_refused(tmp_path, radius):
    fields = json.loads(SAMPLE.read_text())
    fields["fish"]["red"]["home"][0] = radius
    (path := tmp_path / "board.json").write_text(json.dumps(fields))
    with pytest.raises(VisionError, match="must take in the fish"):
        load_calibration(path)


def test_a_folder_is_no_place_to_save(sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(VisionError, match="Cannot write"):
        save_calibration(sample, ".")
    assert not list(tmp_path.iterdir())


def test_a_home_follows_a_corrected_start_space(sample):
    fish = correct(sample, starts={"red": 23, "blue": 5}).fish
    assert sample.place(fish["red"].home[1] * 512 / 360) == pytest.approx(23.5, abs=0.01)
    assert fish["red"].home[0] == sample.fish["red"].home[0]
    assert fish["blue"].home == sample.fish["blue"].home


@pytest.mark.parametrize(("offset", "start"), [(-1, 6), (1, 5)])
def test_a_fish_in_a_space_that_is_split_starts_on_its_own_side(sample, offset, start):
    first, lines = sample.dividers[0], sample.dividers
    new_line = first + (sample.fish["red"].home[1] + offset - first) % 360
    assert correct(sample, dividers=sorted([*lines, new_line])).track.starts["red"] == start


def test_uneven_dividers_renumber_the_spaces_and_leave_the_fish_where_they_stand(sample):
    lines = sample.dividers
    corrected = correct(sample, dividers=[lines[2], lines[4], *lines[5:], lines[0]])
    assert corrected.track.spaces == 22
    assert set(corrected.track.starts.values()) == {2}
    assert corrected.place(lines[3] * 512 / 360) == pytest.approx(0.5, abs=0.01)


def test_track_mouth_and_start_spaces_can_be_corrected(sample):
    corrected = correct(sample, radii=(0.8, 1.25), mouth_shift=360 / 512 * 3, starts={"red": 7})
    assert corrected.ring.radii[[0, -1]] == pytest.approx([0.75, 1.3], abs=0.013)
    assert corrected.mouth.max() == pytest.approx(sample.mouth.max() + 3)
    assert corrected.track.starts["red"] == 7
    assert not np.array_equal(draw_calibration(corrected), draw_calibration(sample))


@pytest.mark.parametrize("space", range(0, 24, 3))
def test_no_name_of_a_fish_hides_another_on_the_picture(sample, monkeypatch, space):
    corners = {}
    monkeypatch.setattr(
        overlay, "write_text", lambda _picture, text, corner, _size: corners.update({text: corner})
    )
    draw_calibration(correct(sample, starts=dict.fromkeys(sample.fish, space)))
    for one, other in combinations(sample.fish, 2):
        across, down = np.abs(np.subtract(corners[one], corners[other]))
        assert across >= 45 or down >= 18


@pytest.mark.parametrize(
    "correction",
    [
        {"radii": (1.3, 0.7)},
        {"radii": (0.72, 1.1)},
        {"radii": (0.95, 1.35)},
        {"dividers": [0, 90, 180]},
        {"dividers": list(range(340, 0, -20))},
        {"mouth_shift": float("nan")},
        {"starts": {"red": 24}},
        {"starts": {"pink": 1}},
    ],
)
def test_a_senseless_correction_is_refused(sample, correction):
    with pytest.raises(VisionError):
        correct(sample, **correction)
