"""Measurements in, calls out, with the tables that are shipped."""

from dataclasses import dataclass, replace
from random import Random

import pytest

from sharkboard.game.calls import Bite, Unclear
from sharkboard.game.events import Eaten, Moved, Roll, Spared
from sharkboard.game.referee import Referee
from sharkboard.game.scene import Scene
from sharkboard.game.spectator import Spectator
from sharkvision.sighting import Dice, Patch, Piece, Shark, Sighting, Track, View

TRACK = Track(24, {"red": 5, "blue": 5})
LENGTH = 0.6
TOUCHED, COVERED = 3.0, 4.5
"""When a shark that swims steadily reaches a fish at 5.5, and when it has covered it."""


def steadily(t):
    return 5.2 + 0.4 * (t - TOUCHED)


def stops_at(covered):
    return lambda t: min(steadily(t), 5.2 + covered * LENGTH)


def piece(colour, place):
    return Piece(
        place % 24, {each: 4 if each == colour else -4 for each in TRACK.starts}, lane=colour == "red"
    )


@dataclass
class Picture(View):
    mouth: float
    hand: tuple[float, float] | None = None
    """The part of the track that it hides."""

    def at(self, place, lane, length=LENGTH):
        past = (self.mouth - place + length / 2) % 24
        shark = min(past / length, 1) if past < 6 else 0
        if self.hand and self.hand[0] <= place <= self.hand[1]:
            return Patch(0, 0, 1, 0.6)
        near = self.hand and self.hand[0] - 1 <= place <= self.hand[1] + 1
        return Patch(1 - shark, shark, 0, 0.2 if near else 0)

    def across(self, space):
        return self.at(space + 0.5, 0, length=1)


def film(place=lambda t: 5.5, hand=lambda t: None, mouth=steadily, shows_until=0.8, seconds=16, rate=7.5):
    """`place` is where the red fish stands, or None while it is in a hand or the detector misses it."""
    for t in (n / rate for n in range(round(seconds * rate))):
        view, at = Picture(mouth(t), hand(t)), place(t)
        shows = at is not None and view.at(at, 0).shark < shows_until and not view.at(at, 0).person
        pieces = (piece("blue", 15.5), *([piece("red", at)] if shows else []))
        yield Sighting(t, Shark(mouth(t) % 24, 0.4, 6), pieces, hands=view.hand is not None, view=view)


def during(since, until, hand=(5, 6)):
    return lambda t: hand if since <= t < until else None


def moved(lifted, put_down=99, to=6.5):
    return lambda t: 5.5 if t < lifted else None if t < put_down else to


def calls_of(sightings, spared_at=None):
    scene = Scene(TRACK)
    referee, calls = Referee(scene, TRACK.starts), []
    for sighting in sightings:
        if spared_at is not None and sighting.t >= spared_at:
            referee.reopen("red")
            spared_at = None
        scene.see(sighting)
        calls += (call for call in referee.watch(sighting) if getattr(call, "fish", "red") == "red")
    return calls


def first(kind, calls):
    return next((call for call in calls if isinstance(call, kind)), None)


@pytest.mark.parametrize("rate", [4, 7.5, 10, 30])
def test_r11_a_fish_that_no_hand_came_near_is_swallowed_soon_after_it_is_covered(rate):
    swallowed = first(Eaten, calls_of(film(rate=rate)))
    assert swallowed.covered_at == pytest.approx(COVERED, abs=0.02)
    assert COVERED <= swallowed.t < COVERED + 0.8
    assert "seen at the shark's lip" in swallowed.reason
    assert "hand" not in swallowed.reason


@pytest.mark.parametrize("shows_until", [0.1, 1])
@pytest.mark.parametrize("covered", [0.6, 0.8, 0.95])
def test_r12_a_shark_that_stops_short_of_the_tip_has_eaten_nothing_however_long_it_waits(
    covered, shows_until
):
    assert not first(Eaten, calls_of(film(mouth=stops_at(covered), shows_until=shows_until, seconds=30)))


def test_r16_a_hidden_tip_under_a_shark_that_has_stopped_is_put_to_the_players():
    assert "tip" in first(Unclear, calls_of(film(mouth=stops_at(0.95)))).reason


@pytest.mark.parametrize("covered", [0.2, 0.6])
def test_r12_a_fish_that_is_pushed_along_lives_and_has_made_no_move(covered):
    calls = calls_of(film(lambda t: max(5.5, steadily(t) + (0.5 - covered) * LENGTH), seconds=9))
    assert [(call.steps, call.shoved) for call in calls if isinstance(call, Moved)] == [
        (1, True),
        (2, True),
    ]
    assert not first(Eaten, calls)


@pytest.mark.parametrize(
    ("hidden", "lifted", "narrow"), [(3.5, 3.6, True), (2.9, 3.2, True), (2.5, 2.8, False)]
)
def test_a_narrow_escape_gets_its_line_though_the_fingers_hide_it(hidden, lifted, narrow):
    calls = calls_of(film(moved(lifted, 4.0), during(hidden, 4.2, (5, 7)), seconds=5.5))
    assert [(call.steps, call.reason) for call in calls if isinstance(call, Moved)] == [
        (1, "A narrow escape: the mouth was right at it." if narrow else None)
    ]
    assert not first(Eaten, calls)


@pytest.mark.parametrize("lingers", [0.3, 0.6, 1.5, 3])
@pytest.mark.parametrize("lifted", [1.5, 2.8, 3.2, 3.3, 3.5])
def test_r16_a_fish_that_is_taken_and_kept_is_asked_about_and_never_called(lifted, lingers):
    calls = calls_of(film(moved(lifted), during(lifted - 0.1, lifted + lingers), seconds=30))
    assert not first(Eaten, calls)
    assert "A hand came near" in first(Unclear, calls).reason


def test_a_fish_that_turns_up_after_a_doubt_has_escaped():
    calls = calls_of(film(moved(2.8, 14, to=12.5), during(2.7, 3.2)))
    assert [type(call) for call in calls] == [Bite, Unclear, Moved, Spared]


def test_a_fish_that_shows_at_the_lip_after_a_hand_is_called_without_delay():
    swallowed = first(Eaten, calls_of(film(hand=during(2.8, 3.6))))
    assert swallowed.t <= first(Eaten, calls_of(film())).t


def test_a_hand_that_comes_when_nothing_is_left_to_grasp_is_in_the_reason():
    swallowed = first(Eaten, calls_of(film(hand=during(4.3, 5))))
    assert swallowed.t < COVERED + 1.5
    assert "A hand came near" in swallowed.reason


def test_a_hand_far_ahead_delays_nothing():
    swallowed = first(Eaten, calls_of(film(hand=during(0, 99, (13, 14)))))
    assert swallowed.t <= first(Eaten, calls_of(film())).t


def test_a_fish_that_is_moved_and_then_missed_by_the_detector_is_asked_about():
    calls = calls_of(film(moved(1), during(0.9, 1.7, (5, 7))))
    assert first(Unclear, calls)
    assert not first(Eaten, calls)


@pytest.mark.parametrize("seed", range(20))
def test_misses_of_the_detector_never_eat_a_fish_that_keeps_ahead(seed):
    random = Random(seed)
    misses = [(since := random.uniform(1, 18), since + random.uniform(0.2, 2)) for _ in range(3)]

    def place(t):
        in_hand = t % 2.5 > 2 and t % 2.5 < 2.4
        return None if in_hand or any(a < t < b for a, b in misses) else 5.5 + (t + 0.1) // 2.5

    def hand(t):
        return (5 + t // 2.5, 7 + t // 2.5) if t % 2.5 > 1.85 else None

    assert not first(Eaten, calls_of(film(place, hand, seconds=20)))


def test_a_fish_that_is_moved_in_a_gap_is_found_again():
    calls = calls_of(each for each in film(moved(2, 3, to=8.5), seconds=9) if not 1.5 < each.t < 6)
    assert first(Moved, calls).steps == 3
    assert not first(Eaten | Unclear, calls)


def test_a_fish_that_lies_in_the_mouth_after_a_gap_is_asked_about_at_once():
    calls = calls_of(each for each in film() if not 1.5 < each.t < 6)
    assert first(Unclear, calls).t < 6.8
    assert not first(Eaten, calls)


def test_a_fish_that_the_whole_shark_has_passed_in_a_gap_is_asked_about():
    calls = calls_of(each for each in film(moved(COVERED), seconds=25) if not 1.5 < each.t < 20)
    assert "missed a while" in first(Unclear, calls).reason


def test_a_fish_that_the_mouth_has_passed_while_the_picture_was_frozen_is_asked_about_at_once():
    calls = calls_of(film(mouth=lambda t: steadily(1.5 if 1.5 < t < 12 else t)))
    assert first(Unclear, calls).t < 13.3
    assert "missed a while" in first(Unclear, calls).reason
    assert not first(Eaten, calls)


def test_worthless_frames_make_no_call():
    calls = calls_of(replace(each, sharpness=float(each.t < 1)) for each in film())
    assert not first(Eaten, calls)


def test_a_pushed_fish_that_is_missed_for_a_moment_lives():
    sightings = film(lambda t: None if 6 < t < 6.5 else max(5.5, steadily(t) - 0.1 * LENGTH), seconds=9)
    assert not first(Eaten, calls_of(sightings))


@pytest.mark.parametrize("seed", range(5))
def test_r12_the_jitter_of_a_standing_shark_eats_nothing(seed):
    random = Random(seed)
    sightings = (
        replace(each, shark=Shark(each.shark.mouth + random.gauss(0, 0.06), 0, 6)) if each.t > 5 else each
        for each in film(mouth=stops_at(0.9), seconds=30)
    )
    assert not first(Eaten, calls_of(sightings))


def test_nothing_is_called_while_the_shark_is_hidden():
    sightings = (replace(each, shark=replace(each.shark, seen=each.t < 3)) for each in film())
    calls = calls_of(sightings)
    assert first(Unclear, calls)
    assert not first(Eaten, calls)


@pytest.mark.parametrize("leap", [1.2, 10])
def test_a_mouth_that_seems_to_jump_over_a_fish_for_a_moment_has_eaten_nothing(leap):
    sightings = film(mouth=lambda t: 4.9 + leap * (2 < t < 2.3), seconds=6)
    assert not first(Eaten, calls_of(sightings))


def test_a_fish_behind_the_tail_is_not_eaten_however_long_an_arm_hides_it():
    assert not calls_of(film(hand=during(1, 10), mouth=lambda t: 12.5))


def test_a_fish_that_shows_through_the_open_jaw_is_eaten_all_the_same():
    sightings = (
        replace(each, pieces=(piece("red", 5.5),)) if each.t < COVERED + 0.7 else each for each in film()
    )
    assert first(Eaten, calls_of(sightings)).t < COVERED + 1.5


def test_r16_a_spared_fish_that_is_still_out_of_sight_is_not_called_again():
    calls = calls_of(film(seconds=25), spared_at=8)
    assert [call.t < 8 for call in calls if isinstance(call, Eaten)] == [True]


def test_r16_a_fish_that_is_spared_with_its_tip_showing_is_eaten_by_the_next_step():
    sightings = film(mouth=lambda t: max(stops_at(0.75)(t), steadily(t - 6)), seconds=14)
    assert first(Eaten, calls_of(sightings, spared_at=7)).t == pytest.approx(COVERED + 6.4, abs=0.4)


def test_a_piece_of_its_colour_that_was_there_all_along_does_not_save_a_fish():
    sightings = (replace(each, pieces=(*each.pieces, piece("red", 12.5))) for each in film())
    calls = calls_of(sightings)
    assert first(Eaten, calls).t < COVERED + 1.5


def test_steps_count_on_past_a_lap():
    def hand(t):
        place = (5 + t // 1) % 24
        return (place, place + 2) if t % 1 > 0.65 else None

    sightings = film(
        lambda t: None if t % 1 > 0.7 else (5.5 + t // 1) % 24, hand, lambda t: t - 2, seconds=30
    )
    assert [call.steps for call in calls_of(sightings) if isinstance(call, Moved)] == [*range(1, 30)]


def test_a_strange_piece_gets_one_remark_once_it_has_stayed():
    sightings = (replace(each, pieces=(piece("pink", 9.5),)) for each in film())
    (remark,) = calls_of(sightings)
    assert (remark.t, remark.figures) == (pytest.approx(3, abs=0.15), {"space": 9})


def test_a_throw_is_called_once_also_when_it_repeats_the_last():
    dice = [throw and Dice(("red", "blue"), throw) for throw in [1, 1, None, 2, 2, None, 2, 3]]
    calls = calls_of(Sighting(t, Shark(0, 0, 6), dice=each) for t, each in enumerate(dice))
    assert [call.t for call in calls if isinstance(call, Roll)] == [3, 7]


def events_of(sightings):
    spectator = Spectator(TRACK)
    return [event for sighting in sightings for event in spectator.watch(sighting)]


def sets_off_at(start):
    return lambda t: max(t - start, 0) * 0.4


def test_a_throw_that_comes_before_the_start_is_sure_follows_it():
    throw = Dice(("red", "blue"), 1)
    sightings = (
        replace(each, dice=throw if each.t > 2.1 else None) for each in film(mouth=sets_off_at(2), seconds=4)
    )
    start, *_, roll = sorted(events_of(sightings), key=lambda event: event.name == "roll")
    assert (start.name, roll.colours, roll.t) == ("start", throw.faces, start.t)


def starts_of(mouth, touched=lambda t: False):
    sightings = (replace(s, shark=replace(s.shark, touched=touched(s.t))) for s in film(mouth=mouth))
    return [event.t for event in events_of(sightings) if event.name == "start"]


def test_a_hand_that_pushes_the_shark_to_its_mark_starts_no_game():
    def mouth(t):
        return min(max(t - 3, -2), 0) + sets_off_at(6)(t)

    assert starts_of(mouth, lambda t: 0.8 < t < 3.2) == [pytest.approx(6.7, abs=0.2)]


@pytest.mark.parametrize("speed", [1.15, 1.4])
def test_a_quick_push_starts_no_game_though_the_hand_is_missed(speed):
    def mouth(t):
        return min(max(t - 1.2, 0) * speed - 2, 0) + sets_off_at(6)(t)

    assert starts_of(mouth) == [pytest.approx(6.7, abs=0.2)]


def test_a_first_step_starts_the_game_though_the_rearing_head_once_passes_for_a_hand():
    assert starts_of(lambda t: min(max(t - 2, 0) * 1.6, 1), lambda t: 2.45 < t < 2.55) == [
        pytest.approx(2.8, abs=0.2)
    ]


def test_a_slow_camera_sees_the_first_step_as_a_start():
    sightings = film(mouth=lambda t: min(max(t - 2, 0) * 1.4, 0.7), seconds=5, rate=4)
    assert [event.name for event in events_of(sightings)][:1] == ["start"]


def test_a_shark_that_is_nudged_twice_under_an_arm_starts_no_game():
    sightings = film(mouth=lambda t: 0.17 * ((t > 2.2) + (t > 3)), seconds=8)
    hidden = (
        replace(s, shark=replace(s.shark, seen=not (2 < s.t < 2.4 or 2.8 < s.t < 3.2))) for s in sightings
    )
    assert not events_of(hidden)


def test_a_shark_that_gets_further_while_it_is_hidden_starts_no_game():
    sightings = film(mouth=lambda t: 1.0 * (t > 2.5), seconds=8)
    assert not events_of(replace(s, shark=replace(s.shark, seen=not 2 < s.t < 3)) for s in sightings)


@pytest.mark.parametrize("gap", [0, 0.6, 10])
def test_a_jump_of_the_shark_starts_no_game(gap):
    sightings = film(mouth=lambda t: 0.0 if t < 2 else 1.5, seconds=20)
    assert "start" not in [
        event.name for event in events_of(each for each in sightings if not 2 <= each.t < 2 + gap)
    ]


def test_a_second_game_has_the_fish_that_were_put_back_while_the_camera_was_away():
    first_game = list(film(mouth=lambda t: min(steadily(t), 7), seconds=9))
    second = [
        replace(each, t=each.t + 20) for each in film(mouth=lambda t: steadily(max(t - 4, 0)), seconds=12)
    ]
    emitted = [
        (event.name, event.t // 20, event.fish)
        for event in events_of(first_game + second)
        if event.name != "moved"
    ]
    assert emitted == [
        (name, game, fish)
        for game in (0, 1)
        for name, fish in [("start", ("red", "blue")), ("eaten", "red"), ("winner", "blue")]
    ]


@pytest.mark.parametrize("measured", [{}, {"strength": 0.5}, {"colours": {"red": 0.8, "blue": -4}}])
def test_an_eaten_fish_that_is_put_back_plays_again_within_a_second(measured):
    scene = Scene(TRACK)
    for sighting in film(mouth=lambda t: min(steadily(t), 7), seconds=12):
        scene.see(sighting)
    assert scene.players == ("blue",)
    for sighting in film(mouth=lambda t: 0, seconds=1):
        blue, red = sighting.pieces
        scene.see(replace(sighting, t=sighting.t + 14, pieces=(blue, replace(red, **measured))))
    assert scene.players == ("red", "blue")


def test_a_printed_fish_that_shows_faintly_on_its_start_space_does_not_play():
    scene = Scene(TRACK)
    for sighting in film(mouth=lambda t: 0, seconds=9):
        blue, red = sighting.pieces
        scene.see(replace(sighting, pieces=(blue, replace(red, strength=0.3))))
    assert scene.players == ("blue",)


@pytest.mark.parametrize(("strength", "players"), [(0.9, ("red", "blue")), (0.65, ("red",))])
def test_a_fish_with_a_head_start_up_to_the_tail_plays_and_a_fin_there_does_not(strength, players):
    scene = Scene(TRACK)
    for sighting in film(mouth=lambda t: 0, seconds=2):
        blue, red = sighting.pieces
        scene.see(replace(sighting, pieces=(replace(blue, place=16.5, strength=strength), red)))
    assert scene.players == players


def test_a_game_that_ends_in_a_doubt_does_not_swallow_the_next():
    first_game = list(film(moved(2.8), during(2.7, 3.2), lambda t: min(steadily(t), 9), seconds=20))
    second = [replace(each, t=each.t + 30) for each in film(mouth=lambda t: steadily(max(t - 4, 0)))]
    emitted = [event.name for event in events_of(first_game + second) if event.name != "moved"]
    assert emitted == ["start", "doubt", "start", "eaten", "winner"]


@pytest.mark.parametrize(
    ("before", "after", "played"),
    [
        ("red blue", "red blue green", ["red blue", "red blue green"]),
        ("red blue green", "red blue", ["red blue green"]),  # Green may only be held, or missed.
        ("red blue", "red blue", ["red blue"]),
    ],
)
def test_a_fish_that_joins_before_any_bite_begins_the_game_again(before, after, played):
    starts = {"red": 5, "blue": 6, "green": 7}
    spectator, emitted = Spectator(Track(24, starts)), []
    for t in (n / 7.5 for n in range(150)):
        mouth = sets_off_at(2)(min(t, 6)) if t < 10 else sets_off_at(16)(t)
        hand = (0, 9) if 9 < t < 11 else None
        fish = [] if hand else (before if t < 10 else after).split()
        pieces = (
            Piece(starts[one] + 0.5, {each: 4 if each == one else -4 for each in starts}) for one in fish
        )
        view = Picture(mouth, hand)
        emitted += spectator.watch(Sighting(t, Shark(mouth, 0.4, 6), (*pieces,), hands=bool(hand), view=view))
    games = [" ".join(event.fish) for event in emitted if event.name == "start"]
    assert games == played
