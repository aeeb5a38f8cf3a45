"""Matches and survival."""

import pytest

from sharkboard.game.commands import MarkEaten, RefusedError, Resume, Start
from sharkboard.game.events import Countdown, Draw, Eaten, Lasted, Notice, Roll, Winner
from sharkboard.game.match import Outcome
from sharkboard.game.phase import Phase
from tests.game.evening import Evening

TWO = ("red", "blue")


def lose(evening, *fish):
    evening.until(lambda: evening.phase is Phase.PLAYING)
    evening.say(MarkEaten(fish))
    evening.until(lambda: evening.phase is Phase.OVER)


def test_the_sheets_own_game_is_the_default_and_has_one_round():
    evening = Evening(TWO).start()
    lose(evening, "red")
    assert (evening.verdicts, evening.game.awaits_next_round) == (["blue"], False)


def test_the_next_round_waits_for_a_persons_word_and_a_whole_countdown():
    evening = Evening(TWO, game="match")
    lose(evening.start(), "red")
    for _ in range(2400):
        evening.tick()
        assert (evening.motor, evening.phase) == (False, Phase.OVER)
    with pytest.raises(RefusedError):
        evening.say(Resume())
    evening.say(Start())
    assert evening.until(lambda: evening.motor) >= 3
    assert [count.left for count in evening.events_of(Countdown)] == [3, 2, 1] * 2


def test_survival_goes_on_to_the_last_fish_and_counts_no_pause():
    evening = Evening(TWO, game="survival").start()
    evening.wait(5)
    evening.swallow("red")
    rolls = len(evening.events_of(Roll))
    evening.wait(10)
    assert evening.motor
    assert len(evening.events_of(Roll)) > rolls
    evening.swallow("blue")
    evening.wait(20)
    evening.game.use_outcome(Outcome(TWO, still_in=("blue",)), evening.now)
    evening.say(Resume())
    evening.until(lambda: evening.motor)
    evening.wait(5)
    evening.swallow("blue")
    assert [(one.team, one.seconds) for one in evening.events_of(Lasted)] == [
        (TWO, 15),
        (TWO, 20),
    ]
    assert (evening.motor, evening.events_of(Winner | Draw), len(evening.events_of(Eaten))) == (False, [], 3)


@pytest.mark.parametrize(
    ("game", "on_board", "kind"), [("match", ["red"], "too_few"), ("survival", [], "no_players")]
)
def test_too_few_fish_are_refused(game, on_board, kind):
    with pytest.raises(RefusedError) as refusal:
        Evening(on_board, game=game).say(Start())
    assert refusal.value.kind == kind


def test_one_fish_starts_survival_on_the_untouched_toy_by_the_switch_alone():
    evening = Evening(["red"], motor=False, game="survival")
    evening.switched_on = True
    evening.until(lambda: evening.phase is Phase.PLAYING)
    assert evening.alive == ("red",)


@pytest.mark.parametrize(("pace", "lap"), [("normal", 60), ("gentle", 60), ("fast", 150)])
def test_the_last_throw_leaves_the_shark_a_whole_lap_within_five_minutes(pace, lap):
    """However lucky the fish: here nobody is ever eaten."""
    evening = Evening(TWO, game="survival", young=True, pace=pace)
    evening.speed = 24 / lap
    began = evening.start().now
    evening.until(lambda: evening.events_of(Notice), 300)
    mouth = evening.mouth
    evening.wait(began + 300 - evening.now)
    (notice,) = evening.events_of(Notice)
    assert notice.kind == "no_more_throws"
    assert began + 100 < evening.events_of(Roll)[-1].t < notice.t
    assert evening.mouth - mouth >= 24


def test_without_a_history_to_count_the_wins_no_next_round_is_awaited():
    evening = Evening(TWO, game="match")
    lose(evening.start(), "red")
    assert not evening.game.awaits_next_round
    evening.game.use_outcome(Outcome(TWO, match=evening.game.match), evening.now)
    assert evening.game.awaits_next_round
