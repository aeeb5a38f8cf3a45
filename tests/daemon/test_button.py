"""The mock button and its LED, on the simulated table."""

import pytest

from sharkboard.game.commands import RaiseDoubt
from sharkboard.game.events import Countdown, Eaten, Notice, Spared, Started
from sharkboard.protocol.problems import Problem
from sharkvision.sighting import Sighting
from tests.daemon.night import BUTTON, night
from tools.games.playing import of_kind


@pytest.fixture
def table():
    with night(button=BUTTON) as table:
        yield table


def start(table):
    table.press()
    table.until(lambda: table.rig.electrics.pin_high, 10)


def light(table):
    """The share of four seconds for which the LED is lit."""
    end, levels = table.loop.now + 4, []
    while table.loop.now < end:
        table.loop.step()
        levels.append(table.rig.electrics.pins.pin(22).state)
    return sum(levels) / len(levels)


@pytest.mark.slow
def test_two_games_and_the_parking_between_them_need_only_the_button(table):
    for _ in range(2):
        start(table)
        table.until(lambda: table.game.phase == "over")
        table.until_quiet()
        assert table.status["verdict"].get("fish") == table.rig.table.verdict().winner  # None in a draw
        table.press()
        table.until(lambda: table.status["errand"] == "park", 5)
        table.until_quiet()
        assert table.status["parked"] == "start"
        assert table.said[-1].startswith("The shark is ready")
    assert len(of_kind(table.events, Started)) == table.ask("scoreboard")["games"] == 2


def test_a_press_drops_the_pin_before_any_step_and_the_next_resumes(table):
    start(table)
    pin = table.rig.electrics.pins.pin(27)
    pin.drive_low()
    assert not table.rig.electrics.pin_high
    table.wait(5)
    pin.drive_high()
    table.wait(5)
    assert table.game.phase == "paused"
    start(table)
    assert len(of_kind(table.events, Countdown)) == 6


def test_hammering_on_the_button_does_not_start_the_shark_again(table):
    start(table)
    for _ in range(12):
        table.press(0.1)
        table.wait(0.2)
    table.wait(8)
    assert table.game.phase == "paused"


def test_holding_ends_a_paused_game(table):
    start(table)
    table.press()
    table.wait(2)
    table.press(2.5)
    table.wait(10)
    assert (table.game.phase, table.said[-1]) == ("idle", "Stop.")


@pytest.mark.parametrize(("after", "eaten"), [(0.3, []), (2, ["red"])])
def test_in_a_doubt_a_press_means_eaten_unless_it_was_meant_to_pause(table, after, eaten):
    start(table)
    table.loop.submit(RaiseDoubt("red"))
    table.wait(after)
    table.press()
    table.wait(0.5)
    assert [call.fish for call in of_kind(table.events, Eaten)] == eaten


def test_in_a_doubt_silence_spares(table):
    start(table)
    table.rig._family._answers = False
    table.loop.submit(RaiseDoubt("red"))
    table.wait(11)
    assert any(words.endswith("If the fish is eaten, press the button.") for words in table.said)
    assert [spared.by for spared in of_kind(table.events, Spared)] == ["silence"]


def test_the_light_is_steady_when_ready_blinks_in_a_pause_and_flashes_in_trouble(table):
    assert light(table) == 1
    start(table)
    table.press()
    assert 0.4 < light(table) < 0.6
    table.press(2.5)
    table.until_quiet()
    table.loop.faults.append(Problem("device", "A part is missing."))
    assert 0 < light(table) < 0.3
    table.press()
    table.until_quiet()
    assert table.said[-1].startswith("One of my parts is missing")


@pytest.mark.slow
def test_a_lost_board_leads_to_a_new_calibration_on_the_second_press(monkeypatch):
    with night(drawn=True, button=BUTTON) as table:
        monkeypatch.setattr(table.rig.frames._observer, "see", lambda frame: Sighting(frame.t))
        table.wait(25)
        table.press()
        table.until_quiet()
        assert (table.said[-2], table.status["setup"]) == ("I cannot see the board.", None)
        table.press()
        assert table.status["setup"]["step"] == "clear"


def test_a_long_press_speaks_address_and_code_and_keeps_the_code_out_of_the_events(table, monkeypatch):
    spoken, clip = [], table.loop.announcer.voice.clip
    monkeypatch.setattr(table.loop.announcer.voice, "clip", lambda words: spoken.append(words) or clip(words))
    table.press(2.5)
    table.until(lambda: table.said, 3000)
    assert of_kind(table.events, Notice)[-1].kind == "no_page"
    table.api.add("pair", lambda: {"ip": "10.0.0.7", "host": "pi.local", "port": 80, "code": "481516"})
    table.press(2.5)
    table.until(lambda: len(table.said) == 2, 3000)
    words = "The address is 1 0 Dot 0 Dot 0 Dot 7 Colon 8 0" + " The code is 4 8 1 5 1 6" * 2
    assert " ".join(spoken).endswith(words)
    assert not any(letter.isdigit() for letter in table.said[-1])


def test_the_shark_waits_for_its_countdown_however_much_was_waiting_to_be_said(table):
    for code in ("481516", "234248", "151623"):
        line = table.loop.announcer.phrasebook.introduction("192.168.1.107:8443", code)
        table.loop.announcer.say(table.loop.now, line)
        table.wait(3)
    for key in ("put_back", "setup_clear", "setup_dice", "packing_away", "offer_setup"):
        table.ask("say_word", key=key)
    table.press()
    table.until(lambda: table.rig.electrics.pin_high)
    assert table.said[-3:] == ["Three", "Two", "One"]
