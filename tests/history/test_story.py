"""The story of a game, its clip, and the head starts that the history suggests."""

import io
import re

import av
import cv2
import numpy as np
import pytest

from sharkboard.cli.history import history
from sharkboard.history.clips import Replay, as_clip
from sharkboard.history.fairness import suggest
from sharkboard.history.store import NAME, Store
from sharkboard.history.story import story_of
from sharkboard.history.tables import player_of
from sharkboard.protocol.errors import SharkboardError
from sharkboard.simulator.simulation import Child
from tests.daemon.night import night
from tests.history.records import record_of as game

RED_TO_BLUE = [
    cv2.imencode(".jpg", np.full((420, 420, 3), (20 * n, 40, 220 - 20 * n), np.uint8))[1].tobytes()
    for n in range(10)
]


def roll(t, *colours):
    return {"t": t, "event": "roll", "colours": list(colours)}


def move(t, fish, steps, shoved=False):
    return {"t": t, "event": "moved", "fish": fish, "steps": steps, "shoved": shoved}


def suggested(records, names=None, young=False):
    seats = {fish: player_of(fish, (names or {}).get(fish)) for fish in ("red", "yellow", "green", "blue")}
    return suggest(records, seats, young, 11)["head_start"]


@pytest.mark.slow
def test_the_story_agrees_with_what_happened_on_the_table():
    with night(children={"red": Child(reaction=1.8)}) as table:
        table.ask("play", fish="red,blue", young=True)
        table.until(lambda: table.game.phase == "playing")
        world, leads = table.rig.table._world, []
        while table.game.phase == "playing":
            standing = {
                fish: piece.stand.place - world.mouth
                for fish, piece in world.pieces.items()
                if not piece.hand
            }
            leads.append((table.status["seconds"], standing))
            table.loop.step()
        table.until_quiet()
        story, moves = table.ask("game", id=1)["story"], table.rig.table._players.moves
    for fish, line in story["leads"].items():
        truth = {seconds: standing.get(fish) for seconds, standing in leads}
        errors = [abs(lead - truth[seconds]) for seconds, lead in line if truth.get(seconds)]
        assert len(errors) > 30
        assert np.median(errors) < 0.1
    assert story["eaten"] == list(world.eaten)
    assert story["escape"]["fish"] == max(moves, key=lambda one: one.covered).fish
    assert story["reactions"]["red"]["seconds"] - story["reactions"]["blue"]["seconds"] == pytest.approx(
        1.3, abs=0.5
    )


def test_a_pause_a_shove_and_a_move_with_no_call_are_no_reaction_and_a_spared_fish_is_not_eaten():
    events = [
        *(roll(0, "red", "blue"), move(1, "red", 1), move(2, "red", 2), move(2, "blue", 1, shoved=True)),
        *({"t": 3, "event": "paused"}, move(60, "blue", 2), roll(61, "red", "red"), move(63, "red", 4)),
        *(
            {"t": 64, "event": kind, "fish": fish, "covered_at": 64}
            for kind, fish in [("eaten", "red"), ("spared", "red"), ("eaten", "blue")]
        ),
    ]
    story = story_of(game("red", events))
    assert (story["reactions"], story["eaten"]) == ({"red": {"seconds": 1.5, "moves": 2}}, ["blue"])


def moves_missed(red):
    calls = [roll(n, "red", "blue") for n in range(1, 6)]
    return [*calls, move(6, "blue", 5), move(6, "red", 5 - red)]


def test_missed_moves_count_for_more_than_a_run_of_luck():
    assert suggested([game("red", moves_missed(2)), game("blue", moves_missed(2))] * 5) == {"red": 1}
    assert suggested([game("blue", moves_missed(2))] * 7 + [game("red", moves_missed(2))] * 3) == {"red": 2}
    assert suggested([game("blue", moves_missed(0))] * 3 + [game("red", moves_missed(0))] * 2) == {}


def test_with_no_camera_the_wins_decide_and_a_head_start_that_works_is_kept():
    assert suggested([game("blue")] * 8 + [game("red")] * 2) == {"red": 2}
    assert suggested([game(winner, head_start={"red": 3}) for winner in ("red", "blue") * 10]) == {"red": 3}
    assert suggested(
        [game("red", head_start={"red": 3})] * 8 + [game("blue", head_start={"red": 3})] * 2
    ) == {"red": 1}


def test_a_suggestion_follows_the_child_and_needs_three_games_played_the_same_way():
    games = [game("blue", names={"red": "Åse", "blue": "Bo"})] * 3
    assert list(suggested(games, {"green": "åse", "red": "Bo"})) == ["green"]
    assert suggested(games, {"red": "Åse", "blue": "Bo"}, young=True) is None
    assert suggested([game("blue")] * 2 + [game(None)] * 5) is None


def test_a_clip_is_what_phones_play_and_shows_the_bite_twice():
    with av.open(io.BytesIO(as_clip(Replay("red", 10.0, RED_TO_BLUE)))) as clip:
        codec = clip.streams.video[0].codec_context
        assert (codec.name, codec.profile, codec.pix_fmt) == ("h264", "Constrained Baseline", "yuv420p")
        assert clip.duration / av.time_base == pytest.approx(4, abs=0.1)
        reds = [frame.to_ndarray(format="rgb24")[..., 0].mean() for frame in clip.decode(video=0)]
    assert [reds[n] for n in (0, 29, 30, 75, -1)] == pytest.approx([220, 40, 220, 120, 40], abs=5)
    with pytest.raises(SharkboardError, match="damaged"):
        as_clip(Replay("red", 10.0, [b"no picture"]))


def test_the_command_line_tells_a_story_and_saves_a_clip(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path))
    store, clip = Store(tmp_path), tmp_path / "bite.mp4"
    store.save(game("red", [roll(1, "red"), move(2.5, "red", 1)], names={"red": "Åse"}))
    history(1)
    assert "From call to move for Åse: 1.5 s." in capsys.readouterr().out
    with pytest.raises(SharkboardError, match="has no replay"):
        history(1, clip)
    store.save_replays(1, [Replay("blue", 10.0, RED_TO_BLUE)])
    history(1, clip)
    assert clip.read_bytes()[4:8] == b"ftyp"
    history(1, clip, eaten=["red"], force=True)
    assert re.search(r"Åse was eaten.*Saved", capsys.readouterr().out, re.DOTALL)
    refused = [(2, tmp_path / "2.mp4", "no game 2"), (None, clip, "number"), (1, tmp_path / NAME, "MP4")]
    for number, file, cure in [*refused, (1, clip, "--force")]:
        with pytest.raises(SharkboardError, match=cure):
            history(number, file)
