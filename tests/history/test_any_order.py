"""Games, matches, corrections, restarts, parking, backups and restores in any order, against a model."""

import json
import zipfile
from collections import Counter
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import dataclass, field
from io import BytesIO
from random import Random

import pytest

from sharkboard.app.backup import make_backup
from sharkboard.app.restore import restore_files, unpacked
from sharkboard.protocol.errors import SharkboardError
from tests.daemon.night import night
from tests.history.records import lose, start

FISH = ("red", "green", "blue")


@dataclass
class Game:
    match: int | None
    eaten: list = field(default_factory=list)

    @property
    def alive(self):
        return [fish for fish in FISH if fish not in self.eaten]

    @property
    def winner(self):
        return self.alive[0] if len(self.alive) == 1 else None

    @property
    def result(self):
        return self.winner or ("draw" if not self.alive else "unfinished")


class Family:
    """Acts at the table, and keeps its own books in the plainest way."""

    def __init__(self, folder, random):
        self.folder, self.random, self.stack = folder, random, ExitStack()
        self.games, self.backups, self.keys = {}, [], iter(range(10_000))
        self.match, self.left = None, set()
        self.open()

    def open(self):
        self.table, self.filmed = self.stack.enter_context(night(folder=self.folder)), None
        self.table.rig._family.react = lambda *_: []
        self.take_up_match()

    def take_up_match(self):
        newest = self.games[max(self.games)] if self.games else None
        if newest and newest.match is not None and not self.wins(newest.match)[1]:
            self.match = newest.match
        else:
            self.match = None

    def wins(self, match):
        wins = Counter(game.winner for game in self.games.values() if game.match == match and game.winner)
        best = wins.most_common()
        leads = best and best[0][1] >= 2 and (len(best) == 1 or best[1][1] < best[0][1])
        return wins, best[0][0] if leads else None

    @property
    def open_match(self):
        on = self.match is not None and self.match not in self.left and not self.wins(self.match)[1]
        return self.match if on else None

    def begin(self):
        kind, key = self.random.choice(["match", "match", "match", "classic"]), next(self.keys)
        if kind == "classic":
            self.left.add(self.open_match)
        self.match = None if kind == "classic" else key if self.open_match is None else self.open_match
        start(self.table, FISH, game=kind)
        self.filmed = self.games[key] = Game(self.match)
        return self.filmed

    def play(self):
        game, (first, *others) = self.begin(), self.random.sample(FISH, 3)
        last = others[: self.random.choice([1, 1, 1, 2])]
        self.table.ask("eaten", fish=first)
        self.table.wait(1)
        lose(self.table, *last)
        game.eaten = [first, *last]

    def stop_in_play(self):
        self.begin()
        self.stop()

    def stop(self):
        self.left.add(self.open_match)
        self.table.ask("stop")

    def power_cut_in_play(self):
        self.begin()
        self.restart()

    def restart(self):
        self.stack.close()
        self.open()

    def park(self):
        self.table.rig._rearrange((), move_shark=False)
        self.table.until(lambda: not self.table.game.scene.fish, 10)
        self.table.ask("park")
        self.table.until(lambda: not self.table.loop.under_way)

    def doubt_and_stop(self):
        if self.filmed:
            self.table.ask("doubt", fish=self.random.choice(FISH))
            self.stop()

    def correct(self):
        if self.games:
            keys = sorted(self.games)
            place = self.random.choice([len(keys) - 1, self.random.randrange(len(keys))])
            game, fish = self.games[keys[place]], self.random.choice(FISH)
            number = self.listed()[place]["id"]
            self.table.ask("spare" if fish in game.eaten else "eaten", game=number, fish=fish)
            game.eaten = [one for one in FISH if (one in game.eaten) != (one == fish)]

    def back_up(self):
        self.table.services.history.archive.flushed()
        if self.games:
            make_backup(file := self.folder.with_name(f"{len(self.backups)}.zip"), None, {})
            self.backups.append((file, deepcopy(self.games)))

    def restore(self):
        if self.backups:
            file, saved = self.random.choice(self.backups)
            with unpacked(file) as files:
                restore_files(files, self.folder / "settings.toml")
            self.table.ask("reload")
            self.games = deepcopy(saved) | self.games

    def move_to_a_new_card(self):
        self.back_up()
        if self.games:
            self.stack.close()
            (self.folder / "history.sqlite").unlink()
            with unpacked(self.backups[-1][0]) as files:
                restore_files(files, self.folder / "settings.toml")
            self.open()

    def listed(self):
        return self.table.ask("history", limit=200)["games"][::-1]

    def compare(self):
        table, games = self.table, [self.games[key] for key in sorted(self.games)]
        table.wait(0.3)
        results = [
            game["winner"] or ("unfinished" if "unfinished" in game else "draw") for game in self.listed()
        ]
        assert results == [game.result for game in games]
        score, decided = table.ask("scoreboard"), [game for game in games if game.result != "unfinished"]
        assert (score["games"], score["unfinished"]) == (len(decided), len(games) - len(decided))
        assert {player["colour"]: (player["games"], player["wins"]) for player in score["players"]} == {
            fish: (len(decided), sum(game.winner == fish for game in games)) for fish in FISH if decided
        }
        standing = table.status["standing"]
        if self.open_match is None:
            assert standing is None or "champion" in standing
        else:
            assert (+Counter(standing["wins"]), standing.get("champion")) == self.wins(self.open_match)
        if self.filmed:
            report = zipfile.ZipFile(BytesIO(table.fetch("report.zip")))
            events = json.loads(report.read("sharkboard-report.json"))["game"]["events"]
            verdicts = [one for one in events if one["event"] in ("winner", "draw", "withdrawn")]
            last = verdicts[-1] if verdicts else {"event": "withdrawn"}
            result = last.get("fish", last["event"].replace("withdrawn", "unfinished"))
            assert result == self.filmed.result


WEIGHTS = {
    Family.play: 5,
    Family.correct: 6,
    Family.restart: 2,
    Family.back_up: 2,
    Family.restore: 2,
    **dict.fromkeys((Family.park, Family.stop, Family.stop_in_play, Family.doubt_and_stop), 1),
    **dict.fromkeys((Family.power_cut_in_play, Family.move_to_a_new_card), 1),
}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_history_standing_scoreboard_and_report_agree_with_the_model(seed, tmp_path, monkeypatch):
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path / "state"))
    random, done = Random(seed), []
    family = Family(tmp_path / "state", random)
    with family.stack:
        for action in random.choices(list(WEIGHTS), list(WEIGHTS.values()), k=30):
            done.append(action.__name__)
            try:
                action(family)
                family.compare()
            except (AssertionError, SharkboardError) as error:
                error.add_note(f"After {done}")
                raise
