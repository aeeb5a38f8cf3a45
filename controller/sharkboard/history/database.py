"""The history's SQLite file: its tables, and how it is opened. A new file is a version 1 that is upgraded."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sharkboard.protocol.errors import SharkboardError
from sharkboard.settings.backlog import unusable, unwritable, writing
from sharkvision.files import UnusableFileError, write_atomically

VERSION, PAGE_BYTES = 2, 4096
READ_TIMEOUT_SECONDS, WRITE_TIMEOUT_SECONDS = 5.0, 1.0  # for another program's lock; a write is retried
DAMAGE = (sqlite3.DatabaseError, ValueError)
KEEP_CHANGES_IN_MEMORY = "PRAGMA journal_mode = MEMORY; PRAGMA temp_store = MEMORY; PRAGMA cache_spill = OFF"

_VERSION_1 = f"""
PRAGMA page_size = {PAGE_BYTES};
CREATE TABLE games (id INTEGER PRIMARY KEY AUTOINCREMENT, summary TEXT NOT NULL, events TEXT NOT NULL);
CREATE TABLE bites (
    game INTEGER REFERENCES games ON DELETE CASCADE, bite INTEGER, fish TEXT NOT NULL,
    frames INTEGER NOT NULL, fps REAL NOT NULL, PRIMARY KEY (game, bite)
);
CREATE TABLE frames (
    game INTEGER, bite INTEGER, frame INTEGER, jpeg BLOB NOT NULL, PRIMARY KEY (game, bite, frame),
    FOREIGN KEY (game, bite) REFERENCES bites ON DELETE CASCADE
);
"""
_COLUMNS = ("uid TEXT", "played INT DEFAULT 0", "match TEXT", "way TEXT", "lasted INT", "checksum INT")
UPGRADE = (
    *(f"ALTER TABLE games ADD {column}" for column in _COLUMNS),
    "CREATE UNIQUE INDEX by_uid ON games (uid)",
    "CREATE INDEX by_age ON games (played)",
    "CREATE INDEX by_match ON games (match, played) WHERE match IS NOT NULL",
    "CREATE INDEX by_survival ON games (way, lasted DESC, played) WHERE way IS NOT NULL",
    "ALTER TABLE bites ADD bytes INTEGER",
    "UPDATE bites SET bytes = (SELECT total(length(jpeg)) FROM frames"
    " WHERE (game, bite) = (bites.game, bites.bite))",
    # `totals` counts the rows of `results`, and remembers the latest of each kind.
    "CREATE TABLE results (game, played, seat, name, colour, result, PRIMARY KEY (game, seat)) WITHOUT ROWID",
    "CREATE TABLE totals (name, colour, result, games, played, seat, PRIMARY KEY (name, colour, result))",
    """CREATE TRIGGER count_result AFTER INSERT ON results BEGIN
        INSERT INTO totals VALUES (new.name, new.colour, new.result, 1, new.played, new.seat)
        ON CONFLICT (name, colour, result) DO UPDATE
        SET games = games + 1, played = max(played, new.played), seat = new.seat;
    END""",
    """CREATE TRIGGER uncount_result AFTER DELETE ON results BEGIN
        UPDATE totals SET games = games - 1 WHERE (name, colour, result) = (old.name, old.colour, old.result);
    END""",
    f"PRAGMA user_version = {VERSION}",
)
_ERRNOS = {
    sqlite3.SQLITE_FULL: errno.ENOSPC,
    sqlite3.SQLITE_IOERR: errno.EIO,
    sqlite3.SQLITE_READONLY: errno.EACCES,
    sqlite3.SQLITE_CANTOPEN: errno.EACCES,
}


@contextmanager
def connect(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """The file as it is, of either version. One that is missing reads as empty, which takes no room."""
    timeout = WRITE_TIMEOUT_SECONDS if write else READ_TIMEOUT_SECONDS
    with explained_errors(path):
        if write and not path.exists():
            create(path, 0)
        uri, exists = f"{path.absolute().as_uri()}?mode=rw", path.exists()
        with closing(sqlite3.connect(uri, timeout=timeout, uri=True) if exists else _blank(0)) as db:
            db.text_factory = bytes.decode  # Its error is a ValueError; sqlite3's looks like a lock.
            db.execute("PRAGMA foreign_keys = ON")
            if version(db) > VERSION:
                raise unusable(UnusableFileError(path, "newer"))
            if version(db) < 1 or (exists and path.stat().st_size % PAGE_BYTES):
                raise sqlite3.DatabaseError
            yield db


def create(path: Path, last_number: int) -> None:
    """Whole or not at all, so that an empty file is always a damaged one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    Path(f"{path}-journal").unlink(missing_ok=True)  # It belongs to a file that was moved away.
    with closing(_blank(last_number)) as db:
        write_atomically(path, db.serialize())


def version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def explained_errors(path: Path) -> Iterator[None]:
    try:
        with writing(path):
            yield
    except DAMAGE as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_BUSY:
            message = f"{path} is held by another program. Close that program."
            raise SharkboardError(message, kind="storage_busy", file=str(path)) from error
        if code in _ERRNOS:
            raise unwritable(path, OSError(_ERRNOS[code], str(error))) from error
        raise unusable(UnusableFileError(path, "damaged")) from error


def _blank(last_number: int) -> sqlite3.Connection:
    numbering = f"INSERT INTO sqlite_sequence VALUES ('games', {last_number})"
    return sqlite3.connect(":memory:").executescript(";".join([_VERSION_1, numbering, *UPGRADE])).connection
