"""Where one fish is: a hidden Markov model in continuous time, fed with sightings.

A fish that shows is on its place, or at the mouth between fingers. Once it does not, the probability flows
between the states at the rates below, and drains from each that should have shown by now.
Rates are per second.
"""

import math
from enum import Enum, auto
from itertools import pairwise

from sharkvision.sighting import Fish


class State(Enum):
    ON_PLACE = auto()
    IN_HAND = auto()
    PUT_DOWN = auto()
    """Further on, where people hide it."""
    PUSHED = auto()
    OFF_BOARD = auto()
    EATEN = auto()
    EATEN_FURTHER_ON = auto()


HANDLED = 3.0  # a child takes hold of a fish, or lets go, in a third of a second
HANDLED_NEARBY = 1.0  # at a slant, the shark's head can hide the fingers
HANDLED_UNSEEN = 0.005
FOUND = 7.0  # a fish in a hand or put down shows, once the track ahead is in plain view
CARRY_SECONDS = 3.0  # a child may hold a snatched fish out of the picture for this long
BRIEF_CARRY_SECONDS = 0.75  # when the hand has put down a neighbour, or has not hidden the fish
KEPT_SHARE = 0.005  # of hands that leave: those that take the fish with them
PUSHED_SHOWS = 2.5  # a pushed fish shows its nose at each chomp
PUSHED_SHARE, STILL_PUSHED_SHARE = 0.08, 0.7  # of fish that vanish at the mouth; of those last seen pushed
EMPTY_PLACE = 10.0  # how fast a place that looks empty is believed to be so
COVERING = 1.5  # fish lengths a second: a faster mouth is reared in mid-step, or mixed up with a sleeve
NEXT_SPACE = 1.5  # spaces from a fish's middle to its nose after a move of one

# Against the share that is covered, which is measured to about 0.2.
GRASP = ((0.35, 1.0), (0.8, 0.2), (0.95, 0.0))  # what may be left for a hand to take hold of
# Within that error of 1 a stepping shark may rest short of the bite, so a call takes about as long as a rest.
SWALLOWING = ((0.92, 0.0), (1.02, 2.7), (1.15, 2.9), (1.3, 16.0))
SHOWS_THOUGH_EATEN = ((0.85, 0.0), (1.3, 1.0))  # through the open jaw, or under the lip at a slant


class Whereabouts:
    def __init__(self) -> None:
        self.belief = dict.fromkeys(State, 0.0) | {State.ON_PLACE: 1.0}
        self._carry = 0.0
        """Seconds for which a hand that took it need not show."""
        self._covered = 0.0
        """The share that the mouth has settled on."""
        self._spared = False
        """It was ruled not to be eaten while out of sight, and has not been seen since."""

    @property
    def likeliest(self) -> State:
        return max(State, key=self.belief.__getitem__)

    @property
    def eaten(self) -> float:
        return self.belief[State.EATEN] + self.belief[State.EATEN_FURTHER_ON]

    @property
    def may_be_held(self) -> bool:
        """A hand that could have taken it has not had time to put it down."""
        return self._carry > 0

    def seen(self, fish: Fish, *, pushed: bool) -> None:
        """Its place is known again. Deep in the jaws, what has been swallowed stays so."""
        deep = _between(SHOWS_THOUGH_EATEN, fish.covered)
        eaten = self.belief[State.EATEN] * deep * (not pushed)
        held = self.belief[State.IN_HAND] * (fish.reached and fish.covered > 0)  # between the fingers
        rest = 1 - eaten - held
        along = rest * (STILL_PUSHED_SHARE if pushed else PUSHED_SHARE * (fish.covered > 0) * (1 - deep))
        self.belief, self._carry, self._spared = dict.fromkeys(State, 0.0), 0.0, False
        self.belief |= {
            State.ON_PLACE: rest - along,
            State.IN_HAND: held,
            State.PUSHED: along,
            State.EATEN: eaten,
        }

    def handle(self, fish: Fish, seconds: float) -> None:
        """What people may have done since the last frame. A fish that shows may do so between fingers."""
        near = HANDLED if fish.reached else HANDLED_NEARBY if fish.approached else HANDLED_UNSEEN
        self._exchange(State.ON_PLACE, State.IN_HAND, near * _between(GRASP, self._covered) * seconds)
        self._carry = max(self._carry - seconds, 0)
        if fish.reached:
            self._carry = CARRY_SECONDS * _between(GRASP, fish.covered) ** 2
        if fish.visible:
            self._carry = min(self._carry, BRIEF_CARRY_SECONDS)
        elif fish.missing and fish.escape_hidden:  # it has been lifted, and this hand may still hold it
            self._carry = CARRY_SECONDS
        self._flow(State.PUSHED, State.IN_HAND, near * seconds)
        if fish.escape_hidden:
            self._exchange(State.IN_HAND, State.PUT_DOWN, HANDLED * seconds)

    def spare(self) -> None:
        """It was ruled not to be eaten, so the hand that was at it has taken it."""
        self._spared = True
        for state in (State.ON_PLACE, State.EATEN, State.EATEN_FURTHER_ON):
            self._flow(state, State.IN_HAND, math.inf)

    def hand_was_busy(self) -> None:
        """The hand that came near has put down a neighbour, so this fish is hardly being held as well."""
        self._carry = min(self._carry, BRIEF_CARRY_SECONDS)

    def cover(self, fish: Fish, seconds: float) -> None:
        self._covered = min(fish.covered, self._covered + COVERING * seconds)

    def bite(self, passed: float, seconds: float) -> None:
        """What the shark does, with its mouth `passed` spaces beyond the fish's place."""
        self._flow(State.ON_PLACE, State.EATEN, _between(SWALLOWING, self._covered) * seconds)
        if passed > NEXT_SPACE and not self._spared:
            self._flow(State.PUT_DOWN, State.EATEN_FURTHER_ON, HANDLED * seconds)

    def look(self, fish: Fish, seconds: float) -> None:
        """What it means that the fish is out of sight."""
        if fish.missing:
            self._drain(EMPTY_PLACE * seconds, State.ON_PLACE, State.EATEN, State.PUSHED)
        if not fish.reached:
            self._drain(PUSHED_SHOWS * seconds, State.PUSHED)
        if not fish.reached and not fish.escape_hidden:
            self._drain(FOUND * seconds, State.PUT_DOWN)
            if not self._carry:
                self._flow(State.IN_HAND, State.OFF_BOARD, KEPT_SHARE * FOUND * seconds)
                self._drain(FOUND * seconds, State.IN_HAND)
        total = sum(self.belief.values())
        self.belief = {state: share / total for state, share in self.belief.items()}

    def _flow(self, source: State, target: State, amount: float) -> None:
        moved = self.belief[source] * -math.expm1(-amount)
        self.belief[source] -= moved
        self.belief[target] += moved

    def _exchange(self, one: State, other: State, amount: float) -> None:
        moved = (self.belief[one] - self.belief[other]) / 2 * -math.expm1(-2 * amount)
        self.belief[one] -= moved
        self.belief[other] += moved

    def _drain(self, amount: float, *states: State) -> None:
        for state in states:
            self.belief[state] *= math.exp(-amount)


def _between(points: tuple[tuple[float, float], ...], x: float) -> float:
    for (x0, y0), (x1, y1) in pairwise(points):
        if x < x1:
            return y0 + (y1 - y0) * max(x - x0, 0) / (x1 - x0)
    return points[-1][1]
