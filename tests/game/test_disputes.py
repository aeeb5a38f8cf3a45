"""Draws, doubts and overruling, where the sheet is silent."""

import pytest

from sharkboard.game.commands import MarkEaten, Pause, RaiseDoubt, RefusedError, Resume, Spare
from sharkboard.game.events import Countdown, Doubt, Eaten, Notice, Spared
from sharkboard.game.match import Outcome
from sharkboard.game.phase import Phase
from tests.game.evening import BOX, Evening


def under_way(*fish, **table):
    evening = Evening(fish or BOX, **table).start()
    evening.wait(5)
    return evening


def test_the_shark_runs_until_the_window_for_a_draw_has_closed():
    evening = under_way("red", "blue")
    evening.swallow("red")
    assert evening.until(lambda: not evening.motor) == pytest.approx(0.45, abs=0.06)
    assert evening.verdicts == ["blue"]


@pytest.mark.parametrize(("window", "verdict"), [(0.5, "blue"), (1.0, ("red", "blue"))])
def test_times_of_covering_are_compared_and_not_those_of_the_calls(window, verdict):
    evening = under_way("red", "blue", draw_seconds=window)
    covered_at = evening.now
    evening.bite("red")
    evening.wait(0.7)
    evening.swallow("blue")
    evening.call(Eaten(evening.now, "red", covered_at, confidence=0.8))
    assert evening.verdicts == [verdict]
    assert ("blue" in [eaten.fish for eaten in evening.events_of(Eaten)]) == (verdict != "blue")


@pytest.mark.parametrize(("answer", "verdict"), [(MarkEaten(), ("red", "blue")), (Spare(), "blue")])
def test_the_verdict_waits_for_an_open_doubt(answer, verdict):
    evening = under_way("red", "blue")
    evening.swallow("red")
    evening.bite("blue")
    evening.wait(2)
    evening.unclear("blue", ago=2.05)
    evening.wait(5)
    assert evening.verdicts == []
    evening.say(answer)
    assert evening.verdicts == [verdict]


def test_all_the_remaining_fish_going_together_is_a_draw():
    evening = under_way()
    for fish in BOX:
        evening.swallow(fish)
    assert evening.verdicts == [BOX]


def test_a_pause_does_not_split_a_draw():
    evening = under_way("red", "blue")
    covered_at = evening.now
    evening.bite("red")
    evening.say(Pause())
    evening.wait(30)
    evening.say(Resume())
    evening.until(lambda: evening.motor)
    evening.swallow("blue")
    evening.call(Eaten(evening.now, "red", covered_at, confidence=0.8))
    assert evening.verdicts == [("red", "blue")]


def resumed_after(call, *fish):
    """The referee makes this call about the red fish while the game is paused."""
    evening = under_way(*fish)
    evening.say(Pause())
    evening.wait(2)
    call(evening, "red")
    evening.say(Resume())
    return evening


def test_a_bite_made_by_hand_during_a_pause_eats_nobody():
    evening = resumed_after(Evening.swallow)
    evening.until(lambda: evening.motor)
    evening.wait(1)
    assert evening.alive == BOX


def test_a_fish_that_went_into_the_mouth_during_a_pause_wins_only_if_people_say_so():
    evening = resumed_after(Evening.swallow, "red", "blue")
    evening.wait(10)
    evening.swallow("blue")
    evening.wait(2)
    assert (evening.verdicts, evening.game.doubt.fish) == ([], "red")


@pytest.mark.parametrize("halt", [Pause(), RaiseDoubt("blue")])
def test_an_untouched_toy_that_is_left_to_swim_eats_during_a_pause_or_a_doubt(halt):
    evening = Evening(motor=False)
    evening.switched_on = True
    evening.wait(11)
    evening.say(halt)
    for fish in BOX[:2]:
        evening.wait(3)
        evening.swallow(fish)
    assert evening.alive == BOX[2:]


@pytest.mark.parametrize(("answer", "verdict"), [(MarkEaten(), "blue"), (Spare(), "red")])
def test_silence_makes_no_winner_of_a_hidden_fish_when_the_toy_swims_on_and_eats_the_other(answer, verdict):
    evening = Evening(("red", "blue"), motor=False)
    evening.switched_on = True
    evening.wait(11)
    evening.unclear("red")
    evening.wait(5)
    evening.swallow("blue")
    evening.wait(30)
    assert (evening.verdicts, evening.game.pause_reason) == ([], "doubt")
    evening.say(answer)
    assert evening.verdicts == [verdict]


def test_a_question_from_a_pause_does_not_stop_the_motor_as_soon_as_it_has_started():
    evening = resumed_after(Evening.unclear)
    evening.until(lambda: evening.motor)
    evening.wait(2)
    assert evening.motor


def switched_off():
    evening = Evening(motor=False)
    evening.switched_on = True
    evening.wait(5)
    evening.switched_on = False
    evening.until(lambda: evening.phase is Phase.WAITING)
    evening.wait(3)
    return evening


@pytest.mark.parametrize(("stands_for", "alive"), [(0, BOX[1:]), (3, BOX)], ids=["by itself", "by hand"])
def test_a_bite_of_an_untouched_toy_counts_before_the_camera_is_sure_that_it_swims_again(stands_for, alive):
    evening = switched_off()
    evening.swallow("red")
    evening.wait(stands_for)
    evening.switched_on = True
    evening.wait(2)
    assert (evening.phase, evening.alive) == (Phase.PLAYING, alive)


def test_a_fish_at_the_lip_of_a_toy_that_stands_can_be_eaten_when_it_swims_again():
    evening = switched_off()
    evening.bite("red")
    evening.wait(5)
    evening.switched_on = True
    evening.until(lambda: evening.phase is Phase.PLAYING)
    evening.swallow("red")
    assert evening.alive == BOX[1:]


def test_a_bite_while_the_shark_coasts_to_a_stop_counts():
    evening = under_way()
    evening.say(Pause())
    evening.swallow("red")
    assert evening.alive == BOX[1:]


def test_a_game_whose_verdict_was_corrected_goes_on_only_at_a_persons_word():
    evening = under_way("red", "blue")
    evening.swallow("red")
    evening.wait(1)
    for word in (Spare("red"), Resume()):
        with pytest.raises(RefusedError):
            evening.say(word)
    evening.game.use_outcome(Outcome(("red", "blue"), still_in=("red", "blue")), evening.now)
    evening.wait(20)
    assert (evening.phase, evening.motor) == (Phase.OVER, False)
    evening.say(Resume())
    assert evening.until(lambda: evening.motor) >= 3
    evening.move("red")
    evening.swallow("blue")
    evening.wait(1)
    assert evening.verdicts == ["blue", "red"]


@pytest.mark.parametrize(("answer", "winner"), [(MarkEaten(), "blue"), (Spare(), "red")])
def test_a_spared_fish_that_never_shows_again_wins_only_if_people_say_so(answer, winner):
    evening = under_way("red", "blue")
    evening.unclear("red")
    evening.until(lambda: evening.events_of(Spared))
    evening.until(lambda: evening.motor)
    evening.wait(5)
    evening.swallow("blue")
    evening.wait(30)
    assert (evening.verdicts, evening.phase, evening.game.doubt.fish) == ([], Phase.PAUSED, "red")
    evening.say(answer)
    assert evening.verdicts == [winner]


@pytest.mark.parametrize(("answer", "reason"), [(MarkEaten(), "doubt"), (Spare(), "overruled")])
def test_a_doubt_about_a_call_is_no_overruling_until_it_is_answered_so(answer, reason):
    evening = under_way()
    evening.swallow("red")
    evening.say(RaiseDoubt("red"))
    assert evening.game.pause_reason == "doubt"
    evening.say(answer)
    assert evening.game.pause_reason == reason


def spared_and_running():
    evening = under_way()
    evening.swallow("red")
    evening.say(Spare("red"))
    evening.wait(10)
    evening.say(Resume())
    evening.until(lambda: evening.motor)
    return evening


def test_a_spared_fish_is_safe_until_the_shark_has_run_three_seconds():
    evening = spared_and_running()
    evening.swallow("red")
    assert "red" in evening.alive
    assert evening.until(lambda: evening.referee.reopened == ["red"]) == pytest.approx(3, abs=0.1)
    evening.swallow("red")
    assert "red" not in evening.alive


def test_a_spared_fish_that_has_been_seen_clear_can_be_eaten_at_once():
    evening = spared_and_running()
    evening.call(Spared(evening.now, "red", "referee"))
    evening.swallow("red")
    assert "red" not in evening.alive


def test_anyone_may_raise_a_doubt_and_two_are_asked_in_turn():
    evening = under_way()
    evening.say(RaiseDoubt("green"))
    assert not evening.motor
    evening.say(RaiseDoubt("blue"))
    evening.say(MarkEaten())
    evening.say(Spare())
    assert [doubt.fish for doubt in evening.events_of(Doubt)] == ["green", "blue"]
    assert evening.alive == ("red", "yellow", "blue")


def test_a_doubt_waits_while_the_game_is_paused():
    evening = under_way()
    evening.unclear("red")
    evening.say(Pause())
    evening.wait(60)
    evening.say(Resume())
    evening.wait(9)
    assert evening.game.doubt.fish == "red"


def test_a_hand_that_comes_back_after_a_doubt_starts_the_countdown_again():
    evening = under_way()
    evening.unclear("red")
    evening.say(Spare())
    evening.wait(2.5)
    evening.hands = True
    evening.wait(5)
    assert not evening.motor
    evening.hands = False
    evening.until(lambda: evening.motor)
    assert [count.left for count in evening.events_of(Countdown)][-3:] == [3, 2, 1]
    assert [notice.kind for notice in evening.events_of(Notice)] == ["hands_off"]


def test_hands_that_stay_for_a_minute_leave_the_start_to_a_person():
    evening = under_way()
    evening.unclear("red")
    evening.hands = True
    evening.wait(75)
    evening.hands = False
    evening.wait(10)
    assert (evening.phase, evening.game.pause_reason) == (Phase.PAUSED, "hands")


def test_without_a_camera_only_a_person_goes_on_after_a_doubt():
    evening = under_way(camera=False)
    evening.say(RaiseDoubt("red"))
    evening.wait(30)
    assert (evening.phase, evening.alive) == (Phase.PAUSED, BOX)


def test_a_referee_that_only_suggests_puts_nobody_out():
    evening = under_way(suggest_only=True)
    evening.swallow("red")
    evening.wait(1)
    assert [(doubt.fish, doubt.why) for doubt in evening.events_of(Doubt)] == [("red", "suggested")]
    evening.wait(20)
    assert evening.alive == BOX


@pytest.mark.parametrize(
    "command", [MarkEaten(), Spare(), Spare("blue"), MarkEaten(("blue", "red")), RaiseDoubt("white")]
)
def test_a_word_that_makes_no_sense_is_refused_and_changes_nothing(command):
    evening = under_way()
    evening.swallow("red")
    with pytest.raises(RefusedError):
        evening.say(command)
    assert (evening.phase, evening.alive) == (Phase.PLAYING, BOX[1:])
