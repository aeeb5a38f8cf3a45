"""What clients can read of the games that have been played."""

import re
from base64 import b64encode
from collections.abc import Mapping
from itertools import islice
from typing import Annotated

from pydantic import Field

from sharkboard.api.endpoint import JPEG, Call, Endpoints, File
from sharkboard.game.head_starts import max_head_start
from sharkboard.game.record import INTERNAL, Json
from sharkboard.history import fairness, tables
from sharkboard.history.clips import Replay, as_clip
from sharkboard.history.store import NO_REPLAY, Store
from sharkboard.history.story import story_of
from sharkboard.history.tables import player_of
from sharkboard.protocol.errors import NotFoundError
from sharkboard.protocol.requests import Number

SEARCHED_GAMES = 200
EXPORT_BATCH_GAMES = 200
_SEVERAL_FISH = ("fish", "between", "team", "colours", "wins", "spaces")

endpoints = Endpoints()
reading = endpoints.add("GET")


def named(event: Json, names: Mapping[str, str]) -> Json:
    """With `name` if it is about one player who has a name, and `names` if it is about several."""
    if isinstance(fish := event.get("fish"), str):
        return event | {"name": names[fish]} | _text(event, fish, names[fish]) if fish in names else event
    about = (fish for key in _SEVERAL_FISH if isinstance(event.get(key), list | dict) for fish in event[key])
    known = {fish: names[fish] for fish in about if fish in names}
    return event | {"names": known} if known else event


@reading
def history(
    call: Call, limit: Annotated[int, Field(ge=1, le=200)] = 20, before: Number | None = None
) -> Json:
    return _store(call).games(limit, before, _live_game(call))._asdict()


@reading
def scoreboard(call: Call) -> Json:
    return _store(call).scoreboard(_live_game(call))


@reading
def records(call: Call) -> Json:
    return {"records": _store(call).records()}


@endpoints.add("GET", "games/{id:int}")
def game(call: Call, id: Number) -> Json:
    """A stored game with its events and its story."""
    store = _store(call)
    summary, record = store.game(id), store.record(id)
    events = [named(event, summary["names"]) for event in record.events if event["event"] not in INTERNAL]
    return summary | {"events": events, "story": story_of(record)}


@endpoints.add(None)
def waiting_games(call: Call) -> Json:
    """For a backup: those that the history file has had no room for."""
    archive = call.table.history.archive
    archive.flushed()
    games = [
        {
            "id": entry.id,
            "uid": entry.record.uid,
            "events": entry.record.events,
            "replays": [
                {"fish": one.fish, "fps": one.fps, "jpegs": [b64encode(jpeg).decode() for jpeg in one.jpegs]}
                for one in entry.replays
            ],
        }
        for entry in list(archive.waiting)
    ]
    return {"games": games}


@reading
def suggestion(call: Call) -> Json:
    equipment, choices = call.table.loop.snapshot.equipment, call.table.preferences.choices
    seats = {fish: player_of(fish, choices.names.get(fish)) for fish in equipment.fish}
    latest = _store(call).latest(SEARCHED_GAMES)  # The live game has no winner, so it does not count.
    return fairness.suggest(latest, seats, choices.young, max_head_start(equipment))


@endpoints.add("GET", "games/{id:int}/bites/{bite:int}/{frame:int}")
def replay_frame(call: Call, id: Number, bite: Number, frame: Number) -> File:
    replays = _replays_in_memory(call, id)
    if bite < len(replays) and frame < len(replays[bite].jpegs):
        return File(replays[bite].jpegs[frame], JPEG)
    return File(call.table.history.archive.store.frame(id, bite, frame), JPEG)


@endpoints.add("GET", "games/{id:int}/bites/{bite:int}/clip.mp4")
def clip(call: Call, id: Number, bite: Number) -> File:
    store = _store(call)
    replays = _replays_in_memory(call, id) or store.replays(id)
    if bite >= len(replays):
        raise NotFoundError(NO_REPLAY)
    return File(as_clip(replays[bite]), "video/mp4", f"sharkboard-{id}-{bite + 1}.mp4")


@endpoints.add("GET", "export.csv")
def export_csv(call: Call, language: str = "en") -> File:
    return _export(call, "csv", "text/csv", language)


@endpoints.add("GET", "export.json")
def export_json(call: Call) -> File:
    return _export(call, "json", "application/json")


def _replays_in_memory(call: Call, number: int) -> list[Replay]:
    """Those of the last game, which a full card may not have taken."""
    last = call.table.history.last
    return list(last.replays) if last and last.id == number else []


def _export(call: Call, form: str, media_type: str, language: str = "en") -> File:
    pieces = tables.export(_store(call).all_games(), form, language)
    # A piece for each game would cost more to send than to make.
    batches = iter(lambda: list(islice(pieces, EXPORT_BATCH_GAMES)), [])
    return File(("".join(batch).encode() for batch in batches), media_type, f"sharkboard.{form}")


def _store(call: Call) -> Store:
    return call.table.history.archive.flushed()


def _live_game(call: Call) -> int | None:
    """The id of the game that is on. It is stored in case the power goes, but is not yet history."""
    recorder = call.table.history
    return recorder.last.id if recorder.playing and recorder.last else None


def _text(event: Json, fish: str, name: str) -> Json:
    if "text" not in event:
        return {}
    return {"text": re.sub(f"(?i){fish}", lambda colour: f"{colour[0]} ({name})", event["text"], count=1)}
