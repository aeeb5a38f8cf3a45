"""What the camera has lately shown: where the fish are, hands, dice, and whether the shark swims."""

import math
from collections.abc import Mapping

from sharkboard.game.fate.scores import Weights
from sharkboard.game.fate.shoal import Fish, Shoal
from sharkboard.game.swimming import SwimDetector
from sharkvision.sighting import Dice, Sighting, Track

HANDS_GONE_SECONDS = 0.7
LAYING_OUT_SPACES = 0.8
"""Until the shark has swum so far since the last hand, more fish may come, or it may be switched off."""
MARK_SLACK = 2.0
"""Spaces before the start line, where children may put the shark too."""
PRINT_STRENGTH, FIN_STRENGTH = 0.35, 0.75
"""A printed fish or a fin that passes for a piece is weaker than this. A real fish has about 0.9."""


class Scene:
    def __init__(self, track: Track, weights: Weights | None = None) -> None:
        self.track = track
        self.shoal = Shoal(track, weights)
        self.last = Sighting(-math.inf)
        """The last sighting in which the board was found."""
        self.travelled = 0.0
        """Spaces that the shark has swum."""
        self.dice: Dice | None = None
        self.thrown_at = -math.inf
        """When those dice came to rest."""
        self.hands_t = self.at_the_starts_t = -math.inf
        """When a hand was last seen, and the mouth on the first of the start spaces or the next."""
        self._swim = SwimDetector()
        self._clear_t = -math.inf
        self._travelled_at_hands = 0.0

    def see(self, sighting: Sighting) -> None:
        if sighting.shark is None:
            return
        if (dice := sighting.dice) and not (self.dice and self.dice.throw == dice.throw):
            self.dice, self.thrown_at = dice, sighting.t if self.last.shark else -math.inf
        if self.last.shark:
            self.travelled += self.track.ahead(sighting.shark.mouth, self.last.shark.mouth)
        self.last = sighting
        if 0 < sighting.shark.mouth - min(self.track.starts.values()) < 2:
            self.at_the_starts_t = sighting.t
        if sighting.hands:
            self.hands_t, self._travelled_at_hands = sighting.t, self.travelled
        else:
            self._clear_t = sighting.t
        self._swim.see(sighting, self.track)
        self.shoal.see(sighting, paused=not self.swimming)

    def refit(self, track: Track) -> None:
        """After a new calibration, which may have other fish and spaces."""
        self.track, self.shoal = track, Shoal(track)

    @property
    def placed(self) -> tuple[Fish, ...]:
        """Every fish that has been seen on the track, also one that is out of sight now."""
        return self.shoal.placed

    @property
    def swimming(self) -> bool:
        """The shark moves by itself. The rests of a stepping shark are part of that."""
        return self._swim.swimming

    @property
    def fish(self) -> tuple[str, ...]:
        """The fish that stand on the track, outside the mouth."""
        return tuple(f.colour for f in self.placed if not f.missing and f.covered < 1)

    @property
    def players(self) -> tuple[str, ...]:
        """The fish on the track that are taken to play. The print can pass for one, and so can a fin."""
        return tuple(f.colour for f in self.placed if f.colour in self.fish and not self._is_doubtful(f))

    def _is_doubtful(self, fish: Fish) -> bool:
        shark, on_its_start = self.last.shark, int(fish.position) == self.track.starts[fish.colour]
        by_the_fins = shark and self.track.is_beside(fish.position, shark) and not on_its_start
        return fish.strength < (FIN_STRENGTH if by_the_fins else PRINT_STRENGTH)

    @property
    def untouched(self) -> set[str]:
        """The fish that are in plain view, with neither hand nor mouth at them."""
        return {f.colour for f in self.placed if f.visible and not f.reached and f.covered < 1}

    def is_laid_out(self, head_starts: Mapping[str, int]) -> bool:
        """The shark is about its marks, and each fish on the board on its start space or its head start."""
        too_soon = self.swimming and self.travelled - self._travelled_at_hands < LAYING_OUT_SPACES
        if too_soon or not (shark := self.last.shark):
            return False
        if not -MARK_SLACK < self.track.ahead(shark.mouth, 0) < min(self.track.starts.values()) - 1:
            return False
        ahead = {f.colour: int(f.position) - self.track.starts[f.colour] for f in self.placed if f.visible}
        return all(ahead.get(fish) in (0, head_starts.get(fish, 0)) for fish in self.players)

    def off_their_starts(self, starts: Mapping[str, int]) -> tuple[str, ...]:
        return tuple(f.colour for f in self.placed if f.visible and int(f.position) != starts[f.colour])

    @property
    def behind_the_tail(self) -> set[str]:
        """The fish that cannot move, because the shark is on the next space."""
        shark = self.last.shark
        return {
            f.colour
            for f in self.placed
            if shark and -1.5 < self.track.ahead(f.position, shark.mouth - shark.length) <= 0
        }

    @property
    def hands_gone(self) -> bool:
        return self.last.t - self.hands_t >= HANDS_GONE_SECONDS

    @property
    def hands_for(self) -> float:
        """For how many seconds there has been a hand over the track without a break."""
        return self.last.t - self._clear_t
