"""The scoreboard, the survival records and the exports."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import chain, islice
from types import SimpleNamespace

from sharkboard.game.record import Json
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.names import plain_name

EXPORT_VERSION = 1
HEADINGS = {
    "en": ("game", "time", "seconds", "dice", "pace", "fish", "name", "result", "kind"),
    "da": ("spil", "tidspunkt", "sekunder", "terninger", "tempo", "fisk", "navn", "resultat", "spiltype"),
}
Player = tuple[bool, str]


def player_of(fish: str, name: str | None) -> Player:
    """A player is a name, whatever its fish, or else a colour."""
    name = plain_name(name or "")
    return not name, (name or fish).casefold()


def results(game: Json) -> list[tuple[str, str, str]]:
    """Name, colour and result: first of the game itself, which has no colour, and then of each player."""
    if unscored := "unfinished" if "unfinished" in game else "survival" if "lasted" in game else None:
        outcomes = dict.fromkeys(["", *game["fish"]], unscored)
    else:
        best = dict.fromkeys(["", *(game["draw"] or [game["winner"]])], "won" if game["winner"] else "draw")
        outcomes = dict.fromkeys(["", *game["fish"]], "eaten") | best
    return [(game["names"].get(fish, ""), fish, outcome) for fish, outcome in outcomes.items()]


def scoreboard(totals: Iterable[tuple[str, str, str, int]]) -> Json:
    """From the count of each of the `results`, the latest first."""
    games: Counter[str] = Counter()
    players: dict[Player, Json] = {}
    for name, colour, result, count in totals:
        if not colour:
            games[result] += count
        elif result not in ("unfinished", "survival"):
            new = {"name": name or None, "colour": colour, "games": 0, "wins": 0}
            player = players.setdefault(player_of(colour, name), new)
            player["games"] += count
            player["wins"] += count if result == "won" else 0
    return {
        "games": games["won"] + games["draw"],
        "draws": games["draw"],
        "players": sorted(players.values(), key=lambda player: (-player["wins"], player["games"])),
        "unfinished": games["unfinished"],
    }


def way_of_playing(game: Json) -> Json:
    """What changes how long the fish can last. Each way has a record of its own."""
    pace = game["pace"] if game["dice"] == "pi" else None
    return {"dice": game["dice"], "pace": pace, "young": game["young"]}


def records(games: Iterable[Json]) -> list[Json]:
    """As the API gives them, longest first, from the games that hold them."""
    return [
        {"seconds": game["lasted"], "game": game["id"]}
        | {key: game[key] for key in ("at", "fish", "names")}
        | way_of_playing(game)
        for game in sorted(games, key=lambda game: (-game["lasted"], game["at"]))
    ]


def export(games: Iterator[Json], form: str, language: str = "en") -> Iterator[str]:
    """In pieces, from `Store.all_games`. A history that cannot be read raises here, before the first."""
    if form not in ("csv", "json"):
        raise SharkboardError(f"There is no export as {form!r:.20}. Choose csv or json.")
    games = chain(list(islice(games, 1)), games)
    return _json(games) if form == "json" else _csv(games, language)


def _json(games: Iterable[Json]) -> Iterator[str]:
    yield f'{{"version": {EXPORT_VERSION}, "games": ['
    separator, damaged = "", []
    for game in games:
        if "at" in game:
            yield separator + json.dumps(game, ensure_ascii=False)
            separator = ", "
        else:
            damaged.append(game["id"])
    yield f'], "damaged": {damaged}}}\n'


def _csv(games: Iterable[Json], language: str) -> Iterator[str]:
    # `writerow` returns what `write` does, here the line. Texts are quoted since a Danish Excel splits at ;
    line = csv.writer(SimpleNamespace(write=str), quoting=csv.QUOTE_NONNUMERIC).writerow
    yield "\ufeff" + line(HEADINGS.get(language, HEADINGS["en"]))  # Without the mark, Excel misreads Å.
    for game in games:
        yield "".join(map(line, _rows(game) if "at" in game else [[game["id"], *[""] * 6, "damaged", ""]]))


def _rows(game: Json) -> Iterator[list[object]]:
    time = datetime.fromtimestamp(game["at"], UTC).astimezone().isoformat(" ", "seconds")
    for name, fish, result in results(game)[1:]:
        texts = (game["dice"], game["pace"], fish, name, result, game["kind"])
        # A spreadsheet would take these signs for the start of a formula.
        yield [game["id"], time, game["seconds"], *(re.sub(r"(^|;)(?=\s*[=+@-])", r"\1'", t) for t in texts)]
