"""A match is rounds that share an identity. Its standing is counted from the verdicts that stand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sharkboard.game.events import MatchEnded
from sharkboard.game.record import GameRecord, Json

if TYPE_CHECKING:
    from sharkboard.protocol.options import Options

MAX_BREAK_SECONDS = 30 * 60.0  # between two rounds, so that tomorrow's first game is a new one


@dataclass(frozen=True, slots=True)
class Outcome:
    """What the record of the last game, with its corrections, means for the next start."""

    players: tuple[str, ...] = ()
    drawn: bool = False
    still_in: tuple[str, ...] = ()
    """If it has no verdict, the fish that could play on."""
    match: "Options | None" = None
    """The options of the next round, if it belongs to a match that needs one."""


def standing(rounds: Sequence[GameRecord]) -> Json:
    """The score after these rounds. A match from a file of version 1 may lack its first rounds."""
    wins = dict(rounds[0].header.get("wins_before", {}))
    for round_ in rounds:
        for fish in round_.players:
            wins[fish] = wins.get(fish, 0) + (round_.summary["winner"] == fish)
    to_win, most = rounds[-1].latest_options["wins"], max(wins.values())
    leaders = [fish for fish, won in wins.items() if won == most]
    champion = leaders[0] if most >= to_win and len(leaders) == 1 else None
    return {"wins": wins, "to_win": to_win, "champion": champion}


def is_open(rounds: Sequence[GameRecord]) -> bool:
    """Whether these are the rounds of a match that needs another."""
    if not rounds or "match" not in rounds[-1].header or rounds[-1].last(MatchEnded.name):
        return False
    return standing(rounds)["champion"] is None


def options_for(given: Mapping[str, Any], usual: "Options", match: "Options | None") -> "Options":
    """The options of a start: those `given` override the running `match`'s, which override the `usual`."""
    if match and given.get("game", "match") == "match":
        return match.replace(given)
    return usual.replace(given)
