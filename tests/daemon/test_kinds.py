"""Each kind of game through the whole daemon: by the button alone, aloud, and into the history."""

from dataclasses import replace

import pytest

from sharkboard.game.events import CalledAgain, Lasted, Record, Reminder, Standing, Started, Winner
from sharkboard.protocol.errors import SharkboardError
from sharkboard.simulator.simulation import Child
from tests.daemon.night import BUTTON, night
from tests.history.records import TWO, lose, play, start, without_camera
from tools.games.playing import of_kind

UNTOUCHED = {"motor": {"kind": "none"}, "meter": {"kind": "none"}}


def round_by_button(table):
    rounds = len(of_kind(table.events, Started))
    table.press()
    table.until(lambda: table.game.phase not in ("idle", "over"), 5)
    if table.status["errand"] == "park":
        table.until_quiet()
        table.press()
    table.until(lambda: len(of_kind(table.events, Started)) > rounds, 15)
    table.until(lambda: table.game.phase == "over")
    table.until_quiet()


@pytest.mark.parametrize("build", [{}, UNTOUCHED], ids=["motor", "untouched"])
@pytest.mark.slow
def test_the_button_alone_plays_the_match_that_was_asked_for_last(build):
    with night(button=BUTTON, **build) as table:
        table.ask("choose", names={"red": "Åse"})
        table.play(game="match", fish="red,blue", head_start="red=1")
        while not table.status["standing"].get("champion"):
            table.wait(20)
            assert (table.game.phase, table.rig.electrics.pin_high) == ("over", False)
            round_by_button(table)
        first, *_, last = of_kind(table.events, Standing)
        assert sorted(first.wins.values()) == [0, 1]
        assert (
            last.wins[last.champion]
            == 2
            == [won.fish for won in of_kind(table.events, Winner)].count(last.champion)
        )
        scores = ("Åse! 1 blue 0", "blue 1 Åse! 0")
        assert (
            f"The score is: {scores[first.wins['blue']]} Press the button for the next round." in table.said
        )
        assert table.said[-1].endswith(f"The {last.champion} fish wins the whole match!")
        games = table.ask("history")["games"]
        assert games[0]["standing"]["champion"] == last.champion
        assert {(game["kind"], *game["fish"], *game["head_start"].items()) for game in games} == {
            ("match", "red", "blue", ("red", 1))
        }
        assert (of_kind(table.events, Reminder), table.status["choices"]["game"]) == ([], "match")


@pytest.mark.parametrize("command", ["press", "play"])
def test_with_no_camera_a_start_that_names_no_fish_leaves_out_those_that_were_chosen(command):
    with without_camera() as table:
        table.ask("choose", left_out=["yellow", "green"])
        table.ask(command)
        table.until(lambda: table.game.phase == "playing", 15)
        assert table.game.chase.round.players == ("red", "blue")


def test_a_number_of_players_takes_those_first_that_are_not_left_out():
    with without_camera() as table:
        table.ask("choose", left_out=["red"])
        table.ask("play", players=2)
        table.until(lambda: table.game.phase == "playing", 15)
        assert table.game.chase.round.players == ("yellow", "green")


def test_a_fish_that_is_left_out_plays_if_it_is_named_or_seen_and_in_the_round_after_a_draw():
    with without_camera() as table:
        table.ask("choose", left_out=["red", "yellow", "green"])
        with pytest.raises(SharkboardError, match="left out") as refusal:
            table.ask("play")
        assert refusal.value.kind == "too_few"
        play(table, *TWO)
        start(table, fish=())
        assert table.game.chase.round.players == TWO
    with night() as table:
        table.ask("choose", left_out=["red"])
        start(table, fish=())
        assert "red" in table.game.chase.round.players


def test_with_a_camera_a_number_of_players_takes_no_notice_of_who_is_left_out():
    with night() as table:
        table.ask("choose", left_out=["red"])
        start(table, fish=(), players=2)
        assert table.game.chase.round.players == ("red", "yellow")


@pytest.mark.parametrize("ending", ["stop", "together"])
def test_the_family_chooses_who_plays_once_a_draw_is_not_to_be_played_off(ending):
    with without_camera() as table:
        play(table, *TWO, game="match")
        table.ask("stop") if ending == "stop" else table.ask("choose", game="survival")
        table.ask("choose", left_out=["red"])
        start(table, fish=())
        assert table.game.chase.round.players == ("yellow", "green", "blue")


def test_a_draw_does_not_hold_up_the_next_game_when_one_of_its_fish_has_left_the_box():
    with without_camera() as table:
        play(table, *TWO)
        table.game.equipment = replace(table.game.equipment, fish=("yellow", "green", "blue"))
        start(table, fish=())
        assert table.game.chase.round.players == ("yellow", "green", "blue")


@pytest.mark.parametrize("losers", [TWO, ("red",)], ids=["drawn", "won"])
def test_the_button_is_asked_for_once_after_a_round_of_a_match(losers):
    with night(button=BUTTON, camera={"source": "none"}) as table:
        play(table, *losers, game="match")
        table.wait(20)
        assert " ".join(table.said).count("Press the button") == 1
        assert table.said[-1].startswith("The score is")


def test_a_match_that_is_given_up_in_a_round_asks_for_no_next_one():
    with night(button=BUTTON, camera={"source": "none"}) as table:
        start(table, game="match")
        table.ask("choose", game="classic")
        lose(table, "red")
        table.wait(20)
        assert table.said[-1] == "The blue fish wins!"


def test_holding_the_button_between_rounds_ends_the_match():
    with night(button=BUTTON) as table:
        table.play(game="match", fish="red,blue")
        table.press(2.5)
        assert (table.status["standing"], table.said[-1]) == (None, "Stop.")


@pytest.mark.slow
def test_the_button_starts_survival_after_a_restart_and_the_record_is_spoken_in_danish(tmp_path):
    with night(1, folder=tmp_path) as table:
        table.ask("choose", language="da")
        record = table.play(game="survival", players=1)["seconds"]
        assert table.said[-2:] == [
            f"Det var den sidste fisk! I holdt ud i {record} sekunder.",
            "Det er ny familierekord!",
        ]
    with night(folder=tmp_path, button=BUTTON) as table:
        round_by_button(table)
        table.play(players=1, head_start="red=11")
        table.play(players=1, pace="fast")
        shorter, longer, other_pace = (verdict.seconds for verdict in of_kind(table.events, Lasted))
        assert max(shorter, other_pace) < longer > record > shorter
        emitted = [(one.seconds, one.beaten) for one in of_kind(table.events, Record)]
        assert emitted == [(record, False), (longer, True), (other_pace, True)]
        assert f"Familiens rekord er {record} sekunder." in table.said
        assert [(one["game"], one["pace"]) for one in table.ask("records")["records"]] == [
            (3, "normal"),
            (4, "fast"),
        ]
        assert table.ask("scoreboard")["games"] == 0


def test_a_refused_game_is_not_remembered():
    with night() as table:
        with pytest.raises(SharkboardError, match="One player can play survival"):
            table.ask("play", game="match", players=1)
        with pytest.raises(SharkboardError, match="11 spaces at most"):
            table.ask("choose", head_start={"red": 12})
        assert (table.status["choices"]["game"], table.status["head_starts"]) == ("classic", {})


def test_after_parking_the_voice_says_where_to_put_the_fish():
    with night() as table:
        for choice, words in [
            ({"head_start": "red=1"}, "Åse! The red fish starts one space further on."),
            ({"head_start": {}, "young": True}, "All the fish start 7 spaces further on."),
        ]:
            table.ask("choose", names={"red": "Åse"}, **choice)
            table.ask("park")
            table.until_quiet()
            assert table.said[-1] == words


def test_a_small_player_is_called_by_name_and_events_carry_names():
    with night(children={"red": Child(0.5, misses=0.6)}) as table:
        table.ask("choose", names={"red": "Åse"}, small=["red"], young=True)
        stream = table.api.follow(0)
        table.play(fish="red,blue")
        events = list(iter(stream.__next__, {}))
        again = of_kind(table.events, CalledAgain)
        assert len(again) == sum(words.startswith("Åse!, red") for words in table.said) > 2
        assert of_kind(table.events, Reminder) == []
        for emitted in (events, table.ask("game", id=1)["events"]):
            moves = {(event["fish"], event.get("name")) for event in emitted if event["event"] == "moved"}
            assert moves == {("red", "Åse"), ("blue", None)}
            assert [event["names"] for event in emitted if event["event"] == "start"] == [{"red": "Åse"}]
        assert "Red (Åse) is called again." in [event["text"] for event in events]
