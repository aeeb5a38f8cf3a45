from itertools import pairwise

import pytest

from sharkboard.game.commands import Pause, Resume
from sharkboard.game.events import Reminder, Roll
from sharkvision.sighting import BLANK
from tests.game.evening import BOX, Evening


def gains(evening, throws):
    """The spaces that the shark swims in each throw, with children who move in no time."""
    places = []
    for _ in range(throws + 1):
        roll = evening.next_roll()
        places.append(evening.mouth)
        evening.obey(roll)
    return [later - earlier for earlier, later in pairwise(places)]


@pytest.mark.parametrize("pace", ["gentle", "normal", "fast"])
def test_the_shark_gains_at_least_six_tenths_of_a_space_in_a_throw(pace):
    assert all(0.599 <= gain < 0.65 for gain in gains(Evening(pace=pace).start(), 10))


def test_dice_that_favour_one_fish_raise_the_pace_to_match():
    assert min(gains(Evening(faces=("red", "red", "green", "blue")).start(), 5)) >= 1.099


@pytest.mark.slow
def test_the_pace_rises_after_two_minutes_of_play_and_not_during_a_pause():
    evening = Evening().start()
    evening.say(Pause())
    evening.wait(200)
    evening.say(Resume())
    assert max(gains(evening, 3)) < 0.65
    evening.wait(150)
    assert min(gains(evening, 3)) > 1.2


@pytest.mark.parametrize(("pace", "seconds"), [("gentle", 7), ("normal", 4), ("fast", 1.5)])
def test_a_child_who_dawdles_holds_up_the_dice_only_so_long(pace, seconds):
    evening = Evening(pace=pace).start()
    first, second = evening.next_roll(), evening.next_roll()
    assert second.t - first.t == pytest.approx(seconds, abs=0.11)


def test_the_gentle_shark_rests_until_the_next_throw():
    evening = Evening(pace="gentle").start()
    roll = evening.next_roll()
    evening.wait(5)
    assert not evening.motor
    assert evening.mouth == pytest.approx(0.6, abs=0.05)
    evening.obey(roll)
    assert evening.motor


@pytest.mark.slow
def test_the_gentle_game_goes_on_when_the_pace_rises_during_a_rest():
    evening = Evening(pace="gentle").start()
    evening.wait(160)
    assert evening.now - evening.events_of(Roll)[-1].t < 7.1


def test_the_gentle_shark_does_not_rest_in_the_middle_of_a_bite():
    evening = Evening(pace="gentle").start()
    evening.bite("red")
    evening.wait(1.9)
    assert evening.motor


def test_without_a_camera_the_pace_is_steady():
    evening = Evening(camera=False).start()
    evening.wait(20)
    assert {round(b.t - a.t, 1) for a, b in pairwise(evening.events_of(Roll))} <= {2.5, 2.6}
    assert len(evening.events_of(Roll)) == 8


def test_the_pi_throws_only_when_the_speaker_is_free():
    evening = Evening().start()
    evening.speaker_free = False
    evening.wait(10)
    assert evening.events_of(Roll) == []


@pytest.mark.parametrize(("skip", "called"), [(False, {"red", "green", "white"}), (True, {"red"})])
def test_absent_colours_are_called_unless_skipped_and_blanks_never(skip, called):
    evening = Evening(("red", "blue"), faces=("red", "green", "white", BLANK), skip_absent=skip).start()
    evening.wait(100)
    assert {colour for roll in evening.events_of(Roll) for colour in roll.called} == called
    assert any(BLANK in roll.colours for roll in evening.events_of(Roll))


def test_a_fish_behind_the_tail_is_not_waited_for():
    evening = Evening(faces=("red", BLANK, BLANK, BLANK), seed=2)
    evening.put("red", 20.5)
    evening.start(*evening.fish)
    first, second = evening.next_roll(), evening.next_roll()
    assert "red" in first.colours
    assert second.t - first.t < 2


def test_a_shoved_fish_and_a_late_child_have_made_no_wrong_move():
    evening = Evening(dice="camera").start()
    evening.move("green", shoved=True)
    evening.throw("red", "blue")
    evening.throw("red", "yellow")
    evening.move("red", 2)
    assert evening.events_of(Reminder) == []


@pytest.mark.parametrize(("dice", "rolls"), [("camera", 2), ("people", 0)])
def test_real_dice_are_announced_only_when_the_camera_is_to_read_them(dice, rolls):
    evening = Evening(dice=dice).start()
    evening.throw("red", "blue")
    evening.throw("red", "blue")
    evening.move("green" if dice == "people" else "red")
    evening.wait(10)
    assert len(evening.events_of(Roll)) == rolls
    assert evening.events_of(Reminder) == []


def test_the_same_seed_gives_the_same_dice():
    def dice(seed):
        evening = Evening(BOX, seed=seed).start()
        return [evening.next_roll().colours for _ in range(8)]

    assert dice(1) == dice(1) != dice(2)
