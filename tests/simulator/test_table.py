import math
import subprocess
import sys
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sharkboard.game.events import Eaten, Roll
from sharkboard.game.referee import Referee
from sharkboard.game.scene import Scene
from sharkboard.simulator.players import Players
from sharkboard.simulator.simulation import Child
from sharkboard.simulator.table import SimulatedTable
from sharkboard.simulator.toy import Toy
from sharkboard.simulator.world import Result, World
from sharkvision.sighting import BLANK


def started(seed=1, **options):
    table = SimulatedTable(seed, **options)
    table.step(0)
    return table


def watch(table, seconds, drive=None, rate=15):
    start, seen = table.sighting().t, []
    for n in range(1, round(seconds * rate) + 1):
        table.step(start + n / rate, drive)
        seen.append(table.sighting())
    return seen


def fish(sighting, colour):
    return next((one for one in sighting.pieces if one.colours[colour] > 0), None)


def spaces(table):
    """Where each fish is seen. They start on space 5."""
    seen = table.sighting()
    return {colour: int(piece.place) for colour in Toy().fish if (piece := fish(seen, colour))}


def cover(sighting, piece):
    return (Toy().track.ahead(sighting.shark.mouth, piece.place) - piece.setback) / piece.length + 0.5


def test_the_shark_moves_only_as_it_is_driven():
    table = SimulatedTable(1)
    table.step(5000, 1.0)
    start = table.shark
    assert table.track.ahead(start, 0) == pytest.approx(-0.1), "the first step only sets the clock"
    assert watch(table, 3, drive=0.0)[-1].shark.speed == 0
    assert table.shark == start
    shark = watch(table, 5.5, drive=0.5, rate=10)[-1].shark
    assert table.track.ahead(shark.mouth, start) == pytest.approx(1.2)
    assert shark.speed == pytest.approx(0.5 * 24 / 55, rel=0.01)


def test_called_fish_move_with_hands_and_a_delay():
    table = started(players=["red", "blue", "green"])
    table.call(["red", "red"])
    table.call(["blue", "yellow", BLANK])
    seen = watch(table, 4)
    assert spaces(table) == {"red": 7, "blue": 6, "green": 5}
    assert [seen[0].hands, any(one.hands for one in seen), seen[-1].hands] == [False, True, False]
    red = fish(seen[0], "red")
    assert any(one.view.at(red.place, red.lane).person == 1 and not fish(one, "red") for one in seen)
    assert any(one.view.across(7).person for one in seen)


def test_slow_children_take_longer():
    def seconds_to_move(reaction, seed):
        table = started(seed, children={"red": Child(reaction)})
        table.call(["red"])
        return next(one.t for one in watch(table, 8) if (red := fish(one, "red")) and red.place > 6)

    quick, slow = (sum(seconds_to_move(reaction, seed) for seed in range(20)) / 20 for reaction in (0.5, 1.8))
    assert (quick, slow) == pytest.approx((1.7, 3.0), abs=0.3)


def test_players_wait_while_the_game_is_held_up():
    table = started(own_dice=True)
    table.in_play(False)
    table.call(["red"])
    assert not any(one.hands or one.dice for one in watch(table, 5, drive=1.0))
    table.in_play(True)
    assert any(one.dice for one in watch(table, 5, drive=0.0)), "a resting shark holds nobody up"
    assert any(move.fish == "red" for move in table._players.moves)


def test_a_fish_waits_behind_the_tail():
    table = started()
    for _ in range(15):
        table.call(["red", "red"])
        last = watch(table, 3, drive=0.0)[-1]
    assert 0.5 < (last.shark.mouth - last.shark.length) - fish(last, "red").place < 2.5


@pytest.mark.parametrize(("covered", "lives"), [(0.3, True), (0.7, False)])
def test_a_fish_can_be_snatched_only_while_enough_of_it_shows(covered, lives):
    table = started(players=["red", "blue"])
    while cover(seen := watch(table, 1 / 15, drive=1.0)[0], fish(seen, "red")) < covered:
        assert not table.eaten
    table.call(["red"])
    watch(table, 4, drive=0.0)
    watch(table, 1.2, drive=1.0)
    assert ("red" not in table.eaten) == lives


def test_the_measured_cover_passes_one_at_the_true_moment_and_ends_behind_the_tail():
    table = started()
    seen = watch(table, 30, drive=1.0)
    red = fish(seen[0], "red")
    covering = next(one for one in seen if cover(one, red) >= 1)
    assert 0 <= covering.t - table.eaten["red"] < 1 / 15
    assert not fish(covering, "red")
    assert covering.view.at(red.place, red.lane).shark > 0.9
    assert max(cover(one, red) for one in seen if one.view.at(red.place, red.lane).shark) > 4
    assert (seen[-1].view.at(red.place, red.lane).bare, fish(seen[-1], "red")) == (1, None)


def test_behind_the_tail_an_eaten_fish_is_missing_and_its_place_uncovered():
    table = started(players=["red"])
    scene = Scene(table.track)
    for sighting in watch(table, 30, drive=1.0, rate=7.5):
        scene.see(sighting)
    [red] = scene.placed
    assert (red.covered, red.visible, red.missing) == (0, False, True)


@pytest.mark.parametrize(
    ("eaten", "now", "verdict"),
    [
        ([3, None, None], 60, None),
        ([3, 9, None], 9.4, None),
        ([3, 9, None], 9.5, Result("green", 9)),
        ([3, 9, 9.4], 9.4, Result(None, 9.4)),
        ([9.6, 9, 3], 12, Result("red", 9)),
    ],
)
def test_the_verdict_waits_for_the_window(eaten, now, verdict):
    world = World(Toy(), now)
    players = Players(world, Random(0))
    for colour, t in zip(world.toy.fish, eaten, strict=False):
        players.put_on_start(colour).eaten_at = t
    assert world.verdict(0.5) == verdict


def test_a_seed_gives_one_game_whatever_the_steps():
    def eaten(seed, rate):
        table = started(seed, own_dice=True)
        table.switch(True)
        watch(table, 60, rate=rate)
        return table.eaten

    assert eaten(7, 30) == pytest.approx(eaten(7, 2))
    assert eaten(7, 2) != pytest.approx(eaten(8, 2))


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(2, 4), st.integers(14, 32))
@pytest.mark.slow
def test_the_referee_finds_the_truth_in_the_sightings(seed, players, spaces):
    table = started(seed, own_dice=True, players=Toy().fish[:players], spaces=spaces)
    scene = Scene(table.track)
    referee, calls, seen = Referee(scene, table.track.starts), [], []
    table.switch(True)
    while not table.verdict(0.0):
        seen += watch(table, 1 / 15)
    seen += watch(table, 4)
    for sighting in seen:
        scene.see(sighting)
        calls += referee.watch(sighting)
    swallowed = {call.fish: call.covered_at for call in calls if isinstance(call, Eaten)}
    assert swallowed == pytest.approx(table.eaten, abs=0.1)
    assert sum(isinstance(call, Roll) for call in calls) >= 3
    assert seen[-1].shark.speed < 0.01, "the person has switched the toy off"


def test_a_face_of_no_fish_is_blank():
    table = started(own_dice=True, faces=["red", "pink"])
    faces = {face for one in watch(table, 20, drive=0.2) if one.dice for face in one.dice.faces}
    assert faces == {"red", BLANK}


def test_the_table_is_set_up_again():
    table = started(own_dice=True)
    last_throw = max(one.dice.throw for one in watch(table, 40, drive=1.0) if one.dice)
    stopped = table.shark
    table.set_up([], move_shark=False)
    assert (table.sighting().pieces, table.shark) == ((), pytest.approx(stopped))
    table.set_up(["red", "blue"], fast_start=True)
    assert (table.eaten, spaces(table), table.shark) == ({}, {"red": 5, "blue": 5}, pytest.approx(1.9))
    assert next(one.dice.throw for one in watch(table, 3, drive=1.0) if one.dice) > last_throw


@pytest.mark.parametrize("seconds", range(0, 60, 5))
def test_no_fish_is_set_up_in_or_under_the_shark(seconds):
    table = started(players=[])
    watch(table, seconds, drive=1.0, rate=1)
    table.set_up(["red", "blue"], move_shark=False)
    assert [table.sighting().view.at(one.place, one.lane).shark for one in table.sighting().pieces] == [0, 0]
    watch(table, 60, drive=1.0, rate=1)
    assert min(table.eaten.values(), default=math.nan) > seconds + 0.5


@pytest.mark.process
def test_undrawn_games_do_not_import_opencv():
    code = "import sys, sharkboard.simulator.table as t; t.SimulatedTable(1).sighting(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "sharkboard.simulator.world" in modules
    assert "cv2" not in modules


def test_a_stepping_shark_bites_at_the_same_times_whatever_the_size_of_the_steps():
    def bites(seconds):
        table = SimulatedTable(2, stepping=True)
        for n in range(round(30 / seconds)):
            table.step(n * seconds, 1.0)
        return table.eaten

    assert len(bites(0.01)) == 4
    assert bites(1.3) == pytest.approx(bites(0.01))
