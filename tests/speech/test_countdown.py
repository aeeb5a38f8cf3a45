"""The shark starts one beat after "One", whatever else there is to say."""

import pytest

from sharkboard.game import commands
from sharkboard.game.events import Countdown, Notice, Roll
from sharkboard.speech import remote
from tests.speech.test_remote_speaker import Phone, watched
from tools.games.playing import of_kind


def warn(table, kind):
    table.loop.submit(lambda snapshot: [Notice(snapshot.now, kind, "")])


def seconds_from(count, table, on):
    table.until(lambda: on, 30)
    return on[0] - next(event.t for event in of_kind(table.events, Countdown) if event.left == count)


@pytest.mark.parametrize("by_phone", [False, True])
@pytest.mark.parametrize("count", [3, 2, 1])
def test_words_that_come_in_a_countdown_wait_until_it_has_ended(count, by_phone, monkeypatch):
    monkeypatch.setattr(remote, "HOLD_SECONDS", 0)
    with watched() as (table, on):
        if by_phone:
            Phone(table)
        table.ask("play")
        table.until(lambda: table.status["countdown"] == count)
        warn(table, "fresh_cells")
        assert seconds_from(3, table, on) < 3.5
        table.until(lambda: of_kind(table.events, Roll))
        assert [words.split()[0] for words in table.said[:4]] == ["Three", "Two", "One", "New"]


def test_a_ruling_after_one_does_not_put_the_start_off():
    with watched() as (table, on):
        table.ask("play")
        table.until(lambda: table.game.phase == "playing")
        table.ask("pause")
        table.events.clear()
        on.clear()
        table.ask("resume")
        table.until(lambda: table.status["countdown"] == 1)
        table.ask("eaten", fish=["red"])
        assert seconds_from(1, table, on) < 1.2


def test_nor_do_words_that_come_at_every_step():
    with watched() as (table, on):
        table.ask("play")
        table.until(lambda: table.status["countdown"] == 1)
        table.loop.after_step.append(lambda: warn(table, "battery_low"))
        assert seconds_from(1, table, on) < 1.2


def test_words_that_came_before_a_countdown_are_said_before_it():
    with watched() as (table, on):
        for kind in ("battery_low", "fresh_cells"):
            warn(table, kind)
        table.ask("play")
        table.until(lambda: on)
        assert [words.split()[0] for words in table.said[:5]] == ["The", "New", "Three", "Two", "One"]


@pytest.mark.parametrize(("halt", "start"), [("Stop", "Start"), ("Pause", "Resume")])
def test_a_halt_and_a_new_start_in_one_step_are_said_in_order(halt, start):
    with watched() as (table, on):
        table.ask("play")
        table.until(lambda: table.status["countdown"] == 2)
        for name in (halt, start):
            table.loop.submit(getattr(commands, name)(), table.loop.now + 1)
        table.until(lambda: on)
        assert table.said[2:6] == [f"{halt}.", "Three", "Two", "One"]
