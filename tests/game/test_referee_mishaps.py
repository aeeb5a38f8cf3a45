"""Hands, chomps and poor pictures at the moment of a bite.

A living fish is never called eaten, and a real bite gets a call or a question.
"""

import math
from dataclasses import replace
from random import Random

import pytest

from sharkboard.game.calls import Bite, Unclear
from sharkboard.game.events import Eaten, Moved
from sharkboard.game.fate.paths import Off
from sharkboard.game.fate.scores import Score, fitted
from sharkboard.game.manoeuvres import blocked
from sharkboard.game.scene import Scene
from sharkvision.sighting import STRIDE_SECONDS, Piece, Shark, Sighting, Speedometer
from tests.game.test_referee import (
    COVERED,
    LENGTH,
    TOUCHED,
    TRACK,
    Picture,
    calls_of,
    during,
    events_of,
    film,
    first,
    moved,
    piece,
    sets_off_at,
    steadily,
    stops_at,
)

CALL_SECONDS = 1.5
"""From a bite in plain view to its call."""
ASK_SECONDS = 6.5
"""From a bite that people hide to the question."""


def false_eat(reason):
    return pytest.mark.xfail(
        reason=f"A living fish is called eaten: {reason}", raises=AssertionError, strict=True
    )


def when(covered):
    """The time at which a steady shark has covered this share of the red fish."""
    return TOUCHED + covered * (COVERED - TOUCHED)


def with_measured_speed(sightings):
    speedometer = Speedometer()
    for each in sightings:
        yield replace(each, shark=replace(each.shark, speed=speedometer.speed(each.t, each.shark.mouth)))


def with_shark_hidden(sightings, since, until):
    return (replace(each, shark=replace(each.shark, seen=not since < each.t < until)) for each in sightings)


def grabs_and_hovers(grabs, until, leaves_the_place=None):
    """A hand at the red fish, which then hides the spaces where it could be put down."""

    def hand(t):
        if not grabs <= t < until:
            return None
        return (5, 7) if t < (leaves_the_place or grabs + 0.5) else (6, 13)

    return hand


def assert_asked_and_not_called(calls):
    assert not first(Eaten, calls)
    assert first(Unclear, calls)


@pytest.mark.parametrize("mouth", [steadily, stops_at(1.7)], ids=["swims on", "stops"])
def test_a_fish_that_shows_between_the_fingers_at_the_mouth_is_not_eaten_while_they_stay(mouth):
    sightings = (
        replace(each, pieces=(*each.pieces, piece("red", 5.5))) if when(1) < each.t < when(1.2) else each
        for each in film(hand=during(when(0.3), 99, (5, 7)), mouth=mouth, seconds=12)
    )
    assert_asked_and_not_called(calls_of(sightings))


@pytest.mark.parametrize("leaves_the_place", [when(0.5), 99])
def test_a_fish_is_not_eaten_while_the_hand_that_may_have_it_stays_over_the_track(leaves_the_place):
    hand = grabs_and_hovers(when(0.25), 99, leaves_the_place)
    assert_asked_and_not_called(calls_of(film(moved(when(0.3)), hand)))


@pytest.mark.parametrize("lingers", [0.6, 1.5])
def test_r16_a_fish_that_is_snatched_with_half_of_it_showing_is_not_called(lingers):
    assert_asked_and_not_called(calls_of(film(moved(3.7), during(3.6, 3.7 + lingers), seconds=12)))


@pytest.mark.parametrize("shark_hidden", [False, True])
@pytest.mark.parametrize("lifted", [when(0.3), when(0.45)], ids=["early", "late"])
def test_r16_a_fish_that_is_spared_in_a_doubt_may_still_be_in_the_hand(lifted, shark_hidden):
    sightings = film(moved(lifted), grabs_and_hovers(lifted - 0.1, 99), stops_at(2), seconds=23)
    calls = calls_of(with_shark_hidden(sightings, 4, 14.5) if shark_hidden else sightings, spared_at=14)
    assert not first(Eaten, calls)
    assert [call.t > 14 for call in calls if isinstance(call, Unclear)] == [False, True]


@pytest.mark.parametrize("lifted", [2, when(0.25)], ids=["seen empty", "at the lip"])
@pytest.mark.parametrize("hand_leaves", [13, 15, 19])
def test_r16_a_fish_that_is_spared_in_a_hand_is_not_called_when_the_hand_leaves(hand_leaves, lifted):
    def waits_during_the_doubt(t):
        return steadily(t if t < 11 else max(t - 3, 11))

    hand = grabs_and_hovers(lifted - 0.1, hand_leaves)
    calls = calls_of(film(moved(lifted), hand, waits_during_the_doubt, seconds=30), spared_at=14)
    assert not first(Eaten, calls)
    assert first(Unclear, calls).t < 14


def steps_to(*covers, every=0.8):
    """A shark that stands before the red fish, and from TOUCHED on steps to each of these covers."""
    return lambda t: (
        5.1 if t < TOUCHED else 5.2 + LENGTH * covers[min(int((t - TOUCHED) / every), len(covers) - 1)]
    )


def test_a_shark_that_rests_at_the_tip_of_a_fish_gets_most_of_a_second_to_step_on():
    """The next step shows that it has pushed the fish, and not covered it."""
    sightings = film(lambda t: 5.5 if t < TOUCHED + 0.8 else 6.2, mouth=steps_to(1.1, 1.6), seconds=8)
    assert not first(Eaten, calls_of(with_measured_speed(sightings)))


def test_a_shark_that_rests_for_good_just_past_the_tip_gets_a_call_or_a_question():
    calls = calls_of(with_measured_speed(film(mouth=steps_to(1.1), seconds=8)))
    assert first(Eaten | Unclear, calls).t < TOUCHED + 3


@pytest.mark.parametrize("hand", [(5, 7), (6, 8)], ids=["at the place", "beside it"])
def test_a_hand_is_suspected_though_a_step_covers_the_place_between_two_frames(hand):
    sightings = film(moved(TOUCHED), during(TOUCHED, 99, hand), steps_to(1.8), seconds=11)
    assert_asked_and_not_called(calls_of(with_measured_speed(sightings)))


def with_blue_moved(start):
    """A hand hides red as the mouth reaches it, and puts blue down a space further on."""
    for each in film(hand=during(when(0.15), when(0.4)), seconds=12):
        blue = [] if when(0.15) <= each.t < when(0.5) else [piece("blue", start + (each.t > when(0.15)))]
        red = [] if each.t >= when(0.15) else [piece("red", 5.5)]
        yield replace(each, pieces=(*blue, *red))


def test_a_bite_after_a_hand_has_put_down_a_neighbour_gets_a_call_or_a_question():
    call = first(Eaten | Unclear, calls_of(with_blue_moved(5.5)))
    assert COVERED <= call.t < COVERED + ASK_SECONDS


def test_a_fish_that_is_put_down_far_off_does_not_explain_the_hand():
    call = first(Eaten | Unclear, calls_of(with_blue_moved(9.5)))
    assert COVERED + CALL_SECONDS < call.t < COVERED + ASK_SECONDS


def test_a_fish_that_is_moved_and_eaten_under_an_arm_is_asked_about_or_called_once_the_arm_has_gone():
    calls = calls_of(film(moved(2, 2.5), grabs_and_hovers(1.9, 9)))
    assert first(Eaten | Unclear, calls).t < COVERED + 2.5 + ASK_SECONDS
    assert all(call.t >= 9 for call in calls if isinstance(call, Eaten))


def test_a_bite_under_an_arm_is_not_forgotten_once_the_tail_has_passed():
    sightings = film(moved(COVERED), during(when(0.25), 21, (5, 7)), seconds=24)
    calls = calls_of(with_shark_hidden(sightings, 6, 21))
    assert first(Eaten | Unclear, calls).t < COVERED + ASK_SECONDS
    assert all(call.t >= 21 for call in calls if isinstance(call, Eaten))


def test_a_hand_at_the_place_once_the_tail_has_passed_cannot_have_the_fish():
    calls = calls_of(film(moved(COVERED), during(20, 23), seconds=25))
    assert [type(call) for call in calls] == [Bite, Eaten]


def without_frames_of_the_bite(sightings):
    return (each for each in sightings if not when(0.4) < each.t < COVERED)


def test_a_real_bite_in_missing_frames_gets_a_call_or_a_question():
    calls = calls_of(without_frames_of_the_bite(film(seconds=9)))
    assert COVERED < first(Eaten | Unclear, calls).t < COVERED + 3


@pytest.mark.parametrize("put_down", [COVERED, COVERED + 0.7, COVERED + 1.5])
def test_missing_frames_delay_a_call_as_a_hand_would(put_down):
    sightings = film(moved(when(0.45), put_down, to=7.5), during(put_down - 0.3, put_down, (7, 8)), seconds=8)
    calls = calls_of(without_frames_of_the_bite(sightings))
    assert not first(Eaten, calls)
    assert first(Moved, calls).steps == 2


@pytest.mark.parametrize("put_down", [4.5, 99], ids=["escaped", "eaten"])
def test_after_a_hand_the_call_waits_for_a_plain_view_of_the_track_ahead(put_down):
    hand = grabs_and_hovers(when(0.5), 6, leaves_the_place=when(0.9))
    calls = calls_of(film(moved(when(0.55), put_down, to=7.5), hand, stops_at(2.5), seconds=12))
    if put_down < 6:
        assert not first(Eaten, calls)
    else:
        assert 6 <= first(Eaten | Unclear, calls).t < COVERED + ASK_SECONDS


def test_a_real_bite_in_blurred_frames_gets_a_call_or_a_question():
    blurred = calls_of(replace(each, sharpness=0.3) if each.t > 1 else each for each in film(seconds=9))
    assert COVERED <= first(Eaten | Unclear, blurred).t < COVERED + 3


def test_blurred_frames_give_a_pushed_fish_that_they_do_not_show_longer_to_turn_up():
    def place(t):
        return None if when(0.6) < t < COVERED + 0.7 else max(5.5, steadily(t) - 0.1 * LENGTH)

    sightings = (replace(each, sharpness=0.3) if each.t > 1 else each for each in film(place, seconds=7))
    assert not first(Eaten, calls_of(sightings))


def test_a_bite_in_worthless_frames_is_asked_about():
    sightings = (replace(each, sharpness=0, pieces=()) if each.t > 1 else each for each in film(seconds=12))
    assert_asked_and_not_called(calls_of(sightings))


@pytest.mark.parametrize(
    "chomp_seconds",
    [0.6, pytest.param(0.9, marks=false_eat("the call comes before any chomp shows the push"))],
)
def test_r12_a_pushed_fish_that_shows_only_at_each_chomp_is_not_eaten(chomp_seconds):
    def place(t):
        return 5.5 + max((t - when(0.6)) // chomp_seconds, 0) * 0.4 * chomp_seconds

    assert not first(Eaten, calls_of(film(place, shows_until=0.7, seconds=10)))


@pytest.mark.parametrize("covered", [0.6, 0.75])
def test_r12_a_fish_that_is_missed_soon_after_the_pushing_began_is_not_eaten(covered):
    def place(t):
        return None if 5 < t < 5.5 else max(5.5, steadily(t) + (0.5 - covered) * LENGTH)

    assert not first(Eaten, calls_of(film(place, seconds=7)))


def with_red_measured(sightings, since, **measured):
    for each in sightings:
        blue, *red = each.pieces
        yield replace(each, pieces=(blue, *(replace(p, **measured) for p in red))) if each.t > since else each


@pytest.mark.parametrize("strength", [0.6, 0.8])
@pytest.mark.parametrize("covered", [0.2, 0.4, 0.6])
def test_r12_a_pushed_fish_whose_colour_shows_poorly_is_not_eaten(covered, strength):
    pushed = film(lambda t: max(5.5, steadily(t) + (0.5 - covered) * LENGTH), seconds=9)
    faded = with_red_measured(pushed, 3.2, strength=strength, colours={"red": 0.8, "blue": -4})
    assert not first(Eaten, calls_of(faded))


def test_r12_a_pushed_fish_that_sticks_well_out_is_not_eaten_though_its_colour_is_lost():
    pushed = film(lambda t: max(5.5, steadily(t) + 0.2 * LENGTH), seconds=8)
    faded = with_red_measured(pushed, when(0.3), strength=0.9, showing=0.7, colours={"red": 0, "blue": -4})
    assert not first(Eaten, calls_of(faded))


def test_r12_a_faint_pushed_fish_that_is_missed_for_most_of_a_second_is_not_eaten():
    pushed = film(lambda t: None if 4.8 < t < 5.6 else max(5.5, steadily(t) - 0.2 * LENGTH), seconds=9)
    assert not first(Eaten, calls_of(with_red_measured(pushed, when(0.7), strength=0.65)))


def test_r12_a_fish_that_a_step_shoves_along_is_not_eaten():
    shoved = film(moved(3.8, 4.1, to=6.52), mouth=steps_to(0.3, 2), seconds=8)
    faded = with_red_measured(shoved, 3.8, strength=0.9, showing=0.7, colours={"red": 1, "blue": -4})
    assert not first(Eaten, calls_of(with_measured_speed(faded)))


def kicked_two_spaces_on(**more):
    return with_red_measured(film(moved(3.9, 4.2, to=7.5), **more), 3.9, strength=0.7)


def test_a_fish_that_a_chomp_kicks_on_is_not_eaten():
    assert not first(Eaten, calls_of(kicked_two_spaces_on(seconds=7)))


def test_a_fish_that_a_chomp_has_kicked_on_is_in_the_way_of_parking():
    scene = Scene(TRACK)
    for each in kicked_two_spaces_on(mouth=stops_at(1.8), seconds=12):
        scene.see(each)
    assert blocked(scene, 4)


@pytest.mark.parametrize("hand", [None, (6.3, 9)], ids=["alone", "a hand waits ahead"])
def test_r12_a_pushed_fish_that_the_head_hides_for_over_a_second_is_not_eaten(hand):
    def place(t):
        return None if 5 < t < 6.3 else max(5.5, steadily(t) - 0.1 * LENGTH)

    assert not first(Eaten, calls_of(film(place, during(0, 5.05, hand), seconds=7.2)))


@pytest.mark.parametrize("hand_leaves", [5.6, 6.2])
@pytest.mark.parametrize("covered", [0.3, 0.6])
def test_r12_a_pushed_fish_that_a_hand_hides_and_is_then_missed_is_not_eaten(covered, hand_leaves):
    def place(t):
        return (
            None if hand_leaves <= t < hand_leaves + 0.6 else max(5.5, steadily(t) + (0.5 - covered) * LENGTH)
        )

    assert not first(Eaten, calls_of(film(place, during(4.9, hand_leaves, (5, 7.5)), seconds=8)))


@pytest.mark.parametrize("seed", range(5))
def test_r12_the_jitter_of_a_shark_that_stands_just_short_of_the_tip_eats_nothing(seed):
    random, stands = Random(seed), when(0.95) + STRIDE_SECONDS
    sightings = film(mouth=lambda t: stops_at(0.95)(t) + random.gauss(0, 0.06) * (t > stands), seconds=20)
    assert not first(Eaten, calls_of(with_measured_speed(sightings)))


@pytest.mark.parametrize("wavers", [True, False])
def test_r12_a_shark_that_seems_to_pass_the_tip_as_it_halts_eats_nothing(wavers):
    def mouth(t):
        looks_since = math.floor((t - when(0.95)) * 7.5)
        return stops_at(0.95)(t) + {-3: -0.08 * wavers, 0: 0.08}.get(looks_since, 0)

    assert not first(Eaten, calls_of(with_measured_speed(film(mouth=mouth))))


def test_a_fish_under_a_hand_is_not_taken_for_a_red_gum_in_the_jaws():
    sightings = (
        replace(each, pieces=(*each.pieces, piece("red", 3.1))) if each.t > 1.5 else each
        for each in film(hand=during(0.5, 99), mouth=lambda t: min(2.4 + 0.4 * t, 4), seconds=8)
    )
    assert not first(Eaten, calls_of(sightings))


def red_filter_in_each_look(sightings, *overrated):
    """With a fit that has gone wrong on these scores."""
    bias = fitted().output_bias.copy()
    bias[list(overrated)] += 15
    scene = Scene(TRACK, replace(fitted(), output_bias=bias))
    for each in sightings:
        scene.see(each)
        yield each.t, scene.shoal.filters["red"]


def test_no_fit_swallows_a_fish_before_the_mouth_has_passed_its_place():
    looks = red_filter_in_each_look(film(moved(when(0.05)), seconds=when(0.9)), Score.PUSHED, Score.SWALLOWED)
    assert not any(Off.SWALLOWED in fish.shares for _, fish in looks)


def test_no_fit_lets_a_later_move_of_another_fish_explain_the_hand_that_snatched_one():
    def with_blue_moved_at_six(each):
        blue = [] if 6 <= each.t < 6.5 else [piece("blue", 15.5 + (each.t > 6))]
        return replace(each, pieces=(*blue, *each.pieces[1:]))

    sightings = film(moved(3.7), lambda t: during(3.6, 4)(t) or during(6, 6.5, (15, 17))(t), seconds=8)
    looks = red_filter_in_each_look(map(with_blue_moved_at_six, sightings), Score.HAND_EXPLAINED)
    before, *after = (fish.eaten for t, fish in looks if t > 5.8)
    assert max(after) < before + 0.01


def test_no_fit_takes_a_tail_fin_for_the_fish_that_was_eaten():
    fin = replace(piece("red", steadily(COVERED) - 6.5), strength=0.6)
    sightings = (replace(s, pieces=(*s.pieces, fin)) if s.t > COVERED else s for s in film(seconds=7))
    looks = red_filter_in_each_look(sightings, Score.FROM_ELSEWHERE, Score.FROM_MOUTH)
    assert min(fish.eaten for t, fish in looks if t > COVERED + 0.5) > 0.9


def test_a_die_of_its_colour_does_not_move_a_fish_that_stands_in_plain_view():
    def with_die(each):
        red = replace(piece("red", 5.5), strength=0.8)
        return replace(each, pieces=(red, piece("red", 17.5)) if each.t > 2 else (red,))

    sightings = film(hand=during(1.5, 99, (6.2, 7)), mouth=lambda t: 0.4 * t, seconds=9)
    assert not calls_of(map(with_die, sightings))


@pytest.mark.parametrize("error", [0.5, 1, 1.3])
def test_a_fish_in_plain_view_is_not_eaten_by_a_mouth_that_is_misplaced(error):
    sightings = (
        replace(each, shark=replace(each.shark, mouth=5.5 + error)) if 2 < each.t < 3.5 else each
        for each in film(mouth=lambda t: 4.9, seconds=6)
    )
    assert not first(Eaten, calls_of(sightings))


def test_a_bite_at_one_frame_a_second_gets_a_call_or_a_question():
    assert first(Eaten | Unclear, calls_of(film(moved(3.5), rate=1))).t < COVERED + 3


def with_share_showing(sightings):
    for each in sightings:
        pieces = (replace(one, showing=1 - each.view.at(one.place, 0).shark) for one in each.pieces)
        yield replace(each, pieces=tuple(pieces))


@pytest.mark.parametrize("rate", [3, 4, 7.5])
def test_a_slow_camera_waits_no_longer_over_a_close_call(rate):
    sightings = (replace(each, shark=replace(each.shark, speed=0.1)) for each in film(rate=rate))
    assert first(Eaten, calls_of(with_share_showing(sightings))).t < COVERED + CALL_SECONDS


@pytest.mark.parametrize(("rate", "covered"), [(3, 0.3), (3, 0.5), (4, 0.4), (4, 0.5)])
@pytest.mark.parametrize("hand_seen", [False, True])
def test_a_fish_that_is_snatched_from_the_lip_before_a_slow_camera_is_not_eaten(rate, covered, hand_seen):
    frame = math.ceil(when(covered) * rate) / rate
    hand = during(frame, frame + 0.01 * hand_seen)
    assert_asked_and_not_called(calls_of(film(moved(frame), hand, rate=rate)))


@pytest.mark.parametrize("covered", [0.8, 1])
def test_a_short_gap_raises_no_doubt_about_a_fish_that_fingers_can_no_longer_reach(covered):
    sightings = (each for each in film() if not when(covered) < each.t < when(covered) + 0.6)
    assert isinstance(first(Eaten | Unclear, calls_of(with_share_showing(sightings))), Eaten)


def test_a_fish_plays_again_when_it_is_put_back_where_a_false_piece_has_shown():
    scene, false_piece = Scene(TRACK), replace(piece("red", 9.5), strength=0.4)
    for each in film(mouth=lambda t: min(steadily(t), 7), seconds=12):
        scene.see(replace(each, pieces=(*each.pieces, false_piece)))
    assert scene.players == ("blue",)
    for each in film(lambda t: 9.5, during(0, 0.5, (9, 10)), lambda t: 7, seconds=2):
        scene.see(replace(each, t=each.t + 12))
    assert "red" in scene.fish


def test_a_fish_put_where_another_stood_a_moment_ago_keeps_its_own_colour():
    # Each passes for the other fairly well, as white and purple do in dim light.
    looks = {"red": {"red": 4.2, "blue": 2.8}, "blue": {"red": 1.0, "blue": 4.4}}
    scene, times = Scene(TRACK), (n / 7.5 for n in range(99))

    def show(frames, **places):
        pieces = tuple(Piece(place, looks[fish]) for fish, place in places.items())
        view = Picture(17, None if places else (4, 9))
        for _ in range(frames):
            scene.see(Sighting(next(times), Shark(17, 0, 6), pieces, hands=not places, view=view))
        return {fish.colour: int(fish.position) for fish in scene.placed}

    show(5, blue=5.2)
    show(5)
    assert show(20, red=5.5, blue=6.5) == {"red": 5, "blue": 6}
    show(5)
    assert show(5, red=6.5, blue=7.5) == {"red": 6, "blue": 7}


def test_a_fish_that_passes_for_two_colours_is_one_player():
    scene = Scene(TRACK)
    for n in range(20):
        scene.see(Sighting(n / 7.5, Shark(0, 0, 6), (Piece(5.5, {"red": 4.2, "blue": 3.8}),)))
    assert scene.players == ("red",)


@pytest.mark.parametrize("hidden_share", [0, 0.4])
def test_a_strange_piece_that_stands_there_before_the_start_gets_its_remark(hidden_share):
    table = film(hand=lambda t: (9, 10) if t % 1 < hidden_share else None, mouth=lambda t: 0, seconds=9)
    sightings = (replace(each, pieces=() if each.hands else (piece("pink", 9.5),)) for each in table)
    assert [event.kind for event in events_of(sightings)] == ["unknown_piece"]


def test_a_shark_that_sets_off_again_after_a_rest_starts_no_second_game():
    sightings = film(mouth=lambda t: min(sets_off_at(1)(t), 1.5) + sets_off_at(12)(t), seconds=24)
    assert [event.name for event in events_of(sightings)] == ["start", "eaten", "winner"]


def test_a_fish_that_is_taken_from_under_a_standing_shark_is_soon_found_where_it_is_put():
    def place(t):
        return 5.5 if t < 12 else 12.5

    scene = Scene(TRACK)
    for each in film(place, mouth=stops_at(2.3), seconds=12.7):
        scene.see(each)
    assert "red" in scene.fish


def test_a_fish_that_is_first_seen_sliding_into_place_at_the_lip_is_placed_where_it_stays():
    scene = Scene(TRACK)
    for each in film(lambda t: 5.35 if t == 0 else 5.5, mouth=lambda t: 5.05, seconds=2):
        scene.see(each)
    (spot,) = scene.shoal.filters["red"].paths.spots.all
    assert spot.piece.place == pytest.approx(5.5, abs=0.05)


@pytest.mark.parametrize("to", [6.5, 9.5, 10.5, 14.5])
@pytest.mark.parametrize("covered", [-0.3, 0.3, 0.6, 0.7])
def test_a_fish_that_is_flicked_away_by_an_unseen_hand_is_soon_found_and_not_eaten(covered, to):
    lifted = when(covered)
    calls = calls_of(film(moved(lifted, lifted + 0.4, to), seconds=lifted + 1.4))
    assert first(Moved, calls).steps == to - 5.5
    assert not first(Eaten, calls)
