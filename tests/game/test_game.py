"""When the shark may run."""

from dataclasses import replace

import pytest

from sharkboard.game.commands import (
    MarkEaten,
    Pause,
    RaiseDoubt,
    RefusedError,
    Resume,
    RunShark,
    Start,
    Stop,
    TryBite,
)
from sharkboard.game.events import Countdown, Notice, Roll, Started, Stopped
from sharkboard.game.phase import Phase
from sharkboard.game.referee import Referee
from sharkvision.sighting import Dice
from tests.game.evening import BOX, Evening


@pytest.mark.parametrize(("what", "reason"), [("filming", "camera_lost"), ("board_in_view", "board_lost")])
def test_blindness_pauses_within_half_a_second_and_a_person_resumes(what, reason):
    evening = Evening().start()
    setattr(evening, what, False)
    assert evening.until(lambda: evening.phase is Phase.PAUSED) < 0.51
    evening.wait(0.5)
    with pytest.raises(RefusedError, match="camera"):
        evening.say(Resume())
    setattr(evening, what, True)
    evening.wait(10)
    assert [notice.kind for notice in evening.events_of(Notice)] == [reason, "camera_back"]
    assert not evening.motor
    evening.say(Resume())
    assert evening.until(lambda: evening.motor) >= 3


def test_an_untouched_game_resumes_on_any_picture_that_would_not_pause_it():
    evening = Evening(motor=False)
    evening.switched_on = True
    evening.until(lambda: evening.phase is Phase.PLAYING)
    evening.filming = False
    evening.say(Pause())
    evening.wait(2)
    evening.say(Resume())
    evening.until(lambda: evening.phase is Phase.PAUSED)
    with pytest.raises(RefusedError, match="camera"):
        evening.say(Resume())


def test_a_stale_picture_does_not_keep_the_motor_on():
    evening = Evening().start()
    evening.filming = False
    assert evening.until(lambda: not evening.motor) < 0.51


def test_the_countdown_waits_until_it_can_be_heard():
    evening = Evening()
    evening.speaker_free = False
    evening.say(Start())
    evening.wait(60)
    assert (evening.events_of(Countdown), evening.motor) == ([], False)


@pytest.mark.parametrize("command", [Pause(), Stop()])
def test_a_countdown_can_be_called_off(command):
    evening = Evening()
    evening.say(Start())
    evening.wait(2.9)
    evening.say(command)
    evening.wait(10)
    assert evening.mouth == 0


@pytest.mark.parametrize("command", [Start(), RunShark(3), Resume()])
def test_a_game_in_play_is_not_started_again(command):
    evening = Evening().start()
    with pytest.raises(RefusedError):
        evening.say(command)
    assert evening.phase is Phase.PLAYING


def test_a_run_that_a_person_asks_for_has_a_countdown_and_an_end():
    evening = Evening(on_board=())
    evening.say(RunShark(2))
    assert evening.until(lambda: evening.motor) >= 3
    assert evening.until(lambda: not evening.motor) == pytest.approx(2, abs=0.06)
    assert evening.phase is Phase.IDLE


def test_off_and_on_needs_a_countdown_with_no_hand_in_view():
    evening = Evening().start()
    evening.hands = True
    evening.tick()
    evening.game.switch_off_and_on(evening.now)
    evening.wait(10)
    assert not evening.motor
    evening.hands = False
    assert evening.until(lambda: evening.motor) >= 3


def untouched_toy(on_board=BOX):
    evening = Evening(on_board, motor=False)
    evening.switched_on = True
    evening.wait(1)
    return evening


def put_the_shark(evening, mouth, on):
    evening.hands, evening.switched_on, evening.mouth = True, on, mouth
    evening.wait(0.5)
    evening.hands = False


def test_with_no_motor_game_after_game_starts_when_the_shark_is_seen_to_move():
    evening = untouched_toy(("red", "blue"))
    assert evening.phase is Phase.PLAYING
    evening.swallow("red")
    evening.wait(5)
    assert (evening.phase, evening.verdicts) == (Phase.OVER, ["blue"])
    for evening.switched_on in (False, True):
        evening.wait(3.5)
    assert len(evening.events_of(Started)) == 2
    assert evening.events_of(Countdown) == []


def test_with_no_motor_the_dice_wait_while_the_shark_is_switched_off():
    evening = untouched_toy()
    evening.switched_on = False
    evening.wait(20)
    assert len(evening.events_of(Roll)) == 1
    evening.switched_on = True
    evening.next_roll()
    assert len(evening.events_of(Started)) == 1


@pytest.mark.parametrize("resumed", [False, True])
@pytest.mark.parametrize(("sooner", "called"), [(0, [("red", "blue")]), (3, [])])
def test_with_no_motor_dice_that_are_thrown_as_the_shark_sets_off_are_called(resumed, sooner, called):
    evening = Evening(motor=False, dice="camera", referee=Referee)
    for evening.switched_on in (True, False) * resumed:
        evening.wait(4)
    evening.dice = Dice(("red", "blue"), 1)
    evening.wait(sooner)
    evening.switched_on = True
    evening.wait(2)
    assert [roll.colours for roll in evening.events_of(Roll)] == called


def test_with_no_motor_a_game_that_is_left_ends():
    evening = untouched_toy()
    evening.switched_on = False
    evening.wait(64)
    assert len(evening.events_of(Stopped)) == 1


@pytest.mark.parametrize(
    ("mouth", "blue_on", "starts", "alive"),
    [(1, 5.5, 2, BOX), (4, 5.5, 1, BOX[1:]), (0, 6.5, 1, BOX[1:])],
    ids=["laid out anew", "the shark is only pulled off the fish", "a fish stays where it got to"],
)
def test_with_no_motor_a_board_that_is_laid_out_anew_gets_a_new_game(mouth, blue_on, starts, alive):
    evening = untouched_toy()
    evening.wait(12)
    evening.put("blue", 6.5)
    evening.take_off("red")
    evening.swallow("red")
    put_the_shark(evening, mouth, on=False)
    evening.put("red", 5.5)
    evening.put("blue", blue_on)
    evening.wait(3)
    evening.switched_on = True
    evening.wait(2)
    assert (len(evening.events_of(Started)), evening.alive) == (starts, alive)


@pytest.mark.parametrize(("said", "phase"), [([], Phase.IDLE), ([RaiseDoubt("red")], Phase.PAUSED)])
def test_laying_the_board_out_anew_ends_a_paused_game_but_a_doubt_only_at_the_switching_on(said, phase):
    evening = untouched_toy()
    evening.wait(12)
    for command in (*said, Pause()):
        evening.say(command)
    put_the_shark(evening, 0, on=False)
    evening.wait(5)
    assert evening.phase is phase
    evening.switched_on = True
    evening.wait(4)
    assert (evening.phase, len(evening.events_of(Started))) == (Phase.PLAYING, 2)


@pytest.mark.parametrize("eaten", [BOX[:1], BOX[:3]], ids=["in play", "after the verdict"])
def test_a_shark_that_is_carried_back_still_running_starts_a_new_game(eaten):
    evening = untouched_toy()
    evening.wait(12)
    for fish in eaten:
        evening.swallow(fish)
    evening.wait(1)
    put_the_shark(evening, 0, on=True)
    evening.wait(4)
    assert (len(evening.events_of(Started)), evening.alive) == (2, BOX)


@pytest.mark.parametrize(("hands", "players"), [(True, ("red", "green", "blue")), (False, ("red", "blue"))])
def test_a_fish_that_a_hand_puts_on_its_start_just_after_the_shark_sets_off_plays_too(hands, players):
    evening = untouched_toy(("red", "blue"))
    evening.hands = hands
    evening.put("green", 5.5)
    evening.hands = False
    evening.wait(3)
    assert evening.alive == players


def test_a_fish_that_was_left_out_or_has_lapped_to_its_start_ends_no_game():
    evening = Evening(motor=False, game="survival")
    evening.say(Start(("red",)))
    evening.hands = True
    evening.wait(1)
    evening.hands, evening.switched_on = False, True
    evening.wait(4)
    for fish in BOX[1:]:
        evening.take_off(fish)
    for _ in range(24):
        evening.move("red")
    evening.wait(9)
    put_the_shark(evening, 0, on=False)
    evening.wait(5)
    assert (evening.phase, evening.events_of(Stopped)) == (Phase.WAITING, [])


def test_an_eaten_fish_that_is_left_on_its_start_ends_no_game_as_the_others_lap():
    evening = untouched_toy()
    evening.wait(12)
    evening.swallow("red")
    for fish in BOX[1:] * 24:
        evening.move(fish)
    evening.wait(55)
    assert (evening.events_of(Stopped), evening.alive) == ([], BOX[1:])


def test_a_test_bite_among_fish_on_their_starts_begins_no_game():
    evening = Evening(motor=False)
    evening.put("red", 0.9)
    evening.say(TryBite())
    evening.switched_on = True
    evening.wait(3)
    del evening.fish["red"]
    evening.until(lambda: evening.phase is not Phase.RUNNING)
    evening.wait(2)
    assert (evening.phase, evening.events_of(Started)) == (Phase.IDLE, [])


def test_people_can_finish_an_untouched_game_whose_camera_is_lost():
    evening = untouched_toy(("red", "blue"))
    evening.filming = False
    evening.wait(5)
    evening.say(MarkEaten(("red",)))
    assert evening.verdicts == ["blue"]


def test_a_shark_that_comes_from_far_behind_its_mark_starts_one_game():
    evening = Evening(motor=False)
    put_the_shark(evening, -4, on=False)
    evening.wait(3)
    evening.switched_on = True
    evening.wait(20)
    assert len(evening.events_of(Started)) == 1


def test_stop_starts_no_game_though_the_shark_swims_on_with_the_fish_on_their_starts():
    evening = untouched_toy()
    evening.say(Stop())
    evening.wait(5)
    assert evening.phase is Phase.IDLE


def test_a_stop_does_not_keep_the_game_after_the_next_from_starting_by_itself():
    evening = untouched_toy()
    evening.say(Stop())
    evening.start()
    evening.wait(12)
    put_the_shark(evening, 0, on=True)
    evening.wait(4)
    assert (evening.phase, len(evening.events_of(Started))) == (Phase.PLAYING, 3)


def test_a_shark_that_is_never_switched_off_starts_the_game_that_was_chosen_after_the_verdict():
    evening = untouched_toy(("red", "blue"))
    evening.wait(12)
    evening.take_off("red")
    evening.swallow("red")
    evening.wait(1)
    evening.game.use_choices(evening.game.usual_options.replace({"game": "survival"}), evening.now)
    put_the_shark(evening, 0, on=True)
    evening.wait(4)
    assert (evening.phase, evening.alive) == (Phase.PLAYING, ("blue",))


def test_a_shark_pushed_by_hand_or_alone_with_one_fish_starts_no_game():
    pushed = Evening(motor=False)
    pushed.hands = pushed.switched_on = True
    pushed.wait(3)
    assert pushed.phase is untouched_toy(["red"]).phase is Phase.IDLE


def test_fish_that_are_put_down_after_the_shark_is_switched_on_all_play_once_the_hands_have_left():
    evening = untouched_toy(["red"])
    evening.hands = True
    for fish in ("green", "blue"):
        evening.put(fish, 5.5)
        evening.wait(1)
    evening.hands = False
    evening.wait(2.5)
    assert [start.fish for start in evening.events_of(Started)] == [("red", "green", "blue")]


def test_dice_that_were_never_learned_refuse_the_game_however_it_starts():
    table = Evening(motor=False, dice="camera")
    table.game.equipment = replace(table.game.equipment, reads_dice=False)
    with pytest.raises(RefusedError, match="No dice were seen"):
        table.say(Start())
    table.switched_on = True
    table.wait(3)
    assert (table.phase, [notice.kind for notice in table.events_of(Notice)]) == (Phase.IDLE, ["no_dice"])


def test_the_untouched_toy_plays_through_late_frames_but_not_a_lost_camera():
    evening = Evening(motor=False)
    evening.switched_on = True
    evening.until(lambda: evening.phase is Phase.PLAYING)
    evening.filming = False
    evening.wait(2)
    evening.filming = True
    evening.wait(2)
    assert (evening.phase, evening.events_of(Notice)) == (Phase.PLAYING, [])
    evening.filming = False
    assert evening.until(lambda: evening.phase is Phase.PAUSED) < 3.2
    assert evening.game.pause_reason == "camera_lost"
    evening.switched_on, evening.filming = False, True
    evening.wait(0.5)
    evening.say(Resume())
    evening.wait(0.5)
    assert (evening.phase, evening.events_of(Notice)[-1].kind) == (Phase.WAITING, "switch_on")
