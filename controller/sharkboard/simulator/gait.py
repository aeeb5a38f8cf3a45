"""How the simulated shark gets along: steadily, or in steps as in US patent 4,938,481.

`turns` counts the turns of the cam, which the motor drives at one turn a space. The shares are guesses.
"""

import math

_REARS, _ADVANCES, _DROPS = (0.05, 0.27), (0.22, 0.62), (0.58, 0.7)
"""From and to, as shares of a turn. For what is left of it the shark rests."""
_LOADED = 0.66
_IDLE_LOAD = 0.6


class Gait:
    """A shark that swims steadily."""

    def advance(self, turns: float) -> float:
        """The spaces covered after so many turns."""
        return turns

    def turns_at(self, advance: float) -> float:
        """The inverse of `advance`: the turns after which it first has come so far."""
        return advance

    def rearing(self, turns: float) -> float:
        """How far the head is raised: from 0, flat on the board, to 1."""
        return 0.0

    def load(self, turns: float) -> float:
        """The load on the motor, as a share of its mean."""
        return 1.0


class SteppingGait(Gait):
    def advance(self, turns: float) -> float:
        return math.floor(turns) + _eased(turns % 1, *_ADVANCES)

    def turns_at(self, advance: float) -> float:
        start, end = _ADVANCES
        steps = math.ceil(advance) - 1
        return steps + start + (end - start) * math.acos(1 - 2 * (advance - steps)) / math.pi

    def rearing(self, turns: float) -> float:
        return _eased(turns % 1, *_REARS) - _eased(turns % 1, *_DROPS)

    def load(self, turns: float) -> float:
        effort = math.sin(math.pi * min(turns % 1 / _LOADED, 1.0)) ** 2
        return _IDLE_LOAD + effort * 2 * (1 - _IDLE_LOAD) / _LOADED


def _eased(share: float, start: float, end: float) -> float:
    return (1 - math.cos(math.pi * min(max((share - start) / (end - start), 0.0), 1.0))) / 2
