"""Other editions of the toy, from our own renderer, against the geometry that drew them."""

from pathlib import Path

import numpy as np
import pytest

from sharkboard.simulator.drawing.lens import Lens
from sharkvision.board.segmentation import NETWORK
from sharkvision.geometry import pixels_per_unit, polar, project
from sharkvision.learning import calibrate
from sharkvision.sources.video import VideoFile
from tools.footage.ffmpeg import has_ffmpeg
from tools.footage.hazards import hazards_of_edition
from tools.footage.make_tables import fair_game, film_set_up
from tools.footage.variety import edition
from tools.segmenter.figures import measure


@pytest.mark.film
@pytest.mark.skipif(not has_ffmpeg(), reason="needs the ffmpeg program")
@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(704, id="start spaces in the fishes' colours, a green shark, small fish"),
        pytest.param(707, id="faint spaces over coloured lanes, a purple shark, large fish"),
    ],
)
def test_an_edition_with_uneven_spaces_is_learned_unaided(tmp_path, seed):
    design = edition(seed)
    toy, true_view = design.toy, Lens(design.look.mount).homography
    film_set_up(design, seed, tmp_path / "setup.mp4")
    learned = calibrate(VideoFile(tmp_path / "setup.mp4"), None, None)
    assert learned.track == toy.track

    angles = design.pose.turn + np.array([toy.angle(toy.line(space)) for space in range(toy.spaces)])
    x, y = project(np.linalg.inv(learned.view) @ true_view, polar(toy.middle, angles)).T
    places = np.array([learned.place(column) for column in learned.ring.column(np.arctan2(y, x))])
    assert np.abs(places - places.round()).max() < 0.15 < np.abs(toy.line_shifts).max()
    scale = pixels_per_unit(true_view) / pixels_per_unit(learned.view)
    assert learned.fish_size[0] == pytest.approx(toy.fish_length * scale, rel=0.15)


@pytest.mark.film
@pytest.mark.skipif(not has_ffmpeg(), reason="needs the ffmpeg program")
@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(802, id="a green shark with a broad pale rim"),
        pytest.param(925, id="a white fish on a white lane"),
        pytest.param(1029, id="few faint spaces in crowded print"),
        pytest.param(737, id="faint spaces and bright printed fish on bold lanes"),
        pytest.param(1007, id="faint uneven spaces that seem one more from off centre"),
        pytest.param(1017, id="faint patches on lanes that repeat with any count"),
        pytest.param(723, id="an odd number of faint patches and no round rim"),
    ],
)
def test_an_edition_is_learned(tmp_path, seed):
    film_set_up(edition(seed), seed, tmp_path / "setup.mp4")
    assert calibrate(VideoFile(tmp_path / "setup.mp4"), None, None).track == edition(seed).toy.track


def test_a_halted_shark_stands_over_a_fish_that_is_then_freed():
    game, truth = fair_game(edition(701), 701, 1, hazards_of_edition(701))
    rescue = max(truth["rescues"], key=lambda each: each["covered_share"])
    mouths = {game.world.mouth for t in game.frame_times() if rescue["t"] - 5 < t < rescue["t"]}
    assert len(mouths) == 1
    assert 0.6 <= rescue["covered_share"] <= 0.85


def test_a_hand_pushes_the_shark_to_the_fast_mark_and_a_snatched_fish_stays_away():
    game, truth = fair_game(edition(700), 700, 1, ["fast", "snatched", "three"])
    before = [game.world.mouth for t in game.frame_times() if t < truth["shark_starts"]]
    assert (before[0], before[-1]) == pytest.approx((-0.1, 1.9))
    assert max(move["t"] - move["lifted"] for move in truth["moves"]) > 4


@pytest.mark.slow
def test_the_segmenter_scores_what_the_docs_say():
    docs = (Path(__file__).parents[2] / "docs/internals/learning.md").read_text()
    (row,) = (line for line in docs.splitlines() if line.startswith(f"| `{NETWORK.name}`"))
    stated = [float(cell) for cell in row.split("|")[2:-1]]
    assert list(measure(NETWORK).values()) == pytest.approx(stated, abs=0.015)
