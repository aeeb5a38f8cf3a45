"""One test or more for each rule of the sheet, named by its number."""

from collections import Counter

import pytest

from sharkboard.game.commands import MarkEaten, RefusedError, Start
from sharkboard.game.events import Countdown, Doubt, Eaten, Moved, Reminder, Roll, Spared, Started, Turn
from sharkboard.game.phase import Phase
from sharkboard.game.referee import Referee
from sharkvision.sighting import Patch
from tests.game.evening import BOX, Evening
from tools.games.playing import play


def reminders(evening):
    return [(reminder.kind, reminder.fish) for reminder in evening.events_of(Reminder)]


@pytest.mark.parametrize("count", [2, 3, 4])
def test_r1_two_to_four_play_with_the_fish_on_the_board(count):
    assert Evening(BOX[:count]).start().events_of(Started)[0].fish == BOX[:count]


def test_r1_one_fish_is_no_game():
    evening = Evening(["red"])
    with pytest.raises(RefusedError, match="Fewer than two"):
        evening.say(Start())
    assert evening.phase is Phase.IDLE


def test_r1_a_fish_starts_on_its_own_space():
    evening = Evening()
    evening.put("green", 7.5)
    assert reminders(evening.start()) == [("wrong_start", "green")]


def test_r2_the_second_mark_makes_the_first_bite_come_sooner():
    usual, fast = (play(3, fast_start=mark) for mark in (False, True))
    first_bite = [next(e.t for e in game.events if isinstance(e, Eaten)) for game in (usual, fast)]
    assert first_bite[1] < first_bite[0] - 2
    assert usual.faults == fast.faults == []


def test_r3_the_shark_is_switched_on_after_a_countdown_and_then_runs_by_itself():
    evening = Evening()
    evening.say(Start())
    assert evening.until(lambda: evening.motor) >= 3
    assert [count.left for count in evening.events_of(Countdown)] == [3, 2, 1]
    for _ in range(400):
        evening.tick()
        assert evening.motor


def test_r4_two_fair_dice_are_thrown_and_both_colours_called():
    rolls = []
    for seed in range(60):
        evening = Evening(camera=False, pace="fast", seed=seed).start()
        evening.wait(20)
        rolls += evening.events_of(Roll)
    assert all(roll.called == roll.colours and len(roll.called) == 2 for roll in rolls)
    pairs, expected = Counter(roll.colours for roll in rolls), len(rolls) / 16
    assert len(pairs) == 16
    assert sum((count - expected) ** 2 / expected for count in pairs.values()) < 37.7  # chi-square, p = 0.001


def test_r5_a_called_fish_moves_one_space_and_no_other_does():
    evening = Evening(dice="camera").start()
    evening.throw("red", "blue")
    evening.move("red")
    assert [(m.fish, m.steps) for m in evening.events_of(Moved)] == [("red", 1)]
    assert reminders(evening) == []
    evening.move("blue", 2)
    evening.move("green")
    assert reminders(evening) == [("too_far", "blue"), ("not_called", "green")]


def test_r6_a_double_is_called_twice_and_is_worth_two_spaces():
    evening = Evening(faces=("red",)).start()
    evening.speed = 5
    assert evening.next_roll().called == ("red", "red")
    evening.move("red")
    evening.wait(1)
    assert len(evening.events_of(Roll)) == 1
    evening.move("red")
    assert len(evening.events_of(Roll)) == 2
    assert reminders(evening) == []


def test_r7_the_dice_are_thrown_again_as_soon_as_the_fish_have_moved():
    evening = Evening().start()
    roll = evening.next_roll()
    evening.wait(2.5)
    assert evening.events_of(Roll) == [roll]
    evening.obey(roll)
    assert len(evening.events_of(Roll)) == 2


def test_r8_the_thrower_goes_on_after_their_own_fish_is_eaten():
    evening = Evening(dice="camera").start()
    thrower = evening.game.chase.throws.thrower
    evening.swallow(thrower)
    evening.throw("green", "blue")
    evening.wait(5)
    assert evening.events_of(Roll)[0].called == ("green", "blue")
    assert evening.game.chase.throws.thrower == thrower
    assert evening.events_of(Turn) == []


def test_r9_the_dice_pass_on_after_each_throw_and_its_moves():
    evening = Evening(BOX[:3], dice="camera", pass_dice=True).start()
    evening.swallow("yellow")
    for turns in range(4):
        evening.throw("red", "green")
        evening.move("red")
        assert len(evening.events_of(Turn)) == turns
        evening.move("green")
    assert [turn.fish for turn in evening.events_of(Turn)] == ["yellow", "green", "red", "yellow"]


def test_r10_a_hand_left_on_the_board_gets_a_reminder_and_puts_nobody_out():
    evening = Evening().start()
    for _ in range(4):
        evening.hands = True
        evening.wait(2)
        evening.hands = False
        evening.tick()
    assert reminders(evening) == []
    evening.hands = True
    evening.wait(7)
    assert reminders(evening) == [("hand", None)]
    assert evening.alive == BOX


def with_red_nearest():
    evening = Evening(referee=Referee)
    evening.put("red", 2.5)
    return evening.start()


def close_the_mouth(evening, fish, to):
    """The other fish stand further on. The shark swims until it has covered this share of this one."""
    shown = evening.fish[fish]
    while (covered := (evening.mouth - shown.place) / shown.length + 0.5) < to:
        if covered > 0.95:
            evening.fish.pop(fish, None)
        evening.view.at = lambda place, lane: Patch(0, 1) if place < evening.mouth else Patch()
        evening.tick()
    evening.speed = 0
    evening.wait(0.3)


def test_r11_a_fish_that_the_mouth_covers_completely_is_out():
    evening = with_red_nearest()
    close_the_mouth(evening, "red", to=1.6)
    assert [eaten.fish for eaten in evening.events_of(Eaten)] == ["red"]
    assert evening.alive == BOX[1:]


def test_r12_a_fish_that_is_only_partly_covered_is_still_in():
    evening = with_red_nearest()
    close_the_mouth(evening, "red", to=0.9)
    evening.wait(5)
    assert evening.alive == BOX
    assert evening.events_of(Eaten | Doubt) == []


def test_r13_an_eaten_fish_stays_eaten_even_if_it_is_put_back():
    evening = Evening().start()
    evening.swallow("red")
    evening.call(Spared(evening.now, "red", "referee"))
    evening.move("red", 3)
    evening.swallow("red")
    assert evening.alive == BOX[1:]
    assert len(evening.events_of(Eaten)) == 1
    assert evening.events_of(Moved) == []


def test_r14_the_last_fish_wins_and_the_shark_stops():
    evening = Evening().start()
    for fish in ("red", "blue", "yellow"):
        assert evening.verdicts == []
        evening.swallow(fish)
        evening.wait(2)
    assert evening.verdicts == ["green"]
    assert not evening.motor


def test_r15_the_last_two_eaten_together_draw_and_a_new_round_is_played():
    evening = Evening(BOX[:3]).start()
    evening.swallow("red")
    evening.wait(3)
    evening.swallow("yellow")
    evening.wait(0.3)
    evening.swallow("green")
    assert evening.verdicts == [("yellow", "green")]
    evening.take_off("red")
    assert evening.start().alive == ("yellow", "green")


def test_r15_without_a_camera_the_same_players_play_the_new_round():
    evening = Evening(camera=False).start("green", "blue")
    evening.say(MarkEaten(("green", "blue")))
    assert evening.verdicts == [("green", "blue")]
    assert evening.start().alive == ("green", "blue")


def test_r16_a_doubt_stops_the_shark_and_agreement_eats_the_fish():
    evening = Evening().start()
    evening.wait(3)
    evening.unclear("red")
    assert [doubt.fish for doubt in evening.events_of(Doubt)] == ["red"]
    assert not evening.motor
    evening.say(MarkEaten())
    assert [(eaten.fish, eaten.by) for eaten in evening.events_of(Eaten)] == [("red", "people")]


def test_r16_without_agreement_the_fish_is_in_and_play_goes_on_once_the_hands_are_gone():
    evening = Evening().start()
    evening.wait(3)
    evening.unclear("red")
    evening.hands = True
    evening.swallow("red")  # The question is the players' now.
    evening.wait(20)
    assert [(spared.fish, spared.by) for spared in evening.events_of(Spared)] == [("red", "silence")]
    assert not evening.motor
    evening.hands = False
    assert 3 <= evening.until(lambda: evening.motor) < 4.5
    assert evening.alive == BOX
