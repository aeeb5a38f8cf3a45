"""Games go from the loop to the file, and from there to the scoreboard and the exports."""

import csv
import io
import itertools
import json
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from random import Random

import cv2
import numpy as np
import pytest

from sharkboard.game.events import Draw, Eaten, Winner
from sharkboard.history import tables
from sharkboard.history.clips import Replay
from sharkboard.history.store import NAME, Store
from sharkboard.protocol.errors import NotFoundError, SharkboardError
from tests.daemon.night import night
from tests.full_card import by_itself, full_card
from tests.history.records import record_of
from tools.games.playing import of_kind

NAMES = {"red": "<b>Åse</b>", "yellow": "=1+1", "green": "-v; ls", "blue": "x'); --;=A1"}


@pytest.mark.slow
def test_a_game_and_the_replay_of_its_bite_outlast_a_restart(tmp_path):
    with night(drawn=True, fast_start=True, folder=tmp_path) as table:
        verdict = table.play(fish="red,blue")
        table.ask("history")
        (bite,), loser = table.status["bites"], of_kind(table.events, Eaten)[0].fish
        live = [table.fetch("replay_frame", id=1, bite=0, frame=frame) for frame in range(bite["frames"])]
        assert table.rig.frames.replay_buffer is None
    with night(folder=tmp_path) as table:
        (game,) = table.ask("history")["games"]
        assert (game["id"], game["winner"], game["bites"]) == (1, verdict["fish"], [bite])
        assert (bite["fish"], bite["frames"] / bite["fps"]) == (loser, pytest.approx(3, abs=0.2))
        assert [
            table.fetch("replay_frame", id=1, bite=0, frame=frame) for frame in range(bite["frames"])
        ] == live
        first, last = (cv2.imdecode(np.frombuffer(live[n], np.uint8), cv2.IMREAD_COLOR) for n in (0, -1))
        assert 0.005 < (cv2.absdiff(first, last).max(axis=2) > 40).mean() < 0.3
        kinds = [event["event"] for event in table.ask("game", id=1)["events"]]
        assert (kinds[0], kinds[-1], kinds.count("eaten")) == ("start", "winner", 1)
        with pytest.raises(NotFoundError):
            table.fetch("replay_frame", id=1, bite=0, frame=bite["frames"])
        assert table.ask("erase_history")["game"] is None
        assert live[0] not in (tmp_path / NAME).read_bytes()
        assert (tmp_path / NAME).stat().st_size < 80_000
    with night(folder=tmp_path) as table:
        table.play()
        assert [game["id"] for game in table.ask("history")["games"]] == [2]


@pytest.mark.slow
def test_the_status_names_a_full_card_until_the_game_and_the_choices_are_written(tmp_path):
    with night(folder=tmp_path) as table:
        with full_card():
            table.ask("choose", pace="fast")
            table.play(fish="red,blue")
            assert table.problems == ["storage_full"] * 2
        assert by_itself(lambda: not table.status["problems"])
        assert len(Store(tmp_path).games().games) == 1


@pytest.mark.slow
def test_a_jumping_wall_clock_changes_neither_the_games_nor_their_order(monkeypatch):
    def evening():
        with night() as table:
            table.play(), table.play()
            events = [(event.name, getattr(event, "fish", None)) for event in table.events]
            return events, [game | {"at": 0} for game in table.ask("history")["games"]]

    steady, jumps = evening(), itertools.cycle([2e9, 5.0, 1e9])
    monkeypatch.setattr(time, "time", lambda: next(jumps))
    assert evening() == steady


def test_names_stay_text_in_the_exports():
    with night() as table:
        table.ask("choose", names=NAMES)
        winner = table.play()["fish"]
        assert json.loads(table.fetch("export.json").decode())["games"][0]["names"] == NAMES
        text = table.fetch("export.csv").decode()
        assert table.ask("scoreboard")["players"][0]["name"] == NAMES[winner]
    rows = list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))
    assert [row["name"] for row in rows] == ["<b>Åse</b>", "'=1+1", "'-v; ls", "x');' --;'=A1"]
    assert [row["fish"] for row in rows if row["result"] == "won"] == [winner]


def test_the_csv_has_the_kind_of_game_and_headings_in_the_readers_language(tmp_path):
    Store(tmp_path).save(record_of())
    for language, heading in [("da", "spiltype"), ("en", "kind"), ("xx", "kind")]:
        text = "".join(tables.export(Store(tmp_path).all_games(), "csv", language))
        assert [row[heading] for row in csv.DictReader(io.StringIO(text))] == ["classic"] * 2


def test_a_name_keeps_its_score_with_any_fish(tmp_path):
    store = Store(tmp_path)
    for at, (winner, names) in enumerate([(None, {}), ("red", {"red": "åse"}), ("blue", {"blue": "Åse"})]):
        store.save(record_of(winner, names=names, at=at))
    score = store.scoreboard()
    assert (score["games"], score["draws"]) == (3, 1)
    assert score["players"][0] == {"name": "Åse", "colour": "blue", "games": 2, "wins": 2}
    assert [(player["name"], player["games"]) for player in score["players"][1:]] == [(None, 2), (None, 2)]


def test_no_game_makes_room_and_the_replays_that_do_are_the_oldest_by_date(tmp_path, monkeypatch):
    monkeypatch.setattr("sharkboard.history.store.BATCH_GAMES", 3)
    monkeypatch.setattr("sharkboard.history.store.MAX_REPLAY_BYTES", 600_000)
    today, last_year = Store(tmp_path), Store(tmp_path / "backup")
    for store, first in [(today, 1000), (last_year, 0)]:
        for at in range(first, first + 4):
            store.save_replays(store.save(record_of(at=at)), [Replay("blue", 15, [bytes(20_000)] * 5)])
    today.merge(last_year)
    assert [(game["at"], game["id"], len(game["bites"])) for game in today.all_games()] == [
        *((0, 5, 0), (1, 6, 0), (2, 7, 1), (3, 8, 1)),
        *((1000, 1, 1), (1001, 2, 1), (1002, 3, 1), (1003, 4, 1)),
    ]
    assert [game["id"] for game in today.games(3, before=2).games] == [1, 8, 7]


def test_erasing_follows_a_history_that_is_a_link(tmp_path):
    (stick := Store(tmp_path / "stick")).save(record_of())
    (tmp_path / "history.sqlite").symlink_to(stick.path)
    Store(tmp_path).erase()
    assert stick.games().games == Store(tmp_path).games().games == []


def test_erasing_removes_every_copy_of_a_picture_and_nothing_else(tmp_path):
    pictures = ["doubt.jpg", "snapshot.jpg", f"replaced/2026-01-01-1/{NAME}", f".restoring-x/{NAME}"]
    for name in [*pictures, f"restoring/{NAME}", ".doubt.jpg.1-1.new", "replaced/2026-01-01-1/choices.json"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("picture")
    Store(tmp_path).erase()
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} == {NAME, "choices.json"}


def test_games_are_kept_where_sqlite_takes_its_options_only_by_name(tmp_path, monkeypatch):
    connect = sqlite3.connect  # Since Python 3.15 it does.
    monkeypatch.setattr(sqlite3, "connect", lambda database, **options: connect(database, **options))
    Store(tmp_path).save(record_of("blue"))
    assert Store(tmp_path).game(1)["winner"] == "blue"


def newer(path):
    with closing(sqlite3.connect(path)) as file:
        file.execute("PRAGMA user_version = 3")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_bytes(b""), "empty, cut off"),
        (lambda path: path.write_bytes(path.read_bytes()[:8192]), "empty, cut off"),
        (lambda path: path.write_bytes(path.read_bytes()[:-10]), "empty, cut off"),
        (lambda path: path.write_text("hello\n" * 1000), "empty, cut off"),
        (newer, "newer Sharkboard"),
    ],
)
def test_a_file_that_cannot_be_used_is_reported_and_kept_and_play_goes_on(tmp_path, damage, cause):
    Store(tmp_path).save(record_of())
    damage(tmp_path / NAME)
    before = (tmp_path / NAME).read_bytes()
    with night(folder=tmp_path) as table:
        assert table.problems == ["storage_newer" if damage is newer else "storage_damaged"]
        assert table.play()
        with pytest.raises(SharkboardError, match=cause):
            table.ask("history")
        assert (tmp_path / NAME).read_bytes() == before
        assert table.ask("erase_history")["problems"] == []


WRITER = """
import json, sys
from pathlib import Path
from uuid import uuid4
from sharkboard.game.record import GameRecord
from sharkboard.history import store as stores
from sharkboard.history.clips import Replay
stores.MAX_REPLAY_BYTES = 2_000_000
store = stores.Store(Path(sys.argv[1]))
while True:
    game = store.save(GameRecord(uuid4().hex, json.loads(sys.argv[2])))
    print(game, flush=True)
    store.save_replays(game, [Replay("red", 15, [bytes(20_000)] * 5)])
"""


@pytest.mark.process
def test_a_kill_while_writing_loses_no_saved_game_and_leaves_no_half_replay(tmp_path):
    random, store = Random(0), Store(tmp_path)
    for _ in range(12):
        with subprocess.Popen(
            [sys.executable, "-c", WRITER, tmp_path, json.dumps(record_of().events)], stdout=subprocess.PIPE
        ) as writer:
            saved = writer.stdout.readline()
            time.sleep(random.uniform(0, 0.03))
            writer.kill()
            last = int((saved + writer.stdout.read()).split()[-1])
        games = store.games(last + 99).games
        assert [game["id"] for game in games][::-1][:last] == list(range(1, last + 1))
        assert all(store.frame(game["id"], 0, 4) for game in games if game["bites"])


def test_a_verdict_is_stored_before_it_is_shown_and_the_motor_does_not_wait(tmp_path, monkeypatch):
    monkeypatch.setattr("sharkboard.services.history.SAVE_TIMEOUT_SECONDS", 60)
    with night(folder=tmp_path) as table:
        store, motor_on, stored = table.services.history.archive.store, [], []
        save = store.save

        def save_slowly(record, number):
            if record.verdict:
                motor_on.append(table.rig.electrics.pin_high)
                time.sleep(0.05)
            return save(record, number)

        def show(event):
            if isinstance(event, Winner | Draw):
                stored.append(store.scoreboard()["games"])

        monkeypatch.setattr(store, "save", save_slowly)
        table.services.loop.listeners.append(show)
        table.play(fish="red,blue")
    assert (set(motor_on), stored) == ({False}, [1])
