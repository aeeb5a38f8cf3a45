"""What clients get to know of the games that have been played."""

import re
from base64 import b64encode
from collections.abc import Mapping

from sharkboard.api.table import Table
from sharkboard.game.head_starts import longest_head_start
from sharkboard.game.record import INTERNAL, Json
from sharkboard.history import fairness
from sharkboard.history.story import story_of
from sharkboard.history.tables import player_of

SEARCHED_GAMES = 200
_SEVERAL_FISH = ("fish", "between", "team", "colours", "wins", "spaces")


def named(event: Json, names: Mapping[str, str]) -> Json:
    """With `name` if it is about one player who has a name, and `names` if it is about several."""
    if isinstance(fish := event.get("fish"), str):
        return event | {"name": names[fish]} | _text(event, fish, names[fish]) if fish in names else event
    about = (fish for key in _SEVERAL_FISH if isinstance(event.get(key), list | dict) for fish in event[key])
    known = {fish: names[fish] for fish in about if fish in names}
    return event | {"names": known} if known else event


def list_games(table: Table, limit: int, before: int | None) -> Json:
    return table.history.archive.flushed().games(limit, before, _live_game(table))._asdict()


def scoreboard(table: Table) -> Json:
    return table.history.archive.flushed().scoreboard(_live_game(table))


def describe_game(table: Table, number: int) -> Json:
    """A stored game with its events and its story."""
    store = table.history.archive.flushed()
    game, record = store.game(number), store.record(number)
    events = [named(event, game["names"]) for event in record.events if event["event"] not in INTERNAL]
    return game | {"events": events, "story": story_of(record)}


def waiting_games(table: Table) -> list[Json]:
    """Those that the history file has had no room for."""
    archive = table.history.archive
    archive.flushed()
    return [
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


def suggest_head_starts(table: Table) -> Json:
    equipment, choices = table.loop.snapshot.equipment, table.preferences.choices
    seats = {fish: player_of(fish, choices.names.get(fish)) for fish in equipment.fish}
    store = table.history.archive.flushed()
    records = (store.record(game["id"]) for game in store.games(SEARCHED_GAMES, live=_live_game(table)).games)
    return fairness.suggest(records, seats, choices.young, longest_head_start(equipment))


def _live_game(table: Table) -> int | None:
    """The id of the game that is on. It is stored in case the power goes, but is not yet history."""
    history = table.history
    return history.last.id if history.playing and history.last else None


def _text(event: Json, fish: str, name: str) -> Json:
    if "text" not in event:
        return {}
    return {"text": re.sub(f"(?i){fish}", lambda colour: f"{colour[0]} ({name})", event["text"], count=1)}
