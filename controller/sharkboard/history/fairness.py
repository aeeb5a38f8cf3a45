"""Head starts that would even out the wins. docs/internals/games.md gives the method's figures.

Ten games' wins are mostly the dice's doing. The moves that a player was called to make and did not are not,
so they give the first estimate of a handicap. The wins correct it as they pile up, in a logistic model in
which a space is worth less in a longer game.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice, product
from statistics import fmean

from sharkboard.game.record import GameRecord, Json
from sharkboard.history.tables import Player, player_of

MIN_GAMES, MAX_GAMES = 3, 20
SPREAD_WITH_MOVES, SPREAD_WITHOUT = 0.5, 3.0  # spaces by which the first estimate may be wrong
SECONDS_A_CALL = 5.0  # of one colour, in a game whose throws are not known
PLACING_SECONDS = 0.5  # a move this early is only the place where the fish began
_PROBIT_TO_LOGIT = 1.7
_SWEEPS = 30


class _Game:
    def __init__(self, record: GameRecord) -> None:
        game, (called, moved) = record.summary, _calls_and_moves(record)
        players = {fish: player_of(fish, record.names.get(fish)) for fish in record.players}
        self.winner = players[game["winner"]]
        self.head_starts = {player: game["head_start"].get(fish, 0) for fish, player in players.items()}
        missed = {player: called[fish] - moved[fish] for fish, player in players.items() if called and moved}
        self.shortfalls = {player: spaces - fmean(missed.values()) for player, spaces in missed.items()}
        """Spaces called and not moved, over the mean of the table. Empty if either is not known."""
        calls = fmean(called[fish] for fish in players) if called else game["seconds"] / SECONDS_A_CALL
        self.luck = math.sqrt(2 * max(calls, 1.0)) / _PROBIT_TO_LOGIT
        """Spaces of lead that make a win e times as likely."""


def suggest(records: Iterable[GameRecord], seats: Mapping[str, Player], young: bool, longest: int) -> Json:
    """`records` come newest first. `seats` says who has which fish today."""
    alike = (_Game(one) for one in records if one.summary["winner"] and one.summary["young"] == young)
    seated = (game for game in alike if len(game.head_starts.keys() & seats.values()) > 1)
    games = list(islice(seated, MAX_GAMES))
    handicaps, played = _handicaps(games), Counter(player for game in games for player in game.head_starts)
    known = {fish: handicaps[player] for fish, player in seats.items() if played[player] >= MIN_GAMES}
    spaces = {fish: min(round(handicap - min(known.values())), longest) for fish, handicap in known.items()}
    head_start = {fish: number for fish, number in spaces.items() if number} if len(known) > 1 else None
    return {"games": len(games), "head_start": head_start}


def _calls_and_moves(record: GameRecord) -> tuple[Counter[str], Counter[str]]:
    """The spaces that each fish was called to move while it was in, and those that it did move."""
    called, moved, steps, out = Counter[str](), Counter[str](), Counter[str](), set[str]()
    for event in record.events:
        kind, fish = event["event"], event.get("fish", "")
        if kind == "roll":
            called.update(colour for colour in event["colours"] if colour not in out)
        elif kind == "moved":
            if not event["shoved"] and event["t"] > PLACING_SECONDS:
                moved[fish] += event["steps"] - steps[fish]
            steps[fish] = event["steps"]
        elif kind in ("eaten", "spared"):
            (out.add if kind == "eaten" else out.discard)(fish)
    return called, moved


def _handicaps(games: list[_Game]) -> dict[Player, float]:
    """The likeliest handicap of each player, in spaces, by Newton's method on one player at a time."""
    priors = {player: _prior(player, games) for game in games for player in game.head_starts}
    needs = {player: mean for player, (mean, _) in priors.items()}
    for _, (player, (mean, spread)) in product(range(_SWEEPS), priors.items()):
        slope, curvature = (mean - needs[player]) / spread**2, 1 / spread**2
        for game in (game for game in games if player in game.head_starts):
            odds = {one: math.exp((lead - needs[one]) / game.luck) for one, lead in game.head_starts.items()}
            slope += (odds[player] / sum(odds.values()) - (game.winner == player)) / game.luck
            curvature += 0.25 / game.luck**2  # Its upper bound, with which no step overshoots.
        needs[player] += slope / curvature
    return needs


def _prior(player: Player, games: list[_Game]) -> tuple[float, float]:
    seen = [game.shortfalls[player] for game in games if player in game.shortfalls]
    return (fmean(seen), SPREAD_WITH_MOVES) if len(seen) >= MIN_GAMES else (0.0, SPREAD_WITHOUT)
