"""Every game that was played, kept as its record (`game.record`) in one SQLite file.

The record is the only truth. The other columns and tables are indexes over it: the rows that the scoreboard
adds up, the survival times, and a summary for a person who opens the file. `_write` alone writes them,
from the record and in the same transaction, so they cannot disagree with it, and no reading costs more as
the history grows. A match's standing depends on several records, so it is worked out as it is read.

A game is known by its `uid` in every file, and has a number only within one. Saving and restoring are
therefore the same thing: two copies of a record are merged into one. Games are ordered by the time
at which they were played, never by number. No game is deleted until a person erases them all. Only
replays give way, the oldest first. Each record has a checksum, so a changed byte costs one game and no other.
"""

import json
import sqlite3
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple, TypeVar

from sharkboard.game.match import standing
from sharkboard.game.record import GameRecord, Json, merged
from sharkboard.history import database, tables
from sharkboard.history.clips import Replay
from sharkboard.history.database import DAMAGE, connect, explained_errors
from sharkboard.protocol.errors import NotFoundError, SharkboardError
from sharkboard.protocol.paths import DOUBT_PICTURE, REPLACED, RESTORING, SNAPSHOT
from sharkvision.files import remove

NAME = "history.sqlite"
MAX_REPLAY_BYTES, MAX_NUMBER = 180_000_000, 2**31
PAGE_GAMES, BATCH_GAMES, CHECKED_GAMES = 20, 500, 500
NO_REPLAY = "There is no such replay. The oldest make room for new ones."
_PICTURES = (NAME, f"{NAME}-journal", DOUBT_PICTURE, SNAPSHOT, ".*.jpg.*.new")
_LEFT_BY_RESTORES = (RESTORING, ".restoring-*", f"{REPLACED}/**/{NAME}")
_NEWEST_FIRST = "ORDER BY played DESC, id DESC"
T = TypeVar("T")


class Listing(NamedTuple):
    games: list[Json]
    damaged: list[int]
    """The numbers of the games among them that cannot be read."""


def damaged_games(games: Sequence[int]) -> SharkboardError:
    numbers = ", ".join(map(str, sorted(games)[:20])) + (" and more" if len(games) > 20 else "")
    subject = f"Games {numbers} are" if len(games) > 1 else f"Game {numbers} is"
    message = f"{subject} damaged, and cannot be shown. Restore a backup, if you have one."
    return SharkboardError(message, kind="game_damaged", games=numbers)


class Store:
    """For any thread. Each call is one transaction. A file that cannot be used is never written to."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / NAME
        self._damaged: list[int] = []

    def upgrade(self) -> None:
        """For good. Until then each reading of an old file converts all its games anew."""
        with connect(self.path) as db:
            old = database.version(db) < database.VERSION
        with self._transaction(write=old):
            pass

    def last_number(self) -> int:
        with connect(self.path) as db:
            return _last_number(db)

    def save(self, record: GameRecord, number: int = 0) -> int:
        """Returns the game's number. A new game gets `number`, unless the file has already gone past that."""
        with self._transaction(write=True) as db:
            # A Pi may start with its clock behind, and a game that is played now is the newest all the same.
            (newest,) = db.execute("SELECT coalesce(max(played), 0) FROM games").fetchone()
            return put(db, record, max(number, _last_number(db) + 1), max(record.header["at"], newest))[0]

    def save_replays(self, number: int, replays: Sequence[Replay]) -> None:
        with self._transaction(write=True) as db:
            _add_replays(db, number, replays)

    def games(self, limit: int = PAGE_GAMES, before: int | None = None, live: int | None = None) -> Listing:
        """Newest first, from the one after game `before`. The `live` game is stored, but not yet history."""
        query = f"SELECT id FROM games WHERE (played, id) < (?, ?) AND id IS NOT ? {_NEWEST_FIRST}"
        listing = Listing([], [])
        with self._transaction() as db:
            start = db.execute("SELECT played, id FROM games WHERE id = ?", (before,)).fetchone()
            for (number,) in db.execute(query, (*(start or (2**62, 0)), live)):
                if len(listing.games) == limit:
                    break
                if start or before is None or number < before:
                    if game := _game(db, number):
                        listing.games.append(game)
                    else:
                        listing.damaged.append(number)
        return listing

    def all_games(self) -> Iterator[Json]:
        """Oldest first. A damaged one has only its `id`."""
        return (game or {"id": number} for number, game in self._read_all(_game))

    def game(self, number: int) -> Json:
        return self._read(_game, number)

    def record(self, number: int) -> GameRecord:
        return self._read(_record, number)

    def replays(self, number: int) -> list[Replay]:
        return self._read(_replays, number)

    def frame(self, number: int, bite: int, frame: int) -> bytes:
        query = "SELECT CAST(jpeg AS BLOB) FROM frames WHERE game = ? AND bite = ? AND frame = ?"
        with connect(self.path) as db:
            if row := db.execute(query, (number, bite, frame)).fetchone():
                return bytes(row[0] or b"")
        raise NotFoundError(NO_REPLAY)

    def last_match(self) -> dict[int, GameRecord]:
        """If the newest game is a round of a match, that match's rounds by number, in order."""
        with self._transaction() as db:
            return next((_rounds(db, number) for number in _latest(db, 1)), {})

    def latest(self, limit: int) -> Iterator[GameRecord]:
        """Newest first, and read only as they are asked for. A damaged one is left out."""
        with self._transaction() as db:
            yield from filter(None, (_record(db, number) for number in _latest(db, limit)))

    def verify(self) -> tuple[int, list[int]]:
        """How many games are whole, and the numbers of the others, which the scoreboard then names too."""
        whole = dict(self._read_all(lambda db, number: _verified(db, number) is not None))
        self._damaged = [number for number, is_whole in whole.items() if not is_whole]
        return len(whole) - len(self._damaged), self._damaged

    def records(self) -> list[Json]:
        """The longest game of survival for each way of playing. A tie beats no record."""
        query = "SELECT way, id FROM games WHERE way > ? ORDER BY way, lasted DESC, played, id LIMIT 1"
        best, way = [], ""
        with self._transaction() as db:
            while found := db.execute(query, (way,)).fetchone():
                way, number = found
                best.append(_game(db, number))
        return tables.records(filter(None, best))

    def scoreboard(self, live: int | None = None) -> Json:
        """A damaged game still counts. To keep the cost flat, older ones are found only by `verify`."""
        totals = """SELECT name, colour, result, games - (result = 'unfinished' AND EXISTS (
            SELECT 1 FROM results WHERE game = ? AND result = 'unfinished'
        )) FROM totals WHERE games > 0 ORDER BY played DESC, seat"""
        with self._transaction() as db:
            score = tables.scoreboard(db.execute(totals, (live,)))
            suspects = sorted({*_latest(db, CHECKED_GAMES), *self._damaged}, reverse=True)
            damaged = [number for number in suspects if not _verified(db, number) and _exists(db, number)]
        return score | {"damaged": damaged, "records": self.records()}

    def check(self) -> None:
        """Raises unless a file from elsewhere has the tables of a history, and numbers that leave room."""
        with self._transaction(write=True) as db:
            db.execute("SELECT bytes, jpeg, uid, played FROM bites, frames, games LIMIT 0")
            odd = db.execute(f"SELECT 1 FROM games WHERE id < 0 OR id > {MAX_NUMBER}").fetchone()
            if odd or _last_number(db) > MAX_NUMBER:
                raise sqlite3.DatabaseError

    def merge(self, other: "Store") -> Counter[str]:
        """Takes what only `other` has, all or none. Counts its games as `added`, `known` or `damaged`."""
        from sharkboard.history.importing import MALFORMED_ERRORS, checked  # Slow to import.

        counts: Counter[str] = Counter()
        with other._transaction() as source, self._transaction(write=True) as db:
            for number, played in source.execute("SELECT id, played FROM games ORDER BY played, id"):
                try:
                    record, replays = checked(_record(source, number)), _replays(source, number)
                    played = min(int(played), 2**37)
                except (*DAMAGE, *MALFORMED_ERRORS):
                    counts["damaged"] += 1
                    continue
                here, added = put(db, record, number, played)
                _add_replays(db, here, replays)
                counts["added" if added else "known"] += 1
            db.execute("UPDATE sqlite_sequence SET seq = max(seq, ?)", (_last_number(source),))
        return counts

    def copy_to(self, path: Path) -> None:
        """Needs no room on this file's card, and leaves even a file of version 1 as it is."""
        with connect(self.path) as db, explained_errors(path), closing(sqlite3.connect(path)) as copy:
            db.backup(copy)

    def erase(self) -> None:
        """Every picture of the table too, and also a damaged file, since a person asks for it."""
        last = 0
        with suppress(SharkboardError):
            last = self.last_number()
        with explained_errors(self.path):
            if self.path.is_file():  # It may be a link, as to a USB stick.
                self.path.resolve().unlink()
            for pattern in (*_PICTURES, *_LEFT_BY_RESTORES):
                for path in list(self.path.parent.glob(pattern)):
                    remove(path)
        with suppress(OSError):  # The new file only keeps the count, and the card may still be full.
            database.create(self.path, last)

    def _read(self, read: Callable[[Connection, int], T | None], number: int) -> T:
        with self._transaction() as db, suppress(*DAMAGE):
            if not _exists(db, number):
                raise NotFoundError(f"There is no game {number}. `sharkboard history` lists them.")
            if (found := read(db, number)) is not None:
                return found
        raise damaged_games([number])

    def _read_all(self, read: Callable[[Connection, int], T]) -> Iterator[tuple[int, T]]:
        """Oldest first, with their numbers, in batches that hold no lock between them."""
        query = "SELECT played, id FROM games WHERE (played, id) > (?, ?) ORDER BY played, id LIMIT ?"
        batch = [(-1, 0)]
        while batch:
            with self._transaction() as db:
                batch = db.execute(query, (*batch[-1], BATCH_GAMES)).fetchall()
                found = [(number, read(db, number)) for _, number in batch]
            yield from found

    @contextmanager
    def _transaction(self, write: bool = False) -> Iterator[Connection]:
        """On the tables of today's version. Only a write is committed."""
        with connect(self.path, write) as db:
            old = database.version(db) < database.VERSION
            if old and not write:  # A reading upgrades it in memory, which takes no room on the card.
                db.executescript(database.KEEP_CHANGES_IN_MEMORY)
            db.execute("BEGIN IMMEDIATE" if write or old else "BEGIN")
            if database.version(db) < database.VERSION:  # Another program may just have upgraded it.
                _upgrade(db)
            yield db
            if write:
                db.commit()


def put(db: Connection, record: GameRecord, number: int, played: int) -> tuple[int, bool]:
    """Returns the game's number, and whether the file lacked this version of it.

    A game that is new here gets `number` if that is free, and is ordered by `played`.
    """
    if known := db.execute("SELECT id, played FROM games WHERE uid = ?", (record.uid,)).fetchone():
        number, played = known
        stored = _record(db, number)
        record = merged(stored, record) if stored else record
        if record == stored:
            return number, False
    else:
        free = "nullif(?1, (SELECT id FROM games WHERE id = ?1))"
        query = f"INSERT INTO games (id, summary, events) VALUES ({free}, '', '')"
        number = db.execute(query, (number,)).lastrowid or number
    _write(db, number, record, played)
    return number, True


def _write(db: Connection, number: int, record: GameRecord, played: int) -> None:
    game, events = record.summary, json.dumps(record.events, separators=(",", ":"))
    way = json.dumps(tables.way_of_playing(game)) if "lasted" in game else None
    indexed = (record.uid, played, game.get("match"), way, game.get("lasted"))
    db.execute(
        "UPDATE games SET (uid, played, match, way, lasted, summary, events, checksum)"
        " = (?, ?, ?, ?, ?, ?, ?, ?) WHERE id = ?",
        (*indexed, json.dumps(game), events, zlib.crc32(events.encode()), number),
    )
    db.execute("DELETE FROM results WHERE game = ?", (number,))
    results = [(number, played, seat, *result) for seat, result in enumerate(tables.results(game))]
    db.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?)", results)


def _add_replays(db: Connection, number: int, replays: Sequence[Replay]) -> None:
    """Those that the game lacks. The replays of the oldest games then give way."""
    for bite, replay in enumerate(replays):
        row = (number, bite, replay.fish, len(replay.jpegs), replay.fps, sum(map(len, replay.jpegs)))
        if db.execute("INSERT OR IGNORE INTO bites VALUES (?, ?, ?, ?, ?, ?)", row).rowcount:
            frames = [(number, bite, frame, jpeg) for frame, jpeg in enumerate(replay.jpegs)]
            db.executemany("INSERT INTO frames VALUES (?, ?, ?, ?)", frames)
    oldest = "SELECT game FROM bites CROSS JOIN games ON id = game ORDER BY played, id LIMIT 1"
    evict = f"DELETE FROM bites WHERE (SELECT total(bytes) FROM bites) > ? AND game = ({oldest})"
    while replays and db.execute(evict, (MAX_REPLAY_BYTES,)).rowcount:
        pass


def _upgrade(db: Connection) -> None:
    from sharkboard.history.importing import convert  # Slow to import.

    for statement in database.UPGRADE:
        db.execute(statement)
    query = "SELECT id, CAST(summary AS BLOB), CAST(events AS BLOB) FROM games ORDER BY id"
    for number, record in convert(db.execute(query).fetchall()):
        _write(db, number, record, record.header["at"])


def _last_number(db: Connection) -> int:
    """Numbers are not given out again, even after erasing."""
    return int(db.execute("SELECT coalesce(max(CAST(seq AS INTEGER)), 0) FROM sqlite_sequence").fetchone()[0])


def _latest(db: Connection, limit: int) -> list[int]:
    return [number for (number,) in db.execute(f"SELECT id FROM games {_NEWEST_FIRST} LIMIT ?", (limit,))]


def _exists(db: Connection, number: int) -> bool:
    return db.execute("SELECT 1 FROM games WHERE id = ?", (number,)).fetchone() is not None


def _verified(db: Connection, number: int) -> tuple[str, bytes] | None:
    """A game's uid and events, or None if they are damaged."""
    query = "SELECT uid, CAST(events AS BLOB), checksum FROM games WHERE id = ?"
    with suppress(*DAMAGE, TypeError):
        uid, events, checksum = db.execute(query, (number,)).fetchone()
        if zlib.crc32(events) == checksum:
            return uid, events
    return None


def _record(db: Connection, number: int) -> GameRecord | None:
    found = _verified(db, number)
    return found and GameRecord(found[0], tuple(json.loads(found[1])))


def _rounds(db: Connection, number: int) -> dict[int, GameRecord]:
    """Those of this game's match, up to itself, in order. A damaged one is left out."""
    query = """SELECT round.id FROM games AS game JOIN games AS round USING (match)
        WHERE game.id = ? AND (round.played, round.id) <= (game.played, game.id) ORDER BY round.played, 1"""
    return {round_: record for (round_,) in db.execute(query, (number,)) if (record := _record(db, round_))}


def _game(db: Connection, number: int) -> Json | None:
    """Its summary, with its number, its replays and the standing of its match. None if it is damaged."""
    with suppress(*DAMAGE):
        if record := _record(db, number):
            game = {"id": number, **record.summary, "bites": _bites(db, number)}
            rounds = list(_rounds(db, number).values()) if "match" in game else []
            return game | {"standing": standing(rounds)} if rounds else game
    return None


def _bites(db: Connection, number: int) -> list[Json]:
    query = """SELECT CAST(bite AS INTEGER), CAST(fish AS TEXT), CAST(frames AS INTEGER), min(fps, 1000.0)
        FROM bites WHERE game = ? ORDER BY bite"""
    keys = ("bite", "fish", "frames", "fps")
    return [dict(zip(keys, row, strict=True)) for row in db.execute(query, (number,))]


def _replays(db: Connection, number: int) -> list[Replay]:
    query = "SELECT CAST(jpeg AS BLOB) FROM frames WHERE game = ? AND bite = ? ORDER BY frame"
    return [
        Replay(bite["fish"], bite["fps"], [jpeg for (jpeg,) in db.execute(query, (number, bite["bite"]))])
        for bite in _bites(db, number)
    ]
