"""Games from outside: those that a file of version 1 holds, and the check of any that a backup brings."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress

from pydantic import BaseModel, Field

from sharkboard.game.events import Draw, Lasted, Verdict, Winner, Withdrawn
from sharkboard.game.match import is_open, standing
from sharkboard.game.record import HEADER, NAMES, VERDICTS, GameRecord, Json, clock
from sharkboard.game.report import as_json
from sharkboard.game.stopwatch import Stopwatch
from sharkboard.history.story import story_of

MALFORMED_ERRORS = (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError)
"""What is raised when something that is no record is read as one."""
_FIRST_RELEASE: Json = {"kind": "classic", "young": False, "head_start": {}}  # which did not store these
_HALTS = ("paused", "doubt", *VERDICTS)


class _Summary(BaseModel, strict=True):
    at: int = Field(ge=0, lt=2**37)
    fish: list[str] = Field(min_length=1)
    names: dict[str, str]
    kind: str
    dice: str
    pace: str
    young: bool
    head_start: dict[str, int]
    lasted: int = Field(default=0, ge=0, lt=2**31)
    match: str = ""


def checked(record: GameRecord | None) -> GameRecord:
    """Raises one of MALFORMED_ERRORS unless all that derives from a record can be computed and sent on."""
    if record is None:
        raise ValueError("a damaged record")
    _Summary.model_validate(game := record.summary)
    if not {game["winner"], *(game["draw"] or ()), *game["names"]} <= {None, *game["fish"]}:
        raise ValueError("a fish that did not play")
    derived = (story_of(record), "match" in game and standing([record]), record.end)
    json.dumps([record.uid.strip(), record.events, derived], allow_nan=False, ensure_ascii=False).encode()
    return record


def convert(rows: Iterable[tuple[int, bytes, bytes]]) -> Iterator[tuple[int, GameRecord]]:
    """Records from the number, summary and events of version 1. A game that cannot be read is left out."""
    rounds: list[GameRecord] = []
    repeats: Counter[str] = Counter()  # A simulated table can play the same game twice.
    for number, *texts in rows:
        with suppress(*MALFORMED_ERRORS):
            old, events = map(json.loads, texts)
            digest = _digest(old, events)
            record = checked(_record(f"{digest}-{repeats[digest]}", old, events))
            repeats[digest] += 1
            # Version 1 stored each round's standing. A round whose standing follows from the last joins it.
            if old.get("standing") and is_open(rounds) and standing([*rounds, record]) == old["standing"]:
                record = _record(record.uid, old, events, match=rounds[0].uid)
            else:
                rounds = []
            rounds.append(record)
            yield number, record


def _digest(old: Json, events: list[Json]) -> str:
    """Of the game up to its first verdict, so that a copy from before a correction gets the same."""
    end = next((place for place, event in enumerate(events) if event["event"] in VERDICTS), None)
    lasting = [old["fish"], old["names"], events[:end]] if end else [old, events]
    return hashlib.sha256(json.dumps(lasting).encode()).hexdigest()[:32]


def _record(uid: str, old: Json, events: list[Json], match: str = "") -> GameRecord:
    old = _FIRST_RELEASE | old
    options = {"game": old["kind"]} | {key: old[key] for key in ("dice", "pace", "young")}
    header = {"t": 0, "event": HEADER, "options": options} | {k: old[k] for k in ("at", "fish", "head_start")}
    if after := old.get("standing"):
        options["wins"] = after["to_win"]
        before = {fish: wins - (fish == old["winner"]) for fish, wins in after["wins"].items()}
        header |= {"match": match or uid, "wins_before": before}
    t = events[-1]["t"] if events else 0
    record = GameRecord(uid, (header, {"t": 0, "event": NAMES, "names": old["names"]}, *_with_clock(events)))
    record = record.plus(clock(t, False, old["seconds"]))
    # Version 1 stopped keeping the events of a very long game, but its summary has the last word.
    if all(record.summary.get(key) == old.get(key) for key in ("winner", "draw", "lasted")):
        return record
    if old.get("unfinished"):
        return record.plus(as_json(Withdrawn(t)))
    calls = [{"t": t, "event": "eaten", "fish": fish, "covered_at": t} for fish in record.alive]
    return record.plus(*(call for call in calls if call["fish"] != old["winner"]), as_json(_verdict(old, t)))


def _verdict(old: Json, t: float) -> Verdict:
    if old["winner"]:
        return Winner(t, old["winner"])
    return Draw(t, old["draw"]) if old["draw"] else Lasted(t, old["fish"], old["lasted"])


def _with_clock(events: list[Json]) -> Iterator[Json]:
    """Play was halted from a pause, a doubt or a verdict until it was resumed."""
    played = Stopwatch()
    for event in events:
        yield event
        if (playing := event["event"] in ("start", "resumed")) or event["event"] in _HALTS:
            played.run(playing, event["t"])
            yield clock(event["t"], playing, played.at(event["t"]))
