"""What happens at a real table and not in the recorded games, on invented ones."""

from random import Random

import pytest

from sharkboard.game.scene import Scene
from sharkboard.simulator.drawing.painter import Painter
from sharkboard.simulator.players import Players
from sharkboard.simulator.world import World
from sharkvision.frame import Frame
from sharkvision.observer import Observer
from tests.vision.invented import learned, refereed
from tests.vision.table import named
from tools.footage.film import Film
from tools.footage.variety import invent

pytestmark = pytest.mark.film


def known(reason):
    return pytest.mark.xfail(raises=AssertionError, reason=f"{reason} (docs/internals/vision.md)")


def assert_called_right(events, truth, late=1.5):
    assert [sorted(event.fish) for event in named(events, "start")] == [sorted(truth["players"])]
    eaten = {event.fish: event.t for event in named(events, "eaten")}
    middles = {bite["fish"]: bite["t"] + (late - 0.75) / 2 for bite in truth["eaten"]}
    assert eaten == pytest.approx(middles, abs=(late + 0.75) / 2)


def assert_each_throw_read_once(events, truth):
    thrown = [roll["colours"] for roll in truth["rolls"] if roll["t"] < truth["decided"] - 1]
    assert [sorted(event.colours) for event in named(events, "roll")][: len(thrown)] == thrown


@pytest.mark.parametrize("hazard", ["shoved", "dragged", "dropped", "hidden"])
def test_only_a_covered_fish_is_eaten_and_each_throw_is_read_once(hazard):
    events, truth = refereed(1, 0, (hazard, "three"))
    assert_called_right(events, truth)
    assert_each_throw_read_once(events, truth)


@pytest.mark.parametrize(
    ("seed", "game"),
    [
        pytest.param(12, 1, id="a blue fish on its blue spot in blue water"),
        pytest.param(19, 2, id="a black fish, and one that is dragged deep in the jaws"),
        pytest.param(25, 2, id="a blue fish is snatched from a blue shark that drags it"),
        pytest.param(211, 2, id="a white fish is dragged over a white line"),
        pytest.param(49, 2, id="the fish were learned in glare"),
    ],
)
def test_a_fish_that_is_hard_to_see_plays_and_lives(seed, game):
    assert_called_right(*refereed(seed, game))


def test_a_dragged_fish_that_is_mostly_eyes_and_gleam_lives():
    assert_called_right(*refereed(68, 12, ("dragged", "anew")))


def test_a_bite_between_two_hands_is_called_within_the_scorers_limit():
    assert_called_right(*refereed(117, 11, ("dragged", "three")))


def test_the_water_between_two_fish_is_not_learned_as_a_black_one():
    events, truth = refereed(117, 11, ("dragged", "three"))
    assert [sorted(event.fish) for event in named(events, "start")] == [sorted(truth["players"])]
    assert [event.fish for event in named(events, "eaten")] == [bite["fish"] for bite in truth["eaten"]]


def test_a_fish_put_back_on_a_start_spot_of_its_colour_is_followed_there():
    design = invent(12)
    world = World(design.toy)
    world.pose, players = design.pose, Players(world, Random(1))
    for colour in design.toy.fish:
        players.put_on_start(colour)
    blue = world.pieces["blue"]
    home, blue.stand = blue.stand, blue.stand._replace(place=blue.stand.place + 2)

    def put_back():
        hand = players.reach_in("blue")
        yield hand.glide(world.spot_of(blue.stand), world.now, 0.5)
        blue.stand = home
        yield from players.put_down(blue, hand, 0.5)
        yield from players.withdraw(hand)

    world.run(put_back(), 2)
    painter, film = Painter(design.toy, design.look), Film(design.look.mount.size, design.sensor, 7.5, 12)
    observer, scene = Observer(learned(12)), Scene(learned(12).track)
    for t in (n / 7.5 for n in range(60)):
        world.drive = float(t > 1)
        world.step(t)
        scene.see(observer.see(Frame(t, film.expose(painter.paint(world, ()), design.light))))
    assert [int(fish.position) for fish in scene.placed if fish.colour == "blue"] == [int(home.place)]


def test_a_head_over_the_shark_leaves_no_ghost_when_it_goes():
    events, truth = refereed(207, 3)
    called = {event.fish: event.t for event in named(events, "eaten")}
    assert called == pytest.approx({bite["fish"]: bite["t"] + 1 for bite in truth["eaten"]}, abs=1.25)


def test_cloth_that_a_knock_uncovers_is_no_pair_of_blank_dice():
    events, truth = refereed(10, 2)
    assert "bump" in truth["hazards"]
    assert_each_throw_read_once(events, truth)


@known("it asks, since a hand was at the fish while half of it showed")
def test_a_bite_just_after_a_hand_is_called_within_the_scorers_limit():
    assert_called_right(*refereed(10, 2))


def test_a_patterned_cloth_under_a_shaking_camera_keeps_no_look_from_the_dice():
    assert_each_throw_read_once(*refereed(505, 2, rough=True))


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(5, id="a grey shark in a dim room"),
        pytest.param(9, id="faint patches for spaces"),
        pytest.param(11, id="faint pools for spaces, at a steep slant"),
    ],
)
def test_a_faint_table_is_learned(seed):
    toy = invent(seed).toy
    assert (learned(seed).track, learned(seed).printed_spaces) == (toy.track, toy.spaces)


def test_a_table_is_learned_although_its_shark_stops_reared_on_the_far_side():
    assert learned(511, rough=True).track.spaces == invent(511).toy.spaces
