"""Joins the detections of many frames into dice at rest, and counts the throws."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from sharkvision.calibration import Piece
from sharkvision.dice.detector import Detection
from sharkvision.fish.palette import Palette
from sharkvision.frame import Array
from sharkvision.sighting import BLANK, GAP_SECONDS, Dice

STILL = 0.6
"""Spot radii by which a die at rest may seem to move between frames, under a camera in the hand."""
SURE = 3.0
"""Log odds, in the mean of two frames or more. They are not summed: a mistake is the same in every frame."""
_RECHECK_SECONDS = 0.225
"""A counted die is looked at twice before it would be given up as gone."""
PAIR_SECONDS = 2.5
"""Seconds for which a die waits for the other. After that it was nudged, or is no die."""


@dataclass(slots=True)
class _Die:
    sightings: list[Detection]
    since: float
    seen_at: float
    counted: bool = False

    @property
    def place(self) -> Array:
        return self.sightings[-1].place

    @property
    def odds(self) -> float:
        return fmean(sighting.odds for sighting in self.sightings)


class DiceTracker:
    def __init__(self, fish: Mapping[str, Piece], spot_radius: float) -> None:
        self._names, self._still = tuple(fish), STILL * spot_radius
        # A flat top is lit better than most of a fish.
        self._palette = Palette(np.array([piece.samples[1:].mean(axis=0) for piece in fish.values()]))
        self._dice: list[_Die] = []
        self._throw: Dice | None = None
        self._lay: list[tuple[str, Array]] = []
        """The faces and places of the last throw."""

    @property
    def places(self) -> list[Array]:
        return [die.place for die in self._dice]

    @property
    def settled(self) -> bool:
        """Both dice of the last throw are in view, and nothing else that may be a die."""
        return len(self._dice) == 2 and all(die.counted for die in self._dice)

    @property
    def alone(self) -> Array | None:
        """The place of a die that has come to rest, if the other has not been found."""
        waiting = [die for die in self._dice if not die.counted and die.odds >= SURE]
        return waiting[0].place if len(waiting) == 1 else None

    @property
    def last_places(self) -> list[Array]:
        """Where the last throw lay, until it is known to have been picked up."""
        return [place for _, place in self._lay]

    def picked_up(self) -> None:
        """The next two dice are a new throw, even with the same faces in nearly the same places."""
        self._lay = []

    def due(self, t: float) -> list[Array]:
        """Where to look now. A die that has been counted needs only enough looks to be kept."""
        return [
            die.place for die in self._dice if not (die.counted and 0 <= t - die.seen_at < _RECHECK_SECONDS)
        ]

    @property
    def throw(self) -> Dice | None:
        """The last throw, for as long as one of its dice is in view."""
        return self._throw if any(die.counted for die in self._dice) else None

    def update(self, detections: Sequence[Detection], t: float) -> None:
        for found in detections:
            die = min(self._dice, key=lambda die: math.dist(die.place, found.place), default=None)
            if die is None or math.dist(die.place, found.place) > self._still:
                self._dice.append(_Die([found], t, t))
            else:
                die.sightings, die.seen_at = [found] if die.counted else [*die.sightings, found], t
        self._dice = [
            die
            for die in self._dice
            if 0 <= t - die.seen_at < GAP_SECONDS and (die.counted or t - die.since < PAIR_SECONDS)
        ]
        resting = [die for die in self._dice if not die.counted and die.since < die.seen_at == t]
        pair = sorted((die for die in resting if die.odds >= SURE), key=lambda die: -die.odds)[:2]
        if len(pair) == 2:
            self._count(pair)

    def _count(self, pair: list[_Die]) -> None:
        lay = [(self._face(die), die.place) for die in pair]
        if not (self._is_last_throw(lay) or self._is_last_throw(lay[::-1])):
            self._throw = Dice((lay[0][0], lay[1][0]), self._throw.throw + 1 if self._throw else 1)
        self._lay = lay
        pair[0].counted = pair[1].counted = True

    def _face(self, die: _Die) -> str:
        surest = max(die.sightings, key=lambda sighting: sighting.odds)
        odds = self._palette.odds(surest.colour[None])[0]
        return BLANK if surest.blank or odds.max() < 0 else self._names[int(odds.argmax())]

    def _is_last_throw(self, lay: list[tuple[str, Array]]) -> bool:
        """It was hidden for a while, and meanwhile one die may have been nudged, or the board knocked."""
        if [face for face, _ in lay] != [face for face, _ in self._lay]:
            return False
        one, other = (now - then for (_, now), (_, then) in zip(lay, self._lay, strict=True))
        return min(math.hypot(*one), math.hypot(*other), math.dist(one, other)) < self._still
