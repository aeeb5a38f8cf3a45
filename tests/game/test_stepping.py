"""The start of an untouched toy, the pace and parking, with a shark that steps and rests."""

from itertools import pairwise

import pytest

from sharkboard.game.commands import Park
from sharkboard.game.events import Resumed, Started
from sharkboard.game.phase import Phase
from sharkboard.game.swimming import STOPPED_SECONDS
from sharkboard.simulator.gait import Gait, SteppingGait
from tests.game.evening import Evening
from tools.games.faults import STOPPING, name_in_play
from tools.games.playing import play

GAITS = pytest.mark.parametrize("gait", [Gait(), SteppingGait()], ids=["steady", "stepping"])


@GAITS
def test_an_untouched_toy_starts_between_two_hands_and_plays_on_through_its_rests(gait):
    table = Evening(motor=False)
    table.gait, table.hands, table.switched_on = gait, True, True
    table.wait(0.4)
    table.hands = False
    table.wait(1.1)
    assert table.phase is Phase.PLAYING
    table.hands = True
    table.wait(20)
    assert (table.phase, len(table.events_of(Started)), table.events_of(Resumed)) == (Phase.PLAYING, 1, [])
    table.switched_on = False
    assert table.until(lambda: table.phase is Phase.WAITING) < 1 / table.speed + STOPPED_SECONDS


@GAITS
def test_an_untouched_toy_starts_under_an_arm_that_never_leaves(gait):
    table = Evening(motor=False)
    table.gait, table.hands, table.switched_on = gait, True, True
    assert 4 < table.until(lambda: table.phase is Phase.PLAYING) < 6.5


@GAITS
def test_quick_children_get_their_throws_at_an_even_pace(gait):
    table = Evening()
    table.gait = gait
    table.start()
    times = []
    for _ in range(20):
        table.obey(table.next_roll())
        times.append(table.now)
    gains = [table.speed * (later - earlier) for earlier, later in pairwise(times[4:])]
    assert 0.6 <= sum(gains) / len(gains) < 0.66
    assert max(gains) < 0.85


@pytest.mark.parametrize("speed", [0.3, 0.6])
@pytest.mark.parametrize("mouth", [20.1, 20.4, 20.7, 20.95])
def test_it_parks_at_any_point_of_a_step(speed, mouth):
    table = Evening(())
    table.gait, table.speed, table.mouth = SteppingGait(), speed, mouth
    table.wait(1)
    table.say(Park())
    table.until(lambda: table.phase is Phase.IDLE)
    assert table.mouth == pytest.approx(23.9, abs=0.3)


@pytest.mark.parametrize("pace", ["gentle", "normal", "fast"])
@pytest.mark.slow
def test_simulated_games_end_right_with_no_guard_tripped(pace):
    for seed in range(3):
        assert play(seed, 2 + seed, game={"pace": pace}, simulator={"shark": "stepping"}).faults == []


@pytest.mark.slow
def test_so_does_one_through_real_vision():
    assert play(1, 2, drawn=True, fast_start=True, simulator={"shark": "stepping"}).faults == []


@pytest.mark.parametrize("fault", STOPPING)
def test_each_fault_that_sets_in_during_a_game_is_named(fault):
    assert name_in_play(fault, 1, simulator={"shark": "stepping"})[0] == fault
