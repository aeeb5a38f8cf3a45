"""Sightings in, calls out."""

from dataclasses import replace

import pytest

from sharkboard.game.calls import Bite, Escaped, Stepped, Stranger, Swallowed, Thrown, Unclear
from sharkboard.game.referee import Referee
from sharkboard.game.spectator import Spectator
from sharkboard.game.whereabouts import CARRY_SECONDS
from sharkvision.sighting import Dice, Fish, Shark, Sighting, Track

TRACK = Track(24, {"red": 5, "blue": 5})
SHARK = Shark(4.0, 0.4, 6.0)


def watch(story, shark=SHARK, seconds=7.0, dropped=(), rate=10, **sighting):
    """`story` gives the fish from how far its first place is covered, which is wholly at 2 s."""
    referee, calls = Referee(TRACK), []
    for t in (n / rate for n in range(round(seconds * rate)) if n not in dropped):
        fish = replace(Fish("red", 5.5, covered=t / 2, visible=t < 1.6), **story(t / 2))
        calls += referee.watch(Sighting(t, shark, (fish,), **sighting))
    return {type(call): call for call in calls}


@pytest.mark.parametrize("rate", [7.5, 10, 30])
def test_r11_a_fish_that_no_hand_came_near_is_swallowed_soon_after_it_is_covered(rate):
    swallowed = watch(lambda covered: {}, rate=rate)[Swallowed]
    assert swallowed.covered_at == pytest.approx(2.0)
    assert swallowed.t == pytest.approx(2.55, abs=0.1)
    assert swallowed.confidence >= 0.95
    assert "no hand" in swallowed.reason


def test_r12_a_fish_that_is_dragged_half_covered_is_not_bitten():
    assert Bite not in watch(lambda covered: {"covered": min(covered, 0.5), "visible": True})


def test_a_fish_that_turns_up_ahead_of_the_hand_has_escaped():
    def story(covered):
        if covered > 1.4:
            return {"position": 6.5, "covered": 0.0, "visible": True}
        return {"reached": covered > 0.5, "visible": covered <= 0.5}

    calls = watch(story)
    assert (calls[Escaped].fish, calls[Stepped].steps) == ("red", 1)
    assert Swallowed not in calls


def test_a_fish_that_was_moved_while_frames_were_missing_has_escaped():
    def story(covered):
        return {"position": 6.5, "covered": 0.0, "visible": True} if covered > 1.05 else {}

    calls = watch(story, dropped=range(8, 20))
    assert Escaped in calls
    assert Swallowed not in calls


def test_missing_frames_delay_a_true_call_as_a_hand_would():
    called = watch(lambda covered: {}, dropped=range(8, 20))[Swallowed].t
    assert called == pytest.approx(2.3 + CARRY_SECONDS, abs=0.2)


def test_blurred_frames_delay_a_call_and_worthless_ones_make_none():
    sharp, blurred, worthless = (watch(lambda covered: {}, sharpness=each) for each in (1, 0.3, 0))
    assert blurred[Swallowed].t > sharp[Swallowed].t + 0.3
    assert Swallowed not in worthless


def test_after_a_hand_the_call_waits_for_a_plain_view_of_the_track_ahead():
    calls = watch(lambda c: {"reached": 0.5 < c < 0.9, "visible": c <= 0.5, "escape_hidden": 0.5 < c < 1.5})
    assert 3.2 < calls[Swallowed].t < 3.6
    assert calls[Swallowed].covered_at == pytest.approx(2.0)
    assert "a hand came near" in calls[Swallowed].reason


def test_a_hand_that_comes_too_late_delays_little():
    late = watch(lambda c: {"reached": c > 1, "escape_hidden": c > 1})[Swallowed].t
    assert late == pytest.approx(watch(lambda covered: {})[Swallowed].t, abs=0.11)


def test_a_fish_that_is_snatched_unseen_and_held_out_of_the_picture_is_not_eaten():
    def story(covered):
        if covered > 1.4:
            return {"position": 7.5, "covered": 0.0, "visible": True}
        return {"reached": 0.15 < covered < 0.35, "visible": covered <= 0.15}

    calls = watch(story)
    assert Escaped in calls
    assert Swallowed not in calls


@pytest.mark.parametrize(("neighbour", "soonest", "latest"), [(5.5, 2.3, 3), (9.5, 4, 5)])
def test_a_hand_that_puts_down_a_neighbour_is_not_waited_for(neighbour, soonest, latest):
    referee, calls = Referee(TRACK), []
    for t in (n / 10 for n in range(60)):
        reached = 0.3 < t < 0.8
        red = Fish("red", 5.5, t <= 0.3, t / 2, reached)
        blue = Fish("blue", neighbour + (t > 1), not 0.3 < t <= 1, reached=reached)
        calls += referee.watch(Sighting(t, SHARK, (red, blue)))
    [swallowed] = (call for call in calls if isinstance(call, Swallowed))
    assert soonest <= swallowed.t < latest


def test_a_hand_far_ahead_delays_nothing():
    assert (
        watch(lambda covered: {"escape_hidden": True})[Swallowed].t == watch(lambda covered: {})[Swallowed].t
    )


def test_a_hand_is_suspected_though_a_step_covers_the_place_between_two_frames():
    def story(covered):
        return (
            {"covered": 0.0}
            if covered < 0.5
            else {"covered": 1.8, "visible": False, "escape_hidden": True, "approached": True}
        )

    assert Swallowed not in watch(story)


def test_a_pushed_fish_that_shows_only_at_each_chomp_is_not_eaten():
    def story(covered):
        chomps, since = divmod(round(covered * 20), 9)
        return {"position": 5.5 + 0.3 * chomps, "covered": 0.6 + since / 9, "visible": since == 0}

    assert Swallowed not in watch(lambda c: story(c) if c > 0.44 else {"covered": 0.5})


def test_a_shark_that_rests_at_the_tip_of_a_fish_gets_most_of_a_second_to_step_on():
    assert watch(lambda c: {"covered": 1.1 if c >= 1 else 0.0, "visible": c < 1})[Swallowed].t >= 2.9


def test_r12_a_shark_that_stays_short_of_the_tip_has_eaten_nothing_however_long_it_hides_it():
    assert Swallowed not in watch(lambda covered: {"covered": min(covered, 0.9)})


def test_a_mouth_that_seems_to_jump_over_a_fish_for_half_a_second_has_eaten_nothing():
    def story(covered):
        jumped = 0.5 <= covered < 0.75
        return {"covered": 1.6 * jumped, "visible": not jumped}

    assert Swallowed not in watch(story)


def test_a_fish_that_shows_between_the_fingers_at_the_mouth_is_not_eaten_while_they_stay():
    def story(covered):
        if covered < 1.1:
            return {"covered": 0.3 if covered < 1 else 1.2, "visible": True, "reached": covered >= 1}
        return {"covered": 1.7, "reached": True, "escape_hidden": True}

    assert Swallowed not in watch(story)


def test_a_hand_at_the_place_once_the_tail_has_passed_cannot_have_the_fish():
    referee, calls = Referee(TRACK), []
    for t in (n / 10 for n in range(120)):
        hidden, covered = 0.5 < t < 9, t / 2 if t < 8 else 0.0
        fish = Fish("red", 5.5, t <= 0.5, covered, hidden, escape_hidden=hidden, missing=t >= 9)
        calls += referee.watch(Sighting(t, replace(SHARK, mouth=5.2 + t / 2, seen=not 3 < t < 9), (fish,)))
    assert [call.t for call in calls if isinstance(call, Swallowed)] == [pytest.approx(9.25, abs=0.25)]


def test_a_spared_fish_that_is_still_out_of_sight_is_not_called_again():
    referee, calls = Referee(TRACK), []
    for t in (n / 10 for n in range(80)):
        if t == 5:
            referee.reopen("red")
        calls += referee.watch(Sighting(t, SHARK, (Fish("red", 5.5, t < 1.6, t / 2 if t < 4 else 0.0),)))
    assert [call.t for call in calls if isinstance(call, Swallowed)] == [2.6]


@pytest.mark.parametrize("shark_hidden", [False, True])
@pytest.mark.parametrize("hand", ["reached", "approached"])
@pytest.mark.parametrize("vanishes", [0.6, 0.9])
def test_a_fish_that_is_spared_in_a_doubt_may_still_be_in_the_hand(vanishes, hand, shark_hidden):
    referee, calls = Referee(TRACK), []
    for t in (n / 10 for n in range(200)):
        if t == 11:
            referee.reopen("red")
        fish = Fish("red", 5.5, t <= vanishes, min(t / 2, 2), escape_hidden=t > 0.6, **{hand: 0.6 < t < 1})
        shark = replace(SHARK, seen=not (shark_hidden and 1 < t < 11.5))
        calls += referee.watch(Sighting(t, shark, (fish,)))
    assert [type(call) for call in calls[1:] if call.t >= 11] == [Bite, Unclear]


@pytest.mark.parametrize("seen_empty", [False, True])
@pytest.mark.parametrize("hand_leaves", [10, 12, 16])
def test_r16_a_fish_that_is_spared_in_a_hand_is_not_called_when_the_hand_leaves(hand_leaves, seen_empty):
    referee, calls = Referee(TRACK), []
    for t in (n / 10 for n in range(300)):
        if t == 11:
            referee.reopen("red")
        hidden, covered, missing = 0.5 < t < hand_leaves, t / 2 * (t < 14), t >= (1 if seen_empty else 14)
        fish = Fish("red", 5.5, t <= 0.5, covered, 0.5 < t < 1, escape_hidden=hidden, missing=missing)
        mouth = 5.2 + (t if t < 8 else max(t - 3, 8)) / 2  # it waits during the doubt
        calls += referee.watch(Sighting(t, replace(SHARK, mouth=mouth), (fish,), hands=hidden))
    assert next(call.t for call in calls if isinstance(call, Unclear)) < 11
    assert not [call for call in calls if isinstance(call, Swallowed) and call.t >= 11]


def test_a_fish_that_is_spared_with_its_tip_showing_is_eaten_by_the_next_step():
    referee, calls = Referee(TRACK), []
    for t in (n / 10 for n in range(100)):
        if t == 7:
            referee.reopen("red")
        fish = Fish("red", 5.5, t < 8, min(t / 2, 1) if t < 8 else t - 7)
        calls += referee.watch(Sighting(t, SHARK, (fish,)))
    assert next(call.t for call in calls if isinstance(call, Unclear)) < 7
    assert [call.t for call in calls if isinstance(call, Swallowed)] == [pytest.approx(8.5, abs=0.2)]


def test_a_fish_that_shows_through_the_open_jaw_is_eaten_all_the_same():
    assert 2.5 < watch(lambda covered: {"visible": True})[Swallowed].t < 3.2


def test_a_fish_that_is_moved_and_eaten_under_an_arm_is_called_once_the_arm_could_have_put_it_down():
    referee, calls = Referee(TRACK), []
    for t in (n / 10 for n in range(110)):
        hidden = 0.5 < t < 6
        fish = Fish("red", 5.5, t <= 0.5, t / 2, reached=0.5 < t < 1, escape_hidden=hidden, missing=t >= 1)
        calls += referee.watch(Sighting(t, replace(SHARK, mouth=5.2 + t / 2), (fish,), hands=hidden))
    [swallowed] = (call for call in calls if isinstance(call, Swallowed))
    assert swallowed.t == pytest.approx(6 + CARRY_SECONDS, abs=0.2)
    assert swallowed.covered_at == pytest.approx(3.6, abs=0.15)


@pytest.mark.parametrize("reached_until", [1, 12])
def test_a_fish_is_not_eaten_while_the_hand_that_may_have_it_stays_over_the_track(reached_until):
    referee, calls = Referee(TRACK), []
    for t in (n / 10 for n in range(120)):
        fish = Fish("red", 5.5, t <= 0.5, t / 2, reached=0.5 < t < reached_until, escape_hidden=t > 0.5)
        calls += referee.watch(Sighting(t, replace(SHARK, mouth=5.2 + t / 2), (fish,)))
    assert [type(call) for call in calls[1:]] == [Bite, Unclear]


def test_a_fish_behind_the_tail_is_not_eaten_however_long_an_arm_hides_it():
    def story(covered):
        hidden = 0.5 < covered < 5
        return {"covered": 0.0, "visible": covered <= 0.5, "reached": hidden, "escape_hidden": hidden}

    assert not {Bite, Swallowed} & watch(story, replace(SHARK, mouth=14.0), seconds=11).keys()


@pytest.mark.parametrize(
    ("story", "shark", "at", "reason"),
    [
        (lambda c: {"reached": c > 0.5, "visible": c <= 0.5}, SHARK, 8.0, "hand"),
        (lambda c: {"missing": c > 0.5, "visible": c <= 0.5}, SHARK, 4.0, "empty"),
        (lambda c: {}, replace(SHARK, seen=False), 4.0, "does not settle"),
    ],
    ids=["under a hand", "lifted away", "shark hidden"],
)
def test_r16_unclear_evidence_is_a_doubt_and_never_a_call(story, shark, at, reason):
    calls = watch(story, shark, seconds=9)
    assert calls[Unclear].t == pytest.approx(at, abs=0.11)
    assert reason in calls[Unclear].reason
    assert Swallowed not in calls


def test_a_strange_piece_gets_a_remark_once_it_has_stayed():
    assert watch(lambda covered: {}, strangers=(9.5,))[Stranger] == Stranger(pytest.approx(3, abs=0.11), 9)


def test_a_strange_piece_that_stands_there_before_the_start_gets_its_remark():
    spectator, standing = Spectator(TRACK), replace(SHARK, speed=0)
    [remark] = (event for t in range(9) for event in spectator.watch(Sighting(t, standing, strangers=(9.5,))))
    assert remark.kind == "unknown_piece"


def test_steps_count_on_past_a_lap():
    calls = watch(
        lambda c: {"position": (5.5 + round(c * 20)) % 24, "covered": 0.0, "visible": True}, seconds=3
    )
    assert calls[Stepped].steps == 29


def test_a_throw_is_called_once_also_when_it_repeats_the_last():
    referee = Referee(TRACK)
    throws = [1, 1, None, 2, 2, None, 2, 3]
    dice = [throw and Dice(("red", "blue"), throw) for throw in throws]
    calls = [call for t, each in enumerate(dice) for call in referee.watch(Sighting(t, SHARK, dice=each))]
    assert [call.t for call in calls if isinstance(call, Thrown)] == [3, 7]


def test_a_throw_that_comes_before_the_start_is_sure_follows_it():
    spectator, fish = Spectator(TRACK), (Fish("red", 5.5), Fish("blue", 5.5))
    moments = [(0, None), (0, Dice(("red", "red"), 1)), (0, None), (0, Dice(("red", "blue"), 2)), (0.4, None)]
    sightings = (Sighting(t, replace(SHARK, speed=v), fish, dice=dice) for t, (v, dice) in enumerate(moments))
    start, roll = (event for sighting in sightings for event in spectator.watch(sighting))
    assert (start.name, roll.colours, roll.t) == ("start", ("red", "blue"), 4)


def test_a_spectator_calls_a_second_game_only_after_the_shark_has_stood():
    spectator, events = Spectator(TRACK), []
    for tenth in range(200):
        t = tenth / 10 % 10
        covered = t / 2 if t < 4 else 0.0  # pulled out of the mouth while the shark still runs
        fish = (Fish("red", 5.5, visible=covered < 0.8, covered=covered), Fish("blue", 9.5))
        events += spectator.watch(Sighting(tenth / 10, replace(SHARK, speed=0.4 * (t < 6)), fish))
    told = [(event.name, event.t) for event in events if event.name != "moved"]
    assert told == [
        ("start", 0),
        ("eaten", 2.6),
        ("winner", 2.6),
        ("start", 10),
        ("eaten", 12.6),
        ("winner", 12.6),
    ]
