"""Times the scoreboard and the first page at 500 and 50,000 games. Exits with 1 if a time doubles.

`make bench` has the commands that read the whole file. The games here are made up, and have no replays.
"""

import sys
import tempfile
import time
import timeit
from functools import partial
from pathlib import Path

from sharkboard.game.record import HEADER, NAMES, GameRecord, Json, clock
from sharkboard.history.database import connect
from sharkboard.history.store import Store, put

SIZES = (500, 50_000)
MAX_RATIO = 2.0
PLAYERS = ("Åse", "Bo", "Mor", "Far", "Ida")


def game(number: int) -> GameRecord:
    """Of every ten, three are the rounds of a match and one is survival."""
    kind = "match" if number % 10 < 3 else "survival" if number % 10 == 3 else "classic"
    options = {"game": kind, "wins": 2, "dice": "pi", "pace": "normal", "young": False}
    header = {"at": 1_700_000_000 + number, "fish": ["red", "blue"], "options": options, "head_start": {}}
    lasted: Json = {"event": "lasted", "team": ["red", "blue"], "seconds": number % 97}
    events: list[Json] = [
        {"t": 0, "event": HEADER, **header} | ({"match": f"{number // 10}"} if kind == "match" else {}),
        {"t": 0, "event": NAMES, "names": {"red": PLAYERS[number % len(PLAYERS)]}},
        {"t": 30, "event": "eaten", "fish": "blue", "covered_at": 30, "by": "referee"},
        {"t": 30} | (lasted if kind == "survival" else {"event": "winner", "fish": "red"}),
    ]
    return GameRecord(f"{number:032x}", (*events, clock(30, False, 30)))


def filled(folder: Path, games: int) -> Store:
    with connect((store := Store(folder)).path, write=True) as db, db:
        for record in map(game, range(games)):
            put(db, record, 1, record.header["at"])
    return store


def main() -> int:
    missed = False
    with tempfile.TemporaryDirectory() as scratch:
        stores = [filled(Path(scratch, str(games)), games) for games in SIZES]
        for name, read in (("scoreboard", Store.scoreboard), ("first page", Store.games)):
            timers = (timeit.Timer(partial(read, store), timer=time.process_time) for store in stores)
            few, many = (1000 * min(timer.repeat(50, 1)) for timer in timers)
            print(f"{name}: {few:.2f} ms of CPU at {SIZES[0]} games, {many:.2f} ms at {SIZES[1]}")
            missed |= many > MAX_RATIO * few
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
