"""Each kind of game, head starts and the story, in Chromium."""

import pytest
from playwright.sync_api import expect

from sharkboard.game.events import Reminder
from sharkboard.history.clips import Replay
from sharkboard.history.store import Store
from sharkboard.protocol.paths import SIMULATED
from sharkboard.simulator.simulation import Child
from tests.daemon.night import night
from tests.history.records import TWO, play, start
from tests.history.test_story import RED_TO_BLUE
from tests.web.phone import SETTINGS, TIMEOUT_MS
from tests.web.table import NO_CAMERA


def choose_game(phone, *taps):
    phone.page.locator(".next-game").tap()
    for name in taps:
        phone.tap(name)
        phone.sees("[aria-pressed=true]", name)


def play_round(phone, button, *eaten):
    expect(phone.page.locator(".button.main")).to_have_count(1, timeout=TIMEOUT_MS)
    phone.tap(button)
    phone.sees(".news h1", "Swim!")
    for name in eaten:
        phone.tap(name, ".players")
        phone.sees(".news h1" if name == eaten[-1] else ".players .eaten")


def test_each_kind_of_game_is_played_behind_one_big_button(phone_at):
    phone = phone_at(SETTINGS + NO_CAMERA)
    phone.scan()
    for benched in ("Yellow", "Green"):
        phone.tap(benched, ".players")
    phone.page.reload()
    expect(phone.page.locator(".benched b")).to_have_text(["Yellow", "Green"], timeout=TIMEOUT_MS)
    play_round(phone, "Start the game", "Red")
    phone.sees(".news h1", "Blue wins!")

    choose_game(phone, "Match", "First to 2")
    phone.sees(".hint", "STOP, or choosing another game, ends the match.")
    phone.inspect("games")
    phone.tap("Back")
    play_round(phone, "Play again", "Blue")
    phone.sees(".news h1", "Red wins the round!")
    phone.inspect("between-rounds", ".standing .won")
    assert phone.table.client().get("status").json["phase"] == "over"
    play_round(phone, "Play the next round", "Blue")
    phone.sees(".news h1", "Red wins the match!")

    choose_game(phone, "Together")
    phone.sees(".record", "Set the first family record!")
    phone.tap("Back")
    phone.tap("Blue", ".players")
    play_round(phone, "Play again", "Red")
    phone.sees(".news h1", "You lasted 0:0")
    phone.sees(".record", "A new family record!")
    phone.inspect("survival", ".record")
    phone.tap("Scores")
    phone.sees(".list", "Red won the match")
    phone.sees(".card", "Family records")
    phone.inspect("scores-of-all-kinds", ".standings")


def test_a_game_is_corrected_at_the_table_and_from_its_story(phone_at):
    phone = phone_at(SETTINGS + NO_CAMERA)
    phone.scan()
    phone.tap("Scores")
    phone.sees("button", "Erase the history")
    phone.tap("Play")
    for benched in ("Yellow", "Green"):
        phone.tap(benched, ".players")
    play_round(phone, "Start the game", "Red")
    phone.tap("Referee")
    phone.tap("Not eaten", "[data-fish=red]")
    phone.sees(".card h2", "No winner yet")
    phone.inspect("undecided", ".call")
    phone.tap("Play")
    phone.inspect("undecided-play")
    play_round(phone, "Play on in this game", "Blue")
    phone.sees(".news h1", "Red wins!")

    phone.go("story/1")
    phone.sees(".story h2", "Red won")
    phone.tap("Mark eaten", "[data-fish=red]")
    phone.sees(".story h2", "A draw")
    phone.sees(".story .hint", "Red was eaten.")
    phone.inspect("corrected-story", ".call")
    upper, lower = (card.bounding_box() for card in phone.page.locator(".story .card").all())
    assert lower["y"] - upper["y"] - upper["height"] > 8
    phone.go("scores")
    phone.inspect("scores-after-a-correction", ".standings")
    with phone.page.expect_download() as saved:
        phone.tap("Save as a spreadsheet")
    assert saved.value.path().read_text("utf-8-sig").count('"draw","classic"') == 2


def test_a_together_game_that_is_overruled_awaits_no_winner(stage_of):
    stage = stage_of(camera={"source": "none"})
    table = stage.table
    table.ask("play", game="survival", fish="red")
    table.until(lambda: table.game.phase == "playing")
    table.ask("eaten", fish="red")
    table.until(lambda: table.status["verdict"])
    table.ask("spare", fish="red")
    stage.open()
    stage.sees(".news h1", "You are still in the game")


def test_no_passing_message_hides_which_fish_a_doubt_is_about(stage_of):
    stage = stage_of()
    start(table := stage.table)
    stage.open()
    table.events.append(Reminder(table.loop.now, "too_far", "blue"))
    stage.show()
    stage.sees(".message", "too far")
    table.ask("doubt", fish="red")
    stage.show()
    stage.sees("#question", "Is Red eaten?")
    assert stage.page.locator(".message").count() == 0


def test_the_record_to_beat_follows_a_correction_on_another_phone(stage_of):
    stage = stage_of(camera={"source": "none"})
    play(stage.table, *TWO, game="survival")
    start(stage.table)
    stage.table.ask("stop")
    stage.open()
    stage.sees(".record", "The family record is")
    stage.table.ask("spare", fish="red", game=1)
    stage.sees(".record", "Set the first family record!")


def test_no_message_covers_the_referees_card_that_says_the_same(stage_of):
    stage = stage_of(camera={"source": "none"})
    play(stage.table, "red")
    stage.open("referee")
    stage.tap("Not eaten", "[data-fish=red]")
    stage.sees(".card", "No winner yet")
    assert stage.page.locator(".message").count() == 0


@pytest.mark.parametrize("losers", [["red"], TWO], ids=["won by the other", "drawn"])
def test_the_headline_names_a_champion_who_did_not_win_the_last_round(stage_of, losers):
    stage = stage_of(camera={"source": "none"})
    for round_ in (["blue"], ["blue"], losers):
        play(stage.table, *round_, game="match", wins=3)
    stage.table.ask("choose", wins=2)
    stage.table.wait(0.2)
    stage.open()
    stage.sees(".news h1", "Red wins the match!")


def test_who_is_left_out_is_the_same_on_every_phone(stage_of):
    stage = stage_of(camera={"source": "none"})
    stage.table.ask("choose", left_out=["green"])
    stage.open()
    with stage.page.expect_response("**/choose"):
        stage.tap("Yellow", ".players")
    assert stage.table.status["choices"]["left_out"] == ["green", "yellow"]
    with stage.page.expect_response("**/play"):
        stage.tap("Start the game")
    stage.table.until(lambda: stage.table.game.phase == "playing")
    assert stage.table.game.chase.round.players == ("red", "blue")


def test_together_after_a_draw_is_for_whoever_wants_to_play(stage_of):
    stage = stage_of(camera={"source": "none"})
    play(stage.table, *TWO)
    stage.open()
    stage.sees(".button.main", "Play the new round")
    stage.table.ask("choose", game="survival")
    stage.show()
    stage.sees(".button.main", "Play again")
    stage.sees(".aside", "Tap a fish to leave it out.")


def test_a_start_names_its_fish_while_who_is_left_out_is_being_saved(stage_of):
    stage, held = stage_of(camera={"source": "none"}), []
    stage.page.route("**/choose", lambda route: held.append(route))
    stage.open()
    stage.tap("Yellow", ".players")
    with stage.page.expect_response("**/play"):
        stage.tap("Start the game")
    stage.table.until(lambda: stage.table.game.phase == "playing")
    assert (stage.commands, stage.table.game.chase.round.players) == (["play"], ("red", "green", "blue"))
    stage.answer(*held)


def test_no_game_starts_with_every_fish_left_out(stage_of):
    stage = stage_of(camera={"source": "none"})
    stage.table.ask("choose", left_out=["red", "yellow", "green", "blue"])
    stage.open()
    stage.tap("Start the game")
    stage.sees(".message", "Too few fish are playing. Tap one")
    assert stage.table.status["phase"] == "idle"


def test_back_leads_to_where_one_came_from_or_else_to_the_screens_tab(stage_of):
    stage = stage_of(camera={"source": "none"})
    stage.open("story/1")
    stage.go("replay/1/0")
    stage.sees("[data-screen=replay] h1")
    stage.page.reload()
    stage.show()
    for screen in ("story", "scores"):
        stage.tap("Back")
        stage.sees(f"[data-screen={screen}] h1")


def test_a_reading_that_is_followed_is_fetched_once_to_be_drawn(stage_of):
    stage = stage_of(camera={"source": "none"})
    stage.page.clock.install(time=0)
    stage.page.clock.pause_at(1)
    stage.open("story/1")
    stage.sees("main .problem")
    assert sum(url.endswith("/games/1") for url in stage.asked) == 1


def test_the_history_suggests_a_head_start_and_tells_a_story_with_a_clip(phone_at):
    phone = phone_at(SETTINGS)
    folder = phone.table.folder / SIMULATED
    phone.table.kill()
    with night(folder=folder, children={"red": Child(1.8, misses=0.5)}) as table:
        table.ask("choose", names={"red": "Åse", "blue": "<b>Bo"})
        for _ in range(4):
            table.play(fish="red,blue")
        ahead = table.ask("suggestion")["head_start"]["red"]
        # A slow child may be eaten before her first move.
        stories = {number: table.ask("game", id=number)["story"] for number in range(1, 5)}
        game = next(n for n, story in stories.items() if story["escape"] and len(story["reactions"]) == 2)
    Store(folder).save_replays(game, [Replay("red", 10.0, RED_TO_BLUE)])
    daemon = phone.table.start().client()
    phone.scan()

    choose_game(phone)
    phone.sees(".suggestion", f"{ahead} spaces for Åse")
    phone.tap("Use the suggestion")
    phone.sees(f"[data-start='red {5 + ahead}']")
    phone.tap("<b>Bo: more")
    phone.sees(".where", "<b>Bo: 1 space on")
    for switch in ("Åse", "For young children"):
        phone.page.get_by_role("switch", name=switch).tap()
        phone.sees("[aria-checked=true]", switch)
    choices = daemon.get("status").json["choices"]
    assert (choices["head_start"], choices["small"]) == ({"red": ahead, "blue": 1}, ["red"])
    phone.inspect("head-starts", ".where")
    phone.tap("Back")
    phone.sees(f"[data-start='red {12 + ahead}']")
    phone.inspect("play-with-head-starts", ".start-token")

    phone.go(f"story/{game}")
    phone.sees(".escape", "got away")
    assert (phone.page.locator(".leads .lead").count(), phone.page.locator(".reaction").count()) == (2, 2)
    phone.inspect("story", ".leads")
    phone.tap("The bite on Åse")
    with phone.page.expect_download() as saved:
        phone.tap("Save as a video")
    assert saved.value.suggested_filename == f"sharkboard-{game}-1.mp4"
    assert saved.value.path().read_bytes()[4:8] == b"ftyp"
