"""One forward filter for each fish: the probability of every state that it can be in.

`predict` moves probability along what hands and the mouth can have done. `update` weighs each state by how
much likelier it makes the picture than if the fish were away. `paths` says what can happen, and `scores` how
likely it is. The scores are fitted through this very recursion, so a mistake that the detector repeats in
look after look is not counted as fresh evidence each time.

Invariant: after `update` the probabilities add up to 1, but for states too unlikely to keep.
"""

import math
from collections import defaultdict

from sharkboard.game.fate.looks import Look
from sharkboard.game.fate.paths import Link, Links, Off, Paths, State
from sharkboard.game.fate.scores import Weights
from sharkboard.game.fate.spots import Spot
from sharkvision.sighting import Track

NEGLIGIBLE = 5e-5
SURE = 0.8
LOOKS_TO_TELL, WORTH_WAITING = 8, 0.35
"""A new piece of this likeness holds up a call for so many looks."""


class FishFilter:
    def __init__(self, colour: str, track: Track, weights: Weights) -> None:
        self.paths, self._weights = Paths(colour, track), weights
        self.shares: dict[State, float] = {Off.AWAY: 1.0}
        self.links = Links()
        """Those of the latest look."""
        self._scores: list[list[float]] = []
        self._bitten: dict[State, float] = {}
        """The part of each state's share in which the fish is eaten."""

    @property
    def home(self) -> Spot | None:
        """Where it last stood for sure."""
        return self.paths.home

    @property
    def eaten(self) -> float:
        return sum(self._bitten.values())

    @property
    def bitten_at(self) -> Spot | None:
        """The spot on which it is most likely eaten, if the mouth has come to any."""
        state = max(self._bitten, key=self._bitten.__getitem__, default=None)
        if state is None or not self._bitten[state]:
            return None
        return state if isinstance(state, Spot) else self.home

    @property
    def at_home(self) -> bool:
        """It is probably still where it last stood for sure, alive or eaten."""
        return self.home is not None and self.shares.get(self.home, 0) > 0.5

    @property
    def in_sight(self) -> bool:
        return self.home is not None and self.home.seen and self.alive_in(self.home) > 0.5

    @property
    def gone(self) -> float:
        """The probability that it is not on the track, nor about to be put down on it."""
        return self.eaten + self.alive_in(Off.AWAY)

    @property
    def way_hidden(self) -> bool:
        """People are in the way of a space on which it could be put down."""
        return self.paths.now.hand_ahead > 0.1

    @property
    def turning_up(self) -> bool:
        """A piece like it shows at another place: sticking out of the mouth, or for too few looks to tell."""
        bitten_at = self.bitten_at
        return any(
            spot.likeness > WORTH_WAITING and (spot.sightings < LOOKS_TO_TELL or spot.sticks_out)
            for spot in self.paths.spots.all
            if spot is not bitten_at
        )

    def alive_in(self, state: State) -> float:
        return self.shares.get(state, 0.0) - self._bitten.get(state, 0.0)

    def spare(self) -> None:
        """People have ruled that it is not eaten."""
        away = self.gone
        self.shares = {state: self.alive_in(state) for state in self.shares} | {Off.AWAY: away}
        self._bitten = {}

    def see(self, look: Look, *, paused: bool, other_moved: bool) -> None:
        self.links = self.paths.links(look, self.shares, paused=paused, other_moved=other_moved)
        self._scores = self._weights.scores(self.links.rows) if self.links.rows else []
        self._predict()
        self._update()
        self._bitten = {Off.SWALLOWED: self.shares.get(Off.SWALLOWED, 0.0)}
        for link in self.links.bites:
            self._bitten[link.source] = self.shares.get(link.source, 0.0) * self._chance(link)
        best = max(self.shares, key=self.shares.__getitem__)
        sure = self.shares[best] > (SURE if self.home else 0.5)
        if sure and isinstance(best, Spot) and best.kind == "piece" and best.settled:
            self.paths.home = best

    def _predict(self) -> None:
        odds = [link.scale * self._chance(link) for link in self.links.moves]
        totals = dict.fromkeys(self.shares, 1.0)
        for link, each in zip(self.links.moves, odds, strict=True):
            totals[link.source] += each
        staying = {state: share / totals[state] for state, share in self.shares.items()}
        self.shares = defaultdict(float, staying)
        for link, each in zip(self.links.moves, odds, strict=True):
            self.shares[link.target] += staying[link.source] * each

    def _update(self) -> None:
        weighed = defaultdict(float, self.shares)
        for link in self.links.evidence:
            weighed[link.source] *= math.exp(link.scale * self._chance(link))
        for link in self.links.finds:
            weighed[link.target] += self.shares[link.source] * link.scale * self._odds(link)
        total = sum(weighed.values())
        self.shares = {state: share / total for state, share in weighed.items() if share > NEGLIGIBLE * total}

    def _odds(self, link: Link) -> float:
        return math.exp(self._scores[link.row][link.score])

    def _chance(self, link: Link) -> float:
        return 1 - 1 / (1 + self._odds(link))
