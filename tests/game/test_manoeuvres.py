import pytest

from sharkboard.game.commands import Park, RefusedError, TryBite
from sharkboard.game.events import Countdown, Notice
from sharkboard.game.phase import Phase
from tests.game.evening import Evening, piece
from tools.games.parking import park


def standing_at(mouth, *fish, **options):
    table = Evening(fish, **options)
    table.mouth = mouth
    table.wait(1)
    return table


@pytest.mark.parametrize("cells", ["fresh", "tired"])
@pytest.mark.parametrize("mark", ["start", "fast"])
@pytest.mark.slow
def test_r2_the_shark_parks_within_half_a_space_through_real_vision(cells, mark):
    assert abs(park(1, cells, mark)) <= 0.5


@pytest.mark.parametrize("speed", [0.15, 0.4, 2.0])
@pytest.mark.parametrize("mouth", [0.6, 12, 23])
def test_parking_does_not_depend_on_speed_or_distance(speed, mouth):
    table = standing_at(mouth, fast_start=True, fast_mark=3)
    table.speed = speed
    table.say(Park())
    table.until(lambda: table.phase is Phase.IDLE, 200)
    assert table.mouth % 24 == pytest.approx(2.9, abs=0.3)
    assert len(table.events_of(Countdown)) == 3


def test_a_shark_at_its_mark_stays_there():
    table = standing_at(23.8)
    table.say(Park())
    assert (table.phase, table.events_of(Notice)[-1].kind) == (Phase.IDLE, "parked")


def test_a_fish_in_the_way_refuses_the_parking_or_ends_it():
    table = standing_at(2, "red")
    with pytest.raises(RefusedError, match="Take the fish off"):
        table.say(Park())
    table = standing_at(10, "red")
    table.say(Park())
    table.until(lambda: table.motor)
    put_down_at = table.now
    table.put("red", 20.5)
    table.tick()
    assert table.now - put_down_at < 0.9
    assert (table.motor, table.events_of(Notice)[-1].kind) == (False, "track_not_clear")


@pytest.mark.parametrize("place", [12.2, 12.0, 11.85])
def test_a_fish_that_is_first_seen_partly_covered_refuses_the_parking_until_it_is_taken_out(place):
    table = standing_at(12)
    table.fish["red"] = piece("red", place)
    table.wait(1)
    with pytest.raises(RefusedError, match="Take the fish off"):
        table.say(Park())
    table.take_off("red")
    table.wait(0.5)
    table.say(Park())
    table.until(lambda: table.motor)


@pytest.mark.parametrize("manoeuvre", [Park(), TryBite()])
@pytest.mark.parametrize("loss", ["filming", "board_in_view"])
def test_a_shark_that_is_steered_by_camera_stops_for_good_when_it_is_not_seen(manoeuvre, loss):
    table = standing_at(10, "red")
    table.say(manoeuvre)
    table.until(lambda: table.motor)
    setattr(table, loss, False)
    assert table.until(lambda: not table.motor) < 0.9
    table.wait(1)
    setattr(table, loss, True)
    table.wait(10)
    assert table.phase is Phase.IDLE


def test_a_test_bite_that_the_referee_misses_ends_soon_after_the_fish():
    table = standing_at(3, "red")
    table.say(TryBite())
    del table.fish["red"]
    table.until(lambda: table.phase is Phase.IDLE)
    assert (round(table.mouth), table.events_of(Notice)[-1].kind) == (8, "bite_missed")


@pytest.mark.parametrize(
    ("build", "cause"), [({"motor": False}, "no motor"), ({"camera": False}, "a camera")]
)
def test_parking_needs_motor_and_camera(build, cause):
    with pytest.raises(RefusedError, match=cause):
        Evening(**build).say(Park())
