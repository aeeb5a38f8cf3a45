"""The recorded games, through the real commands and their own scorer. The video is rendered."""

import contextlib
import importlib.util
import io
import json
import sys

import pytest

from sharkboard.cli.main import main
from sharkvision.calibration import load_calibration
from tests.prelearned import calibration_file

pytestmark = pytest.mark.film

PLAIN = ["classic", "evening", "glossy", "kitchen", "tripod", "webcam"]
ROUGH = [
    *("blurry", "cerealbox", "hallway", "handheld", "jerky", "patent", "sunset", "twolamps", "untouched"),
    *("windowsill", "birthday", *(f"room{number}" for number in (*range(101, 108), 203, 209, 212))),
]
TOYS = [f"toy{number}" for number in range(300, 312)]


@pytest.fixture(scope="module")
def scorer(shared):
    spec = importlib.util.spec_from_file_location("score", shared / "footage/score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def sharkboard(monkeypatch, tmp_path):
    """In this process: the scorer's own runs would start Python and decode each film twice."""
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path))
    monkeypatch.setattr("sharkboard.cli.referee.exit_on_signals", lambda: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["sharkboard", *map(str, arguments)])
        with contextlib.redirect_stdout(io.StringIO()) as output:
            try:
                main()
            except SystemExit as ending:
                if ending.code:
                    raise
        return output.getvalue()

    return run


@pytest.fixture
def score(shared, scorer, sharkboard):
    """Learns a table unaided, and scores each of its games."""

    def run(table):
        folder = shared / "footage" / table
        board, facts = calibration_file(folder), json.loads((folder / "table.json").read_text())
        track = load_calibration(board).track
        assert (track.spaces, set(track.starts)) == (facts["spaces"], set(facts["fish"])), table
        for path in sorted(folder.glob("game*.json")):
            truth = json.loads(path.read_text())
            output = sharkboard("referee", path.with_suffix(".mp4"), "--calibration", board, "--json")
            yield scorer.score_game(scorer.read_events(output, truth["seconds"]), truth)

    return run


def test_every_other_edition_is_learned_unaided_and_called_right(scorer, score):
    scores = {toy: game for toy in TOYS for game in score(f"toys/{toy}")}
    total, faults = scorer.summarise([*scores.values()]), {toy: game.faults for toy, game in scores.items()}
    assert total["games"][0] >= 11, faults
    assert total["false_eats"] == 0, faults
    assert total["doubts"] <= 3, faults
    assert total["positions"][0] >= 0.97 * total["positions"][1], faults


@pytest.mark.parametrize("table", [*PLAIN, *(f"rough/{name}" for name in ROUGH)])
def test_a_table_is_learned_unaided_and_its_games_called_right(scorer, score, table):
    scores = list(score(table))
    total, faults = scorer.summarise(scores), [game.faults for game in scores]
    assert total["games"][0] == total["games"][1] > 0, faults
    assert total["false_eats"] == total["false_rolls"] == 0, faults
    assert max(total["phantom_moves"], total["doubts"]) <= 1, faults
    for right, of in (total["positions"], total["rolls"]):
        assert right == of, faults
