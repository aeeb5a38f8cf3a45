"""How children begin again with the untouched toy. The real referee follows their fish."""

import pytest

from sharkboard.game.events import Started
from sharkboard.game.referee import Referee
from tests.game.evening import Evening

TWO = ("red", "blue")


def switched_on(fish, seconds):
    evening = Evening(fish, motor=False, referee=Referee)
    evening.switched_on = True
    evening.wait(seconds)
    return evening


def lineups(evening):
    return [start.fish for start in evening.events_of(Started)]


def by_hand(evening, *, on, shark=None, **places):
    """Works the switch, puts the shark and the fish somewhere, and leaves the table alone for a while."""
    evening.hands, evening.switched_on = True, on
    evening.wait(0.5)
    evening.mouth = evening.mouth if shark is None else shark
    for fish, place in places.items():
        evening.put(fish, place)
    evening.hands = False
    evening.wait(3)


def flee(evening, spaces):
    """The fish keep their lead, a space at a time."""
    for step in range(1, spaces + 1):
        evening.until(lambda step=step: evening.mouth >= step)
        for fish in evening.fish:
            evening.put(fish, (5.5 + step) % 24)


@pytest.mark.parametrize("on", [False, True])
@pytest.mark.parametrize("spaces", [6, 13, 19])
def test_children_begin_again_from_anywhere_with_nobody_eaten(spaces, on):
    evening = switched_on(TWO, 1)
    flee(evening, spaces)
    by_hand(evening, on=on, shark=0, red=5.5, blue=5.5)
    by_hand(evening, on=True)
    assert (lineups(evening), evening.game.chase.throws.steps) == ([TWO, TWO], {"red": 0, "blue": 0})


@pytest.mark.parametrize("on", [False, True])
def test_fish_that_run_a_whole_lap_play_on(on):
    evening = switched_on(TWO, 1)
    flee(evening, 24)
    by_hand(evening, on=on)
    by_hand(evening, on=True)
    assert (lineups(evening), evening.game.chase.throws.steps) == ([TWO], {"red": 24, "blue": 24})
