"""No game is lost to a full card, a lock, a file that is copied in or a changed byte."""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from random import Random

import pytest

from sharkboard.game.record import correct
from sharkboard.history import archive as archives
from sharkboard.history import database, tables
from sharkboard.history import store as stores
from sharkboard.history.archive import Archive
from sharkboard.history.clips import Replay
from sharkboard.history.store import NAME, Store
from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings import backlog
from tests.full_card import by_itself, full_card
from tests.history.records import record_of


def play(archive, name):
    archive.save(entry := archive.new_entry(record_of(names={"red": name})))
    archive.add_replay(entry, lambda: Replay("blue", 15.0, [name.encode() * 500]))
    archive.flushed()
    return entry


def exported(store):
    return "".join(tables.export(store.all_games(), "csv"))


def names(folder):
    """Oldest first, and each with its own replay."""
    store = Store(folder)
    found = {game["id"]: game["names"]["red"] for game in reversed(store.games().games)}
    assert all(store.frame(game, 0, 0) == name.encode() * 500 for game, name in found.items())
    return list(found.values())


@pytest.fixture
def archive(tmp_path, monkeypatch):
    monkeypatch.setattr(backlog, "RETRY_SECONDS", 0.01)
    monkeypatch.setattr(database, "WRITE_TIMEOUT_SECONDS", 0.01)
    with closing((archive := Archive(tmp_path)).backlog):
        yield archive


@pytest.fixture
def older(tmp_path):
    with closing((archive := Archive(tmp_path / "older")).backlog):
        for name in "ABC":
            play(archive, name)
    return archive.store.path


def test_a_history_that_is_copied_in_keeps_its_games(archive, older, tmp_path):
    shutil.copy(older, tmp_path)
    assert [play(archive, name).id for name in "DE"] == [4, 5]
    assert names(tmp_path) == list("ABCDE")


def test_so_it_does_between_a_verdict_and_its_correction(archive, older, tmp_path):
    entry = play(archive, "D")
    shutil.copy(older, tmp_path)
    entry.record = correct(entry.record, ("red",), True, 30, 1)[0]
    archive.save(entry)
    assert [game["winner"] for game in archive.flushed().games().games] == [None, "red", "red", "red"]
    assert names(tmp_path) == list("ABCD")


def test_games_on_a_full_card_are_written_once_there_is_room(archive, tmp_path):
    with full_card():
        play(archive, "A"), play(archive, "B")
        assert archive.backlog.problem.kind == "storage_full"
        assert [entry.id for entry in archive.waiting] == [1, 2]
    assert by_itself(lambda: archive.backlog.problem is None)
    assert names(tmp_path) == list("AB")


def test_a_game_waits_for_another_programs_lock(archive, tmp_path):
    play(archive, "A")
    with closing(sqlite3.connect(tmp_path / NAME)) as other:
        other.execute("BEGIN")
        other.execute("SELECT * FROM games").fetchall()
        play(archive, "B")
        assert archive.backlog.problem.kind == "storage_busy"
    assert by_itself(lambda: archive.backlog.problem is None)
    assert names(tmp_path) == list("AB")


def test_games_wait_for_a_damaged_file_to_be_moved_away(archive, tmp_path):
    (tmp_path / NAME).write_bytes(b"")
    play(archive, "A")
    assert archive.backlog.problem.kind == "storage_damaged"
    (tmp_path / NAME).unlink()
    assert by_itself(lambda: archive.backlog.problem is None)
    assert names(tmp_path) == ["A"]


def test_every_game_waits_and_only_replays_give_way(archive, monkeypatch):
    monkeypatch.setattr(archives, "MAX_GAMES_WITH_REPLAYS", 2)
    with full_card():
        for name in "ABCDE":
            play(archive, name)
    assert [len(game["bites"]) for game in archive.flushed().games().games] == [1, 1, 0, 0, 0]


def test_erasing_frees_a_full_card(archive, tmp_path):
    play(archive, "A")
    with full_card():
        play(archive, "B")
        archive.erase()
        assert (archive.flushed().games(), archive.backlog.problem, list(tmp_path.iterdir())) == (
            ([], []),
            None,
            [],
        )
    assert play(archive, "C").id == 3


@pytest.mark.parametrize("spoilt", [b'{"red":"X"}', b'{"red":"\xff"}', b'["red":"B"}'])
def test_a_damaged_game_is_named_still_counts_and_is_mended_by_a_restore(older, spoilt, tmp_path):
    good = Store(tmp_path)
    Store(older.parent).copy_to(good.path)
    older.write_bytes(older.read_bytes().replace(b'{"red":"B"}', spoilt))
    store = Store(older.parent)
    assert (names(older.parent), store.games().damaged) == (list("AC"), [2])
    assert (store.scoreboard()["games"], store.scoreboard()["damaged"]) == (3, [2])
    assert '\n2,"","","","","","","damaged",""\r\n' in exported(store)
    with pytest.raises(SharkboardError, match="Game 2 is damaged"):
        store.game(2)
    store.merge(good)
    assert (names(older.parent), store.scoreboard()) == (list("ABC"), good.scoreboard())


def test_the_scoreboard_names_a_damaged_game_beyond_the_first_page(older):
    store = Store(older.parent)
    for at in range(stores.PAGE_GAMES):
        store.save(record_of(at=at))
    older.write_bytes(older.read_bytes().replace(b'{"red":"B"}', b'{"red":"X"}'))
    assert (store.games().damaged, store.scoreboard()["damaged"]) == ([], [2])


def test_a_daemon_finds_a_damaged_game_of_any_age_and_forgets_it_with_the_history(older, monkeypatch):
    for module in ("store", "archive"):
        monkeypatch.setattr(f"sharkboard.history.{module}.CHECKED_GAMES", 1)
    Store(older.parent).upgrade()
    older.write_bytes(older.read_bytes().replace(b'{"red":"B"}', b'{"red":"X"}'))
    assert Store(older.parent).scoreboard()["damaged"] == []
    archive = Archive(older.parent)
    assert by_itself(lambda: archive.store.scoreboard()["damaged"] == [2])
    archive.erase()
    assert archive.store.scoreboard()["damaged"] == []


@pytest.mark.slow
def test_no_changed_byte_crashes_a_reader(older):
    random, good, store, shown = Random(0), older.read_bytes(), Store(older.parent), 0
    places = [place for place, byte in enumerate(good) if byte and byte not in b"ABC"]
    for place in random.sample(places, 600):
        older.write_bytes(
            good[:place] + random.choice([b"e", b"\\", random.randbytes(1)]) + good[place + 1 :]
        )
        with suppress(SharkboardError):
            listing = store.games()
            exported(store).encode()
            json.dumps([listing, store.scoreboard()], allow_nan=False)
            shown += len(listing.games) >= 2
            for game in listing.games:
                json.dumps(store.record(game["id"]).events, allow_nan=False)
                store.frame(game["id"], 0, 0)
    assert shown > 300
