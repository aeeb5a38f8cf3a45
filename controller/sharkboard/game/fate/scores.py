"""The fitted part of the filter: from what is measured at a spot to the log odds of each thing happening.

It is a regression with one small hidden layer. `tools.referee.fit` writes its tables of weights.
"""

import json
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from sharkboard.game.fate.looks import Look
from sharkboard.game.fate.spots import DEEP, OTHER_COLOUR, OWN_COLOUR, Spot
from sharkvision.sighting import Track

FILE = Path(__file__).with_name("weights.json")
SCORE_RANGE = (-25, 15)
_COVER_STEPS = tuple(pairwise((-1.5, -0.5, 0, 0.3, 0.6, 0.8, 1, 1.3, 2)))


class Score(IntEnum):
    """What is worked out for each spot."""

    EVEN = 0  # always zero, for odds that are set and not fitted
    # That the fish moves.
    LIFTED = auto()
    PUSHED = auto()
    SWALLOWED = auto()
    PUT_DOWN = auto()
    BROUGHT_BACK = auto()
    KEPT = auto()
    # The weight of evidence.
    SEEN = auto()
    MISSED = auto()
    HAND_GONE = auto()
    HAND_EXPLAINED = auto()
    # That the piece on this spot is the fish, by where the fish was.
    FROM_ITS_SPACE = auto()
    FROM_ELSEWHERE = auto()
    FROM_LIP = auto()
    FROM_HAND = auto()
    FROM_AWAY = auto()
    FROM_MOUTH = auto()
    # That a fish on this spot is wholly covered.
    EATEN = auto()


class Group(Enum):
    """Of features. The fit lets each score depend only on the groups that have a bearing on it."""

    KIND = auto()
    COVER = auto()
    MOUTH = auto()
    VIEW = auto()
    PIECE = auto()
    HAND = auto()
    PLAY = auto()
    ORIGIN = auto()
    LANE = auto()
    PUSH = auto()
    TIP = auto()


@dataclass(slots=True)
class Circumstances:
    """What holds for one fish in one look, wherever it is."""

    recall: float = 1.0
    """The share of the fish in plain view that have lately been seen."""
    hand_ahead: float = 0.0
    """The largest share that people hide of a space on which it could be put down."""
    hand_ahead_before: float = 0.0
    neighbours: int = 0
    """Other fish within a space of it, for which a hand may have come."""
    neighbour_moved: bool = False
    other_moved: bool = False
    """Both since it was last seen."""


def features(spot: Spot, home: Spot, now: Circumstances, look: Look, track: Track) -> list[list[float]]:
    """In the order of `Group`. Each is scaled so that what matters lies between 0 and 1, and is clipped."""
    cover = spot.covered if spot.in_reach else -DEEP
    sight, seen, patch, before, tip = spot.last_sight, spot.seen, spot.patch, spot.patch_before, spot.tip
    from_home = track.ahead(spot.piece.place, home.piece.place)
    on_the_body = 0 < track.ahead(look.shark.mouth, spot.piece.place) < look.shark.length + 1
    pushed = home.covered if spot.kind == "lip" else 0
    return [
        [spot.kind == "space", spot.kind == "lip", seen, spot.run == -1],
        [(cover - low) / (high - low) for low, high in _COVER_STEPS],
        [
            min(cover, spot.covered_before) - 0.4,
            (cover - spot.covered_before) * 3 * spot.in_reach,
            look.shark.speed * 5,
            sight.piece.showing * seen,
            sight.ahead * 2,
            spot.creep,
            spot.drift * 4,
            look.shark.gape / spot.piece.length * 4,
            not look.shark.seen,
        ],
        [patch.bare, patch.shark, before.shark, spot.intruder, on_the_body and not spot.in_reach],
        [
            spot.likeness,
            sight.piece.strength * seen,
            (sight.margin - OTHER_COLOUR) / (OWN_COLOUR - OTHER_COLOUR) * seen,
            spot.run - 1,
            spot.run / 8,
            -spot.run / 12,
            spot.sightings / 10,
            spot.clear_looks / 4,
            (sight.ahead * 2 - 0.3) * seen,
            sight.piece.showing * seen,
        ],
        [
            patch.person,
            patch.person_nearby,
            patch.person_nearby * 5,
            before.person,
            before.person_nearby,
            spot.handled,
            spot.handled / 8,
        ],
        [
            spot.covered_when_handled if spot.handled and spot.in_reach else 0,
            look.sighting.hands,
            now.hand_ahead,
            now.hand_ahead_before,
            now.neighbours,
            now.neighbour_moved,
            now.other_moved,
        ],
        [
            home.kind == "space",
            1 - abs(from_home) * 2,
            1.5 - abs(from_home - 1) * 2,
            1.5 - abs(from_home - 2) * 2,
            (from_home - 2.5) / 2,
            -from_home - 0.3,
            home.likeness,
            -home.run / 20,
            home.covered + 1 if home.in_reach else 0,
        ],
        [spot.piece.setback / spot.piece.length * 2],  # The lip's corners curve back further than they look.
        [
            pushed - 1,
            pushed / 2 - 1,
            -spot.run / 6,
            -spot.run / 20,
            patch.shark,
            spot.covered_when_seen if spot.in_reach else 0,
        ],
        [tip.shark, tip.bare, 1 - tip.shark - tip.bare - tip.person, tip.person],
    ]


@dataclass(frozen=True)
class Weights:
    hidden: NDArray[np.float64]
    hidden_bias: NDArray[np.float64]
    output: NDArray[np.float64]
    output_bias: NDArray[np.float64]
    direct: NDArray[np.float64]

    def scores(self, rows: list[list[float]]) -> list[list[float]]:
        """For each row of features, a row in the order of `Score`."""
        inputs = np.array(rows, float).clip(0, 1)
        hidden = np.maximum(inputs @ self.hidden + self.hidden_bias, 0)
        sums = hidden @ self.output + inputs @ self.direct + self.output_bias
        scores: list[list[float]] = sums.clip(*SCORE_RANGE).tolist()
        return scores


@cache
def fitted() -> Weights:
    return Weights(**{name: np.array(table) for name, table in json.loads(FILE.read_text()).items()})
