"""Head starts, small players and the choice for young children."""

from collections import Counter

import pytest

from sharkboard.game.commands import Park, Start, Stop
from sharkboard.game.equipment import Equipment
from sharkboard.game.events import CalledAgain, HeadStarts, Moved, Reminder, Roll
from sharkboard.game.head_starts import head_starts
from sharkboard.game.lineup import start_of
from sharkboard.game.referee import Referee
from sharkboard.protocol.errors import SharkboardError
from sharkboard.protocol.options import Options
from sharkvision.sighting import Patch, Track
from tests.game.evening import BOX, TRACK, Evening

TWO = ("red", "blue")


def asked(**arguments):
    return start_of(arguments, Equipment(BOX, track=TRACK), Options())


@pytest.mark.parametrize(
    "typed", ["red=3,blue=1", " Rød = 3; blå: 1 ", "red 3 and blue 1, green=0", {"red": 3, "blue": 1}]
)
def test_a_head_start_is_read_as_people_type_it(typed):
    assert asked(head_start=typed).options["head_start"] == {"red": 3, "blue": 1}


@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        ("red", "like red=3"),
        ("red=-1", "like red=3"),
        ("red=1.5", "like red=3"),
        ("mauve=1", "is no colour"),
        ("white=1", "There is no white fish"),
        ("red=12", "11 spaces at most"),
    ],
)
def test_a_wrong_head_start_is_refused_with_its_cure(typed, cure):
    with pytest.raises(SharkboardError, match=cure):
        asked(head_start=typed)


@pytest.mark.parametrize(
    ("spaces", "options", "red", "blue"),
    [
        (24, {}, 5, 5),
        (24, {"head_start": "red=3"}, 8, 5),
        (24, {"young": True}, 12, 12),
        (24, {"young": True, "head_start": "red=3"}, 15, 12),
        (24, {"young": True, "head_start": "red=6"}, 16, 10),
        (12, {"young": True, "head_start": "red=6"}, 8, 5),
        (8, {"young": True}, 5, 5),
    ],
)
def test_where_the_fish_start(spaces, options, red, blue):
    ahead = head_starts(Options(**options), Equipment(BOX, track=Track(spaces, TRACK.starts)))
    assert (5 + ahead.get("red", 0), 5 + ahead.get("blue", 0)) == (red, blue)


def test_a_head_start_is_no_move_and_a_forgotten_one_gets_a_reminder():
    evening = Evening(TWO, referee=Referee, head_start="red=3,blue=2")
    evening.put("red", 8.5)
    evening.start().wait(1)
    assert [(told.kind, told.fish) for told in evening.events_of(Reminder)] == [("head_start", "blue")]
    assert "red" not in [move.fish for move in evening.events_of(Moved)]


@pytest.mark.parametrize("motor", [False, True])
def test_the_voice_never_sends_hands_to_the_board_before_a_countdown(motor):
    evening = Evening(TWO, motor=motor, head_start="red=3")
    evening.say(Start())
    assert [told.spaces for told in evening.events_of(HeadStarts)] == ([] if motor else [{"red": 3}])


@pytest.mark.slow
def test_the_dice_for_the_young_are_fair_and_have_only_the_colours_that_are_in():
    faces = Counter()
    for seed in range(12):
        evening = Evening(("red", "green", "blue"), seed=seed, young=True, pace="fast", faces="red,red,blank")
        evening.speed = 1.0
        evening.start().swallow("green")
        evening.events.clear()
        evening.wait(40)
        faces.update(face for roll in evening.events_of(Roll) for face in roll.colours)
    assert set(faces) == set(TWO)
    assert abs(faces["red"] - faces["blue"]) < 3 * faces.total() ** 0.5


def test_of_real_dice_the_young_hear_only_the_colours_that_are_in():
    evening = Evening(TWO, young=True, dice="camera").start()
    evening.throw("red", "green")
    assert [roll.called for roll in evening.events_of(Roll)] == [("red",)]


@pytest.mark.parametrize("meanwhile", ["nothing", "a move", "a hand", "not small"])
def test_a_small_player_is_called_again_once_and_only_if_the_fish_stands_untouched(meanwhile):
    evening = Evening(TWO, dice="camera", small="blue" if meanwhile == "not small" else "red").start()
    evening.throw("red", "red")
    thrown = evening.now
    evening.wait(2)
    if meanwhile == "a move":
        evening.move("red", 2)
    elif meanwhile == "a hand":
        evening.view.at = lambda place, lane: Patch(0.5, 0, 0.5, 0.5)
    evening.wait(8)
    again = [(told.fish, told.spaces, round(told.t - thrown)) for told in evening.events_of(CalledAgain)]
    assert again == ([("red", 2, 3)] if meanwhile == "nothing" else [])


@pytest.mark.parametrize(
    ("options", "told"),
    [
        ({"head_start": "green=3"}, []),
        ({"head_start": "red=2,green=3"}, [({"red": 2}, False)]),
        ({"head_start": "red=2,blue=2"}, [({"red": 2, "blue": 2}, True)]),
        ({"head_start": "green=3", "young": True}, [({"red": 7, "blue": 7}, True)]),
    ],
)
@pytest.mark.parametrize("when", ["at the start", "after parking"])
def test_head_starts_are_told_only_for_the_fish_that_play(when, options, told):
    evening = Evening(TWO, motor=when == "after parking", **options)
    if when == "after parking":
        evening.start().say(Stop())
        evening.say(Park())
    else:
        evening.say(Start())
    assert [(one.spaces, one.all_alike) for one in evening.events_of(HeadStarts)] == told


def test_a_fish_that_is_moved_up_to_its_head_start_is_not_told_off():
    evening = Evening(head_start={"red": 3}).start()
    evening.move("red", -3)
    evening.move("red", 3)
    assert [reminder.kind for reminder in evening.events_of(Reminder)] == ["head_start"]
