"""Corrections and matches as a family meets them, through the whole daemon."""

import json
import time
import zipfile
from functools import partial
from io import BytesIO, StringIO

import pytest

from sharkboard.cli.history import history
from sharkboard.game.commands import MarkEaten, Resume
from sharkboard.game.events import Countdown, Paused, Record, Standing, Withdrawn
from sharkboard.game.match import MAX_BREAK_SECONDS
from sharkboard.history.store import Store
from sharkboard.protocol import client
from sharkboard.protocol.errors import SharkboardError
from sharkboard.speech.phrasebook import name_key
from tests.daemon.night import night
from tests.full_card import full_card
from tests.history.records import TWO, lose, play, record_of, start, without_camera
from tools.games.playing import of_kind
from tools.release.visit import WORD

THREE = ("red", "green", "blue")
UNTOUCHED = {"motor": {"kind": "none"}, "meter": {"kind": "none"}}


@pytest.fixture
def table():
    with without_camera() as table:
        yield table


def winners(table):
    """Of the stored games, which include one that is on."""
    return [game["winner"] for game in reversed(table.services.history.archive.flushed().games().games)]


def standing(table):
    found = table.status["standing"]
    return found and (found["wins"].get("red", 0), found["wins"].get("blue", 0), found.get("champion"))


@pytest.mark.slow
def test_a_match_ends_at_its_number_of_wins_and_a_draw_counts_for_nobody(table):
    for losers in [("red",), TWO, ("blue",), ("red",), ("red",), ("blue",)]:
        play(table, *losers, game="match", wins=3)
    assert [(*event.wins.values(), event.champion) for event in of_kind(table.events, Standing)] == [
        *((0, 1, None), (0, 1, None), (1, 1, None), (1, 2, None), (1, 3, "blue")),
        (1, 0, None),
    ]


def test_a_match_goes_on_after_a_restart_with_its_players_and_options(tmp_path):
    with without_camera(tmp_path) as table:
        play(table, "red", game="match", pace="gentle")
    with without_camera(tmp_path) as table:
        assert standing(table) == (0, 1, None)
        play(table, "red", fish=())
        assert (standing(table), table.status["pace"]) == ((0, 2, "blue"), "gentle")
    with without_camera(tmp_path) as table:
        assert standing(table) is None


def test_a_match_keeps_its_score_when_its_length_changes(tmp_path):
    with without_camera(tmp_path) as table:
        play(table, "red", game="match")
        start(table)
        table.ask("choose", wins=3)
        lose(table, "red")
        assert standing(table) == (0, 2, None)
        table.ask("choose", wins=2)
        table.wait(0.2)
        assert (standing(table), table.game.awaits_next_round) == ((0, 2, "blue"), False)


@pytest.mark.parametrize("ending", ["stop", "stop in play", "another kind", "a break", "off overnight"])
def test_a_match_that_has_been_left_is_not_taken_up_again(ending, tmp_path, monkeypatch):
    with without_camera(tmp_path) as table:
        play(table, "red", game="match")
        if ending == "stop in play":
            start(table)
        if ending.startswith("stop"):
            table.ask("stop")
        elif ending == "another kind":
            table.ask("choose", game="classic")
        elif ending == "a break":
            table.rig._now += MAX_BREAK_SECONDS
        table.wait(1)
    if ending == "off overnight":
        tomorrow = time.time() + 86_400
        monkeypatch.setattr(time, "time", lambda: tomorrow)
    with without_camera(tmp_path) as table:
        assert standing(table) is None
        play(table, "blue", game="match")
        assert standing(table) == (1, 0, None)


@pytest.mark.parametrize(("began", "score"), [(False, None), (True, (0, 2, None))])
def test_yesterdays_match_is_dropped_when_the_clock_is_set_unless_play_has_gone_on(
    began, score, tmp_path, monkeypatch
):
    with without_camera(tmp_path) as table:
        play(table, "red", game="match", wins=3)
    with without_camera(tmp_path) as table:
        assert standing(table) == (0, 1, None)
        if began:
            start(table)
        tomorrow = time.time() + 86_400
        monkeypatch.setattr(time, "time", lambda: tomorrow)
        if began:
            lose(table, "red")
        table.wait(1)
        assert (standing(table), table.game.awaits_next_round) == (score, began)


def test_what_was_given_for_a_match_holds_for_its_rounds_until_the_family_chooses_anew(table):
    play(table, "red", game="match", wins=3, head_start="red=3", pace="fast")
    table.ask("choose", head_start="red=1")
    play(table, "red")
    assert (table.status["head_starts"], table.status["pace"]) == ({"red": 1}, "fast")
    play(table, "red")
    start(table)
    assert table.status["pace"] == "normal"


def test_correcting_any_round_corrects_the_match(table):
    play(table, "red", game="match")
    play(table, "red")
    table.ask("spare", game=1, fish="red")
    table.ask("eaten", game=1, fish="blue")
    assert [game["standing"]["wins"]["red"] for game in table.ask("history")["games"]] == [1, 1]
    assert standing(table) == (1, 1, None)
    play(table, "blue")
    assert standing(table) == (2, 1, "red")


@pytest.mark.parametrize("paused", [False, True], ids=["in play", "across a pause"])
@pytest.mark.parametrize("slip", THREE)
def test_a_slip_that_is_taken_back_leaves_a_draw_as_it_was(table, slip, paused):
    start(table, THREE)
    table.ask("eaten", fish="green")
    table.wait(2)
    if paused:
        table.ask("doubt", fish="red")
        table.ask("pause")
        table.wait(5)
        table.ask("eaten", fish="blue")
    lose(table, *(("red",) if paused else TWO))
    assert table.status["verdict"]["between"] == list(TWO)
    assert table.ask("spare", fish=slip)["verdict"]["fish"] == slip
    assert table.ask("eaten", fish=slip)["verdict"]["between"] == list(TWO)


def test_a_spared_fish_that_has_won_and_is_eaten_again_goes_with_the_last(table):
    start(table, THREE)
    table.ask("eaten", fish="green")
    table.wait(1)
    lose(table, "blue")
    table.ask("spare", fish="green")
    table.ask("eaten", fish="red")
    assert table.ask("eaten", fish="green")["verdict"].get("between") == ["red", "green"]


def test_a_call_from_before_playing_on_keeps_its_place_when_it_is_restored(table):
    start(table, THREE)
    table.ask("eaten", fish="green")
    table.wait(1)
    lose(table, "red")
    table.ask("spare", fish="red")
    table.ask("resume")
    table.until(lambda: table.game.phase == "playing")
    table.wait(1)
    lose(table, "blue")
    table.ask("spare", fish="green")
    table.ask("eaten", fish="green")
    assert table.ask("game", id=1)["story"]["eaten"] == ["green", "blue"]


@pytest.mark.parametrize("later_games", [0, 1])
def test_fish_that_are_marked_one_by_one_did_not_go_together(table, later_games):
    start(table, THREE)
    table.ask("stop")
    for _ in range(later_games):
        play(table, "red")
    for fish in ("green", "red", "blue"):
        table.ask("eaten", game=1, fish=fish)
    assert table.ask("game", id=1)["draw"] == list(TWO)


def test_the_last_fish_of_a_stopped_game_does_not_win_by_being_marked_eaten(table):
    start(table)
    table.ask("doubt", fish="blue")
    table.ask("eaten", fish="red")
    table.ask("stop")
    table.wait(5)
    assert table.ask("eaten", fish="blue")["verdict"].get("between") == list(TWO)


def test_a_game_that_is_cut_short_lasted_until_the_last_that_was_seen_of_it(tmp_path):
    with without_camera(tmp_path) as table:
        start(table, game="survival", dice="people")
        table.wait(11.5)
        table.ask("eaten", fish="red")
    with without_camera(tmp_path) as table:
        table.ask("eaten", game=1, fish="blue")
        game = table.ask("game", id=1)
    assert [int(game["seconds"]), game["lasted"], int(game["story"]["calls"][0]["seconds"])] == [12, 12, 12]


def test_a_correction_after_the_verdict_leaves_the_table_ready_for_the_next_game(table):
    play(table, "red")
    counts = len(of_kind(table.events, Countdown))
    status = table.ask("spare", fish="red")
    assert (status["phase"], status["verdict"]) == ("over", None)
    assert table.ask("scoreboard")["unfinished"] == 1
    assert table.ask("eaten", fish="blue")["verdict"]["fish"] == "red"
    assert table.ask("eaten", fish="red")["verdict"]["between"] == list(TWO)
    with pytest.raises(SharkboardError, match="No game is paused"):
        table.ask("resume")
    table.ask("spare", fish="red")
    table.wait(10)
    assert (len(of_kind(table.events, Countdown)), of_kind(table.events, Paused)) == (counts, [])
    assert len(of_kind(table.events, Withdrawn)) == 3
    play(table, "red")
    assert winners(table) == ["red", "blue"]
    table.ask("spare", fish="red")
    assert table.ask("erase_history")["phase"] == "idle"


def test_playing_on_after_a_correction_takes_a_word_and_a_countdown_and_is_the_same_game(table):
    start(table, ("red", "green", "blue"))
    table.ask("eaten", fish="green")
    table.wait(1)
    lose(table, "red")
    table.ask("spare", fish="red")
    table.events.clear()
    table.ask("resume")
    table.until(lambda: table.rig.electrics.pin_high)
    assert [count.left for count in of_kind(table.events, Countdown)] == [3, 2, 1]
    table.wait(1)
    lose(table, "blue")
    assert (winners(table), table.ask("game", id=1)["story"]["eaten"]) == (["red"], ["green", "blue"])
    assert table.ask("history")["games"][0]["seconds"] == table.status["seconds"]


@pytest.mark.slow
def test_the_untouched_toy_starts_the_next_game_after_a_correction():
    with night(**UNTOUCHED) as table:
        winner = table.play(fish=TWO)["fish"]
        table.ask("spare", fish="red" if winner == "blue" else "blue")
        table.rig._lay_out(TWO, table.game.options)
        table.wait(3)
        table.rig._family.react = lambda *_: []
        table.rig.electrics.hand_switch = True
        table.until(lambda: table.status["game"] == 2, 10)


@pytest.mark.slow
def test_parking_keeps_the_result_and_the_right_to_overrule():
    with night(seed=1) as table:
        verdict = table.play(fish=TWO)
        loser = "red" if verdict["fish"] == "blue" else "blue"
        table.ask("park")
        table.until_quiet()
        assert (table.status["parked"], table.status["verdict"]) == ("start", verdict)
        assert table.ask("spare", fish=loser)["verdict"] is None
        assert table.ask("eaten", fish=verdict["fish"])["verdict"]["fish"] == loser
        assert winners(table) == [loser]


def test_a_doubt_after_the_verdict_and_then_stop_keeps_the_result_and_the_record(table):
    play(table, *TWO, game="survival")
    records = table.ask("records")
    status = table.ask("doubt", fish="red")
    assert (status["doubt"]["fish"], status["pause_reason"]) == ("red", None)
    status = table.ask("stop")
    assert (status["doubt"], status["verdict"]["event"]) == (None, "lasted")
    assert table.ask("records") == records != {"records": []}
    table.ask("spare", fish="red")
    assert table.ask("records") == {"records": []}
    table.ask("eaten", fish="red")
    table.wait(0.2)
    assert table.ask("records") == records
    assert [event.beaten for event in of_kind(table.events, Record)] == [True, True]


def test_a_survival_record_that_waits_for_room_is_still_the_one_to_beat(tmp_path):
    with without_camera(tmp_path) as table, full_card():
        for seconds in (5, 2, 5, 7):
            start(table, game="survival")
            table.wait(seconds + 0.3)
            lose(table, *TWO)
        told = [(record.seconds, record.beaten) for record in of_kind(table.events, Record)]
    assert told == [(6, True), (6, False), (6, False), (8, True)]


@pytest.mark.parametrize("news", ["a round", "the last round", "a correction"])
def test_a_restore_that_knows_more_of_the_match_brings_the_table_up_to_date(tmp_path, news):
    with without_camera(tmp_path / "old") as table:
        play(table, "red", game="match")
        Store(tmp_path / "new").merge(table.services.history.archive.flushed())
        if news == "a correction":
            table.ask("spare", fish="red")
            table.ask("eaten", fish="blue")
        else:
            play(table, "blue" if news == "a round" else "red")
    with without_camera(tmp_path / "new") as table:
        assert standing(table) == (0, 1, None)
        Store(tmp_path / "new").merge(Store(tmp_path / "old"))
        table.ask("reload")
        table.wait(0.2)
        expected = {"a round": (1, 1, None), "the last round": None, "a correction": (1, 0, None)}
        assert standing(table) == expected[news]


@pytest.mark.parametrize("when", ["in play", "after the verdict"])
def test_a_confirmed_doubt_changes_no_call_and_not_the_order_of_eating(table, when):
    start(table, ("red", "yellow", "green", "blue"))
    for fish in ("red", "yellow"):
        table.ask("eaten", fish=fish)
        table.wait(1)
    if when != "in play":
        lose(table, "green")
    assert table.ask("doubt", fish="red")["pause_reason"] != "overruled"
    assert table.ask("eaten")["doubt"] is None
    if when == "in play":
        lose(table, "green")
    game = table.ask("game", id=1)
    assert (game["winner"], game["story"]["eaten"]) == ("blue", ["red", "yellow", "green"])


@pytest.mark.slow
def test_a_spared_fish_that_stays_in_the_mouth_has_no_lead_and_does_not_win():
    with night() as table:
        table.ask("play", fish=TWO)
        table.until(lambda: table.game.phase == "over")
        (spared,) = table.ask("game", id=1)["story"]["eaten"]
        table.wait(3)
        table.ask("spare", fish=spared)
        table.ask("resume")
        table.until(lambda: table.game.phase == "over")
        game = table.ask("game", id=1)
    assert (game["story"]["eaten"], game["winner"] in set(TWO) - {spared}) == ([spared], True)
    assert max(lead for _, lead in game["story"]["leads"][spared]) < 12


def test_a_press_answers_a_doubt_after_the_verdict_and_starts_nothing(table):
    play(table, "red")
    table.ask("doubt", fish="blue")
    table.events.clear()
    table.wait(2)
    table.ask("press")
    table.wait(5)
    assert (of_kind(table.events, Countdown), table.status["doubt"], winners(table)) == ([], None, [None])


@pytest.mark.parametrize("ending", ["hold", "a break"])
def test_a_doubt_that_is_left_keeps_the_result_and_frees_the_button(table, ending):
    play(table, "red")
    table.ask("doubt", fish="blue")
    if ending == "hold":
        table.ask("hold")
    else:
        table.rig._now += MAX_BREAK_SECONDS
        table.wait(1)  # The jump is a freeze to the loop, which starts nothing just after one.
    table.wait(2)
    table.ask("press")
    table.until(lambda: table.game.phase == "countdown", 5)
    assert winners(table) == ["blue"]


@pytest.mark.parametrize("halt", ["stop", "erase_history"])
def test_nothing_plays_on_after_a_stop_or_erasing(table, halt):
    play(table, "red")
    table.ask("spare", fish="red")
    table.ask(halt)
    with pytest.raises(SharkboardError, match="No game is paused"):
        table.ask("resume")


def test_a_correction_that_comes_just_behind_playing_on_is_refused(table):
    play(table, "red")
    table.ask("spare", fish="red")
    loop, recorder = table.services.loop, table.services.history
    loop.submit(Resume())
    late = loop.submit(partial(recorder.correct, ruling=MarkEaten(("blue",)), entry=recorder.last))
    table.wait(0.2)
    assert (late.exception().kind, winners(table)) == ("busy", [None])


def test_a_name_typed_during_a_game_is_in_its_result_and_score(table):
    start(table)
    table.ask("choose", names={"blue": "Bo"})
    lose(table, "red")
    table.ask("choose", names={"blue": "Åse"})
    assert table.status["names"] == table.ask("history")["games"][0]["names"] == {"blue": "Bo"}
    assert table.ask("scoreboard")["players"][0]["name"] == "Bo"


def test_a_game_that_is_stopped_or_cut_short_is_unfinished_and_can_be_given_its_result(tmp_path):
    with without_camera(tmp_path) as table:
        start(table)
        table.ask("stop")
        start(table)
        table.services.history.archive.flushed()
        assert [game.get("unfinished") for game in Store(tmp_path).games().games] == [True, True]
        with pytest.raises(SharkboardError, match="still on"):
            table.ask("eaten", game=2, fish="red")
        assert table.ask("eaten", game=1, fish="red")["phase"] == "playing"
        assert winners(table) == ["blue", None]
        assert [game["id"] for game in table.ask("history")["games"]] == [1]
        assert table.ask("scoreboard")["unfinished"] == 0


@pytest.mark.slow
def test_the_report_has_the_corrections_that_were_made_after_parking():
    with night(seed=1) as table:
        winner = table.play(fish=TWO)["fish"]
        table.ask("park")
        table.until_quiet()
        table.ask("eaten", fish=winner)
        report = zipfile.ZipFile(BytesIO(table.fetch("report.zip")))
    game = json.loads(report.read("sharkboard-report.json"))["game"]
    assert [(said["command"], said["fish"]) for said in game["corrections"]] == [("eaten", [winner])]
    assert game["events"][-1]["event"] == "draw"
    assert not any("at" in event for event in game["events"])


@pytest.mark.parametrize("served", [False, True], ids=["alone", "through the daemon"])
def test_the_command_line_corrects_a_game_and_tells_of_it(served, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path))
    call = {
        "t": 19,
        "event": "eaten",
        "fish": "blue",
        "covered_at": 19,
        "by": "referee",
        "reason": "It sank.",
    }
    Store(folder := tmp_path / "simulated").save(record_of("red", [call], names={"red": "Åse"}))
    with without_camera(folder) as table:
        if served:
            monkeypatch.setattr(client, "ask", table.ask)
        with pytest.raises(SharkboardError, match="No green fish played"):
            history(1, spare=["blue"], eaten=["green"], simulate=True)
        assert winners(table) == ["red"]
        history(1, spare=["blå"], eaten=["red"], simulate=True)
        assert winners(table) == ["blue"]
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].endswith("20 s  Åse, blue: blue won")
    assert lines[1] == "After 19 s blue was eaten, said the referee. It sank."
    assert [line.split(": ")[1] for line in lines if line.startswith("Corrected on")] == [
        "blue was not eaten.",
        "Åse was eaten.",
    ]
    history(1, simulate=True, as_json=True)
    assert json.loads(capsys.readouterr().out).items() >= {"winner": "blue", "simulated": True}.items()


def test_the_command_line_takes_several_fish_in_one_option(tmp_path, monkeypatch):
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path))
    (store := Store(tmp_path)).save(record_of(None))
    history(1, spare=["red,blue"])
    assert store.record(1).alive == TWO
    history(1, eaten=["rød og blå"])
    assert store.game(1)["draw"] == list(TWO)


def test_the_command_line_says_when_a_correction_waits_for_room(tmp_path, monkeypatch):
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path))
    Store(folder := tmp_path / "simulated").save(record_of("red"))
    with without_camera(folder) as table:
        monkeypatch.setattr(client, "ask", table.ask)
        with full_card(), pytest.raises(SharkboardError, match="waits to be written"):
            history(1, spare=["blue"], eaten=["red"], simulate=True)
        assert winners(table) == ["blue"]


def test_the_command_line_changes_nothing_when_it_fails(tmp_path, monkeypatch):
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path))
    monkeypatch.setattr("sys.stdin", StringIO("n\n"))
    (store := Store(tmp_path)).save(record_of("red"))
    with pytest.raises(SharkboardError, match="has no replay"):
        history(1, tmp_path / "bite.mp4", eaten=["red"])
    with pytest.raises(SharkboardError, match="Nothing was erased"):
        history(erase=True)
    assert store.game(1)["winner"] == "red"


def test_the_command_line_lists_past_games_and_says_whose_they_are(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path))
    with without_camera(tmp_path / "simulated") as table, monkeypatch.context() as patch:
        patch.setattr(client, "ask", table.ask)
        play(table, "blue")
        start(table)
        history(as_json=True)
    out, err = capsys.readouterr()
    assert [game["id"] for game in json.loads(out)["games"]] == [1]
    assert "This is the simulated table's history" in err
    history()
    out, err = capsys.readouterr()
    assert out == "No game has been played yet.\n"
    assert err == "For the simulated table's games, add --simulate.\n"


def test_beside_a_demo_the_command_line_has_the_real_history(table, tmp_path, monkeypatch):
    monkeypatch.setenv("SHARKBOARD_STATE", str(tmp_path))
    monkeypatch.setattr(client, "ask", table.ask)
    (store := Store(tmp_path)).save(record_of("red"))
    history(1, spare=["blue"], eaten=["red"])
    assert store.game(1)["winner"] == "blue"
    history(erase=True, yes=True)
    assert store.games().games == []


def test_the_recording_of_a_name_goes_with_the_name(tmp_path):
    with without_camera(tmp_path) as table:
        table.ask("choose", names={"red": "Åse", "blue": "Bo"})
        keys = {word["text"]: word["key"] for word in table.ask("words")["words"]}
        for name in ("Åse!", "Bo!"):
            table.ask("record_word", key=keys[name], sound=WORD.read_bytes())
        table.ask("choose", names={"red": "", "blue": "", "green": "bo"}, language="da")
    assert [path.stem for path in tmp_path.rglob("*.wav")] == [keys["Bo!"]]


def test_children_who_swap_fish_keep_the_recordings_of_their_names(tmp_path):
    with without_camera(tmp_path) as table:
        table.ask("choose", names={"red": "Åse", "blue": "Bo", "green": "Guest"})
        for name in ("Åse!", "Bo!", "Guest!"):
            table.ask("record_word", key=name_key(name), sound=WORD.read_bytes())
        for typed in ({"red": ""}, {"red": "Bo"}, {"blue": "Å"}, {"blue": "Åse"}, {"green": ""}):
            table.ask("choose", names=typed)  # As the page saves them.
        assert {path.stem for path in tmp_path.rglob("*.wav")} == {name_key("Åse!"), name_key("Bo!")}


@pytest.mark.parametrize(
    ("choices", "kept"),
    [('{"version": 1, "names": {"red": "Bo"}}', ["Bo!"]), ("{", ["Bo!", "Åse!"]), (None, ["Bo!", "Åse!"])],
    ids=["whole", "damaged", "moved away"],
)
def test_a_recording_that_was_left_without_its_name_goes_once_the_names_are_known(tmp_path, choices, kept):
    (folder := tmp_path / "words/v1/da").mkdir(parents=True)
    for key in ("red", name_key("Bo!"), name_key("Åse!")):
        (folder / f"{key}.wav").write_bytes(WORD.read_bytes())
    if choices:
        (tmp_path / "choices.json").write_text(choices)
    with without_camera(tmp_path):
        assert {path.stem for path in folder.iterdir()} == {"red", *map(name_key, kept)}


@pytest.mark.parametrize("marked", [True, False], ids=["marked", "eaten at the very end"])
def test_a_fish_that_was_out_before_playing_on_draws_with_no_later_bite(table, marked):
    start(table, THREE)
    lose(table, *(("red", "green") if marked else THREE))
    table.ask("spare", fish="red")
    table.ask("spare", fish="green")
    if marked:
        table.ask("eaten", fish="blue")
    table.ask("resume")
    table.until(lambda: table.game.phase == "playing")
    lose(table, "red", "green")
    assert table.status["verdict"]["between"] == ["red", "green"]
    table.ask("spare", fish="red")
    assert table.ask("eaten", fish="red")["verdict"]["between"] == ["red", "green"]
