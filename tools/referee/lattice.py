"""What the filter weighed in each look of a recorded game, and which of its states were true.

The product's own filter runs once and leaves its links here. The fit can then try other scores on the same
links, many games at a time.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from sharkboard.game.fate.filter import FishFilter
from sharkboard.game.fate.paths import Off, State
from sharkboard.game.fate.scores import Score, Weights
from sharkboard.game.fate.shoal import Shoal
from tools.referee.recordings import Recording

ALIVE, DEAD = -1, -2
USUAL_LOOKS, MAX_LOOKS = 24, 56
"""An episode ends when the fish's state is sure, or else when it has grown too long."""
SLACK_SECONDS = 0.3
"""By which the picture may lead or lag the truth's times of lifting and putting down."""
WATCHED_SECONDS = 2.2
"""After a bite. Later the fish may be pulled out or dropped, and the truth has no moves for that."""
SETTLED_SECONDS, SETTLED_WORTH = 0.8, 2.5
"""A snatched fish is watched for twice as long, so the later looks at an eaten one count for more."""


@dataclass
class Episode:
    """Some looks at one fish. Each is two steps, predict and update, and a state is a number in a step."""

    shares: list[float]
    rows: list[list[float]] = field(default_factory=list)
    links: list[tuple[int, int, int, int, int, float]] = field(default_factory=list)
    """Step, source, target, row, score and scale."""
    evidence: list[tuple[int, int, int, float]] = field(default_factory=list)
    """Link, row, score and scale."""
    states: list[tuple[int, int, int, bool]] = field(default_factory=list)
    """Look, state, the row that says whether it is eaten there or ALIVE or DEAD, and whether it is true."""
    eaten: list[bool] = field(default_factory=list)
    worth: list[float] = field(default_factory=list)

    def add(self, before: list[State], fish: FishFilter, truth: "Truth", t: float) -> None:
        links, first, look = fish.links, len(self.rows), len(self.eaten)
        moved = list(dict.fromkeys([*before, *(link.target for link in links.moves)]))
        after = list(fish.shares)
        self.rows += links.rows
        for step, (sources, targets, changes) in enumerate(
            [(before, moved, links.moves), (moved, after, links.finds)], 2 * look
        ):
            for number, state in enumerate(sources):
                if state in targets:
                    own = (each for each in links.evidence if step % 2 and each.source is state)
                    self.evidence += ((len(self.links), first + e.row, e.score, e.scale) for e in own)
                    scale = 1 if step % 2 else 2  # Staying has the odds 1, and an even score halves a move's.
                    self.links.append((step, number, targets.index(state), first, Score.EVEN, scale))
            self.links += (
                (step, sources.index(source), targets.index(target), first + row, score, scale)
                for source, target, row, score, scale in changes
                if target in targets
            )
        bites = {link.source: first + link.row for link in links.bites} | {Off.SWALLOWED: DEAD}
        self.states += ((look, n, bites.get(s, ALIVE), truth.allows(s, t)) for n, s in enumerate(after))
        self.eaten.append(t >= truth.eaten_at)
        self.worth.append(truth.worth * (SETTLED_WORTH if t > truth.eaten_at + SETTLED_SECONDS else 1))

    def packed(self) -> dict[str, NDArray[np.float32]]:
        tables = {name: np.array(table, np.float32) for name, table in vars(self).items()}
        return tables | {"rows": tables["rows"].clip(0, 1), "evidence": tables["evidence"].reshape(-1, 4)}


class Truth:
    def __init__(self, recording: Recording, colour: str) -> None:
        truth, self._track = recording.truth, recording.track
        self.eaten_at, self.worth = recording.eaten_at(colour), recording.worth
        self.known_until = truth["decided"] + 1
        for bite in truth["eaten"]:
            if bite["fish"] == colour:
                self.known_until = max(bite["t"] + WATCHED_SECONDS, bite.get("clear", 0) + 1)
        self._plays, self._start = colour in truth["players"], self._track.starts[colour]
        self._moves = [move for move in truth["moves"] if move["fish"] == colour]

    def allows(self, state: State, t: float) -> bool:
        if not self._plays:
            return state is Off.AWAY
        if t >= self.eaten_at:
            return True
        if isinstance(state, Off):
            lifts = (move for move in self._moves if "shoved" not in move)
            in_hand = any(move["lifted"] - SLACK_SECONDS < t < move["t"] + SLACK_SECONDS for move in lifts)
            return state is not Off.SWALLOWED and (in_hand or t < SLACK_SECONDS)
        return state.kind == "lip" or any(
            since - SLACK_SECONDS < t < until + SLACK_SECONDS
            and abs(self._track.ahead(state.piece.place, self._start + steps + 0.5)) < 0.8
            for steps, since, until in self._stays()
        )

    def _stays(self) -> Iterator[tuple[int, float, float]]:
        steps, since = 0, 0.0
        for move in self._moves:
            pushed = "shoved" in move
            yield steps, since, move["t"] if pushed else move["lifted"]
            steps, since = move["steps"], move["lifted"] if pushed else move["t"]
        yield steps, since, math.inf


def episodes(recording: Recording, weights: Weights) -> Iterator[dict[str, NDArray[np.float32]]]:
    shoal = Shoal(recording.track, weights)
    truths = {fish: Truth(recording, colour) for colour, fish in shoal.filters.items()}
    running: dict[FishFilter, Episode] = {}
    for sighting in recording.sightings:
        before = {fish: fish.shares for fish in truths}
        shoal.see(sighting, paused=False)
        if shoal.look is None or shoal.look.sighting is not sighting:
            continue
        for fish, truth in truths.items():
            if fish.links.rows and sighting.t < truth.known_until:
                episode = running.setdefault(fish, Episode(list(before[fish].values())))
                episode.add(list(before[fish]), fish, truth, sighting.t)
                sure = max(fish.shares.values()) > 0.995 and not fish.links.bites
                if len(episode.eaten) >= (USUAL_LOOKS if sure else MAX_LOOKS):
                    yield running.pop(fish).packed()
    yield from (episode.packed() for episode in running.values())
