import importlib.util
import json
from dataclasses import replace

import numpy as np
import pytest

from sharkvision.frame import Frame
from sharkvision.sources.video import VideoFile
from tools.footage import make_tables
from tools.footage.ffmpeg import has_ffmpeg
from tools.footage.film import Film
from tools.footage.hazards import AT_THE_MOUTH, ELSEWHERE, hazards_of
from tools.footage.make_tables import fair_game
from tools.footage.truth import first_span
from tools.footage.variety import invent, roughened

pytestmark = pytest.mark.film

needs_ffmpeg = pytest.mark.skipif(not has_ffmpeg(), reason="needs the ffmpeg program")


def truth_with(hazard, first_seed=1):
    games = ((seed, n) for seed in range(first_seed, 50) for n in (1, 2, 3) if hazard in hazards_of(seed, n))
    seed, number = next(games)
    game, truth = fair_game(invent(seed), seed, number)
    return game, truth


def test_six_neighbouring_seeds_have_every_hazard():
    for first in range(99):
        met = {name for seed in range(first, first + 6) for n in (1, 2, 3) for name in hazards_of(seed, n)}
        assert met == {*AT_THE_MOUTH, *ELSEWHERE}


def test_a_span_is_the_first_unbroken_run_that_is_long_enough():
    times = [n / 10 for n in (1, 2, 3, 5, 6, 7, 8, 9, 10, 11, *range(20, 40))]
    assert first_span(times, 0.5, 10) == [0.5, 1.1]
    assert first_span(times, 3, 10) is None


@pytest.mark.parametrize(("hazard", "share"), [("shoved", (0, 0.1)), ("dragged", (0.35, 0.55))])
def test_a_pushed_fish_lives_and_the_truth_follows_it(hazard, share):
    game, truth = truth_with(hazard)
    push = next(move for move in truth["moves"] if move.get("shoved"))
    piece, places = game.world.pieces[push["fish"]], []
    for t in game.frame_times():
        if push["lifted"] + 0.1 < t < push["t"]:
            assert (piece.eaten_at, piece.hand) == (None, None)
            assert share[0] < piece.stand.covered(game.world.mouth) < share[1]
            places.append(piece.stand.place)
    assert places[-1] - places[0] > 0.3
    assert int(places[-1]) - game.design.toy.track.starts[push["fish"]] == push["steps"]


def test_a_dropped_fish_comes_out_behind_the_shark_and_stays_eaten():
    game, truth = truth_with("dropped")
    list(game.frame_times())
    world, first = game.world, truth["eaten"][0]["fish"]
    assert world.mouth - world.pieces[first].stand.place > 0.9 * world.toy.shark_length
    assert world.eaten == pytest.approx({one["fish"]: one["t"] for one in truth["eaten"]}, abs=0.006)


def test_a_head_is_over_the_mouth_at_a_hidden_bite():
    game, truth = truth_with("hidden")
    heads = [t for t in game.frame_times() if any(limb.is_head for limb in game.world.limbs)]
    assert any(
        sum(abs(t - bite["t"]) < 0.4 for t in heads) >= 0.7 * game.design.rate for bite in truth["eaten"]
    )


def test_a_draw_is_close():
    _, truth = truth_with("draw", first_seed=10)
    assert truth["winner"] is None
    assert 0 <= truth["eaten"][-1]["t"] - truth["decided"] <= 0.31


def test_the_shared_scorer_reads_our_truth(shared):
    spec = importlib.util.spec_from_file_location("score", shared / "footage" / "score.py")
    score = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(score)
    _, truth = truth_with("shoved")
    assert truth.keys() == json.loads((shared / "footage/kitchen/game1.json").read_text()).keys()
    events = [
        {"t": truth["shark_starts"], "event": "start", "fish": truth["players"]},
        *({"event": "moved", **move} for move in truth["moves"]),
        *({"event": "roll", **roll} for roll in truth["rolls"]),
        *({"event": "eaten", **bite} for bite in truth["eaten"]),
        {"t": truth["decided"], "event": "winner", "fish": truth["winner"]},
    ]
    result = score.score_game(sorted(events, key=lambda event: event["t"]), truth)
    assert result.faults == []
    assert min(result.counts["positions"], result.counts["rolls"]) > 4


@pytest.fixture(scope="module")
def tiny_table(tmp_path_factory):
    design = invent(1)
    look = replace(design.look, mount=replace(design.look.mount, size=(160, 120)))
    folder = tmp_path_factory.mktemp("tables") / "table1"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(make_tables, "invent", lambda _: replace(design, look=look, rate=8))
        patch.setattr(make_tables, "hazards_of", lambda *_: ["bump", "three"])
        patch.setattr(make_tables, "GAMES", 1)
        patch.setattr(make_tables, "SET_UP_RATE", 2)
        make_tables.make_table(1, folder)
    return folder


@needs_ffmpeg
def test_a_table_is_written_in_the_footage_layout(tiny_table):
    assert {path.name for path in tiny_table.iterdir()} == {
        "table.json",
        "setup.mp4",
        "game1.mp4",
        "game1.json",
    }
    assert json.loads((tiny_table / "table.json").read_text()).keys() == {"spaces", "fish", "dice"}
    truth = json.loads((tiny_table / "game1.json").read_text())
    assert VideoFile(tiny_table / "game1.mp4").seconds == pytest.approx(truth["seconds"], abs=0.01)
    assert VideoFile(tiny_table / "setup.mp4").seconds > invent(1).toy.lap_seconds


def test_a_rough_game_has_a_stepping_shark_arms_at_the_rim_and_a_truth_to_match():
    game, truth = fair_game(roughened(invent(3), 3), 3, 1, ["two"])
    world, mouths = game.world, []
    for t in game.frame_times():
        assert len(world.limbs) >= 2
        if game.shark_starts < t < game.decided:
            mouths.append(world.mouth)
    assert 0.5 < np.mean(np.diff(mouths) == 0) < 0.65
    assert all(bite["touched"] < bite["nearly"] <= bite["t"] for bite in truth["eaten"])


def test_a_rough_camera_shakes_and_now_and_then_loses_its_focus():
    design, image = roughened(invent(1), 1), np.zeros((240, 240, 3), np.uint8)
    image[:, 120:] = 200
    film = Film((240, 240), design.sensor, 10, 0)
    rows = [film.expose(Frame(n / 10, image), design.light)[115:125, :, 1].mean(axis=0) for n in range(80)]
    edges = [np.diff(row) for row in rows]
    assert np.ptp([edge.argmax() for edge in edges]) >= 2
    assert min(edge.max() for edge in edges) < 0.75 * np.median([edge.max() for edge in edges])
