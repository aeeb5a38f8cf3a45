"""When the shark may run."""

from dataclasses import replace

import pytest

from sharkboard.game.commands import Pause, RaiseDoubt, RefusedError, Resume, RunShark, Start, Stop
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
    evening.wait(10)
    evening.put("blue", 6.5)
    evening.take_off("red")
    evening.swallow("red")
    evening.switched_on = False
    evening.mouth = mouth
    evening.put("red", 5.5)
    evening.put("blue", blue_on)
    evening.wait(3)
    evening.switched_on = True
    evening.wait(2)
    assert (len(evening.events_of(Started)), evening.alive) == (starts, alive)


@pytest.mark.parametrize(("said", "phase"), [([], Phase.IDLE), ([RaiseDoubt("red")], Phase.PAUSED)])
def test_laying_the_board_out_anew_ends_a_paused_game_unless_an_answer_is_awaited(said, phase):
    evening = untouched_toy()
    evening.wait(10)
    for command in (*said, Pause()):
        evening.say(command)
    evening.switched_on, evening.mouth = False, 0
    evening.wait(5)
    assert evening.phase is phase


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
    evening.wait(1)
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
