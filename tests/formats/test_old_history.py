"""Games that earlier releases played and stored, and the answers that they gave for them."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from sharkboard.app.backup import make_backup
from sharkboard.app.restore import restore_files, unpacked
from sharkboard.history.store import NAME, Store
from sharkboard.reports.reader import Report
from sharkboard.reports.replay import Replay
from sharkvision.sighting import Shark, Sighting
from tests.daemon.night import night
from tests.full_card import full_card
from tests.history.records import play, without_camera
from tools.release.differences import differences

HISTORY = Path(__file__).with_name("history-f30a73b.sqlite")
RELEASED = json.loads(Path(__file__).with_name("scoreboard-f30a73b.json").read_text())
EVENING = Path(__file__).with_name("evening-7421544")
"""As tools/release/evening.py recorded it."""
ANSWERS = json.loads((EVENING / "answers.json").read_text())


@pytest.fixture
def table(tmp_path):
    shutil.copy(HISTORY, tmp_path / NAME)
    with night(folder=tmp_path) as table:
        yield table


def as_released(scoreboard):
    return {key: scoreboard[key] for key in RELEASED}


def test_it_gives_the_same_scoreboard_stories_and_a_suggestion(table):
    assert as_released(table.ask("scoreboard")) == RELEASED
    story = table.ask("game", id=1)["story"]
    assert (story["leads"], story["escape"], len(story["eaten"])) == ({}, None, 1)
    assert all(1 < reaction["seconds"] < 3 for reaction in story["reactions"].values())
    table.ask("choose", names={"red": "Åse", "blue": "Bo"})
    assert table.ask("suggestion") == {"games": 5, "head_start": {}}


def test_new_kinds_of_game_join_it_and_leave_its_games_as_they_were(table, tmp_path):
    before = [Store(tmp_path).game(number) for number in range(1, 7)]
    lasted = table.play(game="survival", players=1)["seconds"]
    scoreboard = table.ask("scoreboard")
    assert as_released(scoreboard) == RELEASED
    assert [(record["game"], record["seconds"]) for record in scoreboard["records"]] == [(7, lasted)]
    assert [Store(tmp_path).game(number) for number in range(1, 7)] == before


def test_on_a_full_card_it_is_read_and_played_on_and_upgraded_once_there_is_room(tmp_path):
    shutil.copy(HISTORY, tmp_path / NAME)
    with ExitStack() as stack:
        with full_card():
            table = stack.enter_context(without_camera(tmp_path))
            assert as_released(table.ask("scoreboard")) == RELEASED
            play(table, "red")
            assert (table.status["game"], len(table.problems)) == (7, 1)
            assert (tmp_path / NAME).read_bytes() == HISTORY.read_bytes()
        assert [game["id"] for game in table.ask("history")["games"]] == [7, 6, 5, 4, 3, 2, 1]


@pytest.mark.parametrize("release", ["f30a73b", "7421544"])
def test_reading_and_backing_up_write_nothing_to_an_old_file_and_carry_its_replays(
    release, tmp_path, monkeypatch
):
    with zipfile.ZipFile(Path(__file__).with_name("releases") / release / "state.zip") as state:
        content = state.read(f"simulated/{NAME}")
    (old := tmp_path / "old").mkdir()
    (old / NAME).write_bytes(content)
    monkeypatch.setenv("SHARKBOARD_STATE", str(old))
    with full_card():
        games = list(Store(old).all_games())
    assert make_backup(tmp_path / "backup.zip", None, {}).games == len(games) == 1
    assert [path.read_bytes() for path in old.iterdir()] == [content]
    restore(tmp_path / "backup.zip", new := tmp_path / "new", monkeypatch)
    assert list(Store(new).all_games()) == games
    with closing(sqlite3.connect(old / NAME)) as file:
        frames = file.execute("SELECT game, bite, frame, jpeg FROM frames").fetchall()
    assert frames
    assert all(Store(new).frame(*place) == Store(old).frame(*place) == jpeg for *place, jpeg in frames)


def restore(backup, state, monkeypatch):
    monkeypatch.setenv("SHARKBOARD_STATE", str(state))
    with unpacked(EVENING / backup) as files:
        restore_files(files, state / "settings.toml")


@pytest.mark.parametrize("way", ["state folder", "backup", "an older backup too", "an older backup first"])
def test_every_kind_of_game_of_7421544_opens_whole(way, tmp_path, monkeypatch):
    if way == "an older backup first":
        restore("backup-before-a-correction.zip", tmp_path, monkeypatch)
    if "backup first" in way or way == "backup":
        restore("backup.zip", tmp_path, monkeypatch)
    else:
        zipfile.ZipFile(EVENING / "backup.zip").extract(f"simulated/{NAME}", tmp_path)
    if way == "an older backup too":
        restore("backup-before-a-correction.zip", tmp_path, monkeypatch)
    with night(folder=tmp_path / "simulated") as table:
        answers = {route: table.ask(route) for route in ("history", "scoreboard", "records")}
        answers["export.json"] = json.loads(table.fetch("export.json").decode())
        for game in answers["history"]["games"]:
            answers[f"games/{game['id']}"] = table.ask("game", id=game["id"])
        assert list(differences(ANSWERS, answers)) == []


def test_a_round_that_7421544_played_can_be_corrected_and_its_match_follows(tmp_path, monkeypatch):
    restore("backup.zip", tmp_path, monkeypatch)
    with night(folder=tmp_path / "simulated") as table:
        first, *_, last = [game for game in table.ask("history")["games"] if game["kind"] == "match"][::-1]
        table.ask("eaten", game=first["id"], fish="blue")
        after = table.ask("game", id=last["id"])["standing"]
    assert (last["standing"]["champion"], after["champion"]) == ("blue", None)
    assert after["wins"] == {"red": 1, "blue": 1}


def test_a_report_of_7421544_gives_the_winner_that_people_left_standing():
    report = Report(EVENING / "report.zip")
    replay = Replay(report.filmed_game(), report.calibration.track)
    sightings = [Sighting(frame.t, Shark(0, 0, 3)) for frame in report.frames("game")]
    events = [event for sighting in sightings for event in replay.watch(sighting)]
    assert [event.fish for event in [*events, *replay.catch_up()] if event.name == "winner"][-1] == "red"
