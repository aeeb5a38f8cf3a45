"""The page says what happened, shows nothing that is not so, and loses no input."""

import re

from playwright.sync_api import expect

from tests.web.phone import HOST, RECORDING, TIMEOUT_MS
from tests.web.table import NO_CAMERA, eventually

SETTINGS = f"[web]\nhosts = ['{HOST}']\n"
# Messages and the countdown pass, and a busy machine may look too late.
NOTE_WHAT_IS_SHOWN = """window.shown = new Set();
new MutationObserver(() => {
  for (const part of document.querySelectorAll(".message, .countdown, .time-left, .news, main .card")) {
    shown.add(part.textContent);
  }
}).observe(document, { childList: true, subtree: true })"""


def noting(phone):
    phone.page.add_init_script(NOTE_WHAT_IS_SHOWN)
    phone.scan()
    return phone.table.client()


def has_shown(phone, words):
    return phone.page.evaluate("(words) => [...shown].some((text) => text.includes(words))", words)


def showed(phone, words):
    eventually(lambda: has_shown(phone, words))


def start_and_pause(daemon, **options):
    daemon.post("play", options)
    eventually(lambda: daemon.get("status").json["seconds"])
    daemon.post("pause")


def test_changes_are_explained_on_any_screen(phone_at):
    phone = phone_at(SETTINGS + "[game]\ndoubt_seconds = 5\npass_dice = true\n" + NO_CAMERA)
    daemon = noting(phone)
    phone.go("rules")
    phone.sees(".steps")
    start_and_pause(daemon)
    showed(phone, "2Get ready!")
    showed(phone, "Paused. The shark is waiting.")

    daemon.post("eaten", {"fish": ["red"]})
    daemon.post("spare", {"fish": "red"})
    phone.go("referee")
    phone.sees(".card p", "out of the mouth")
    phone.inspect("overruled", ".call")

    phone.page.get_by_role("switch").first.focus()
    daemon.post("doubt", {"fish": "blue"})
    expect(phone.page.get_by_role("alertdialog")).to_be_focused(timeout=TIMEOUT_MS)
    phone.page.keyboard.press("Tab")
    expect(phone.page.get_by_role("button", name="Yes, eaten")).to_be_focused()
    daemon.post("resume")
    showed(phone, "With no answer in 2 s")
    showed(phone, "Nobody answered, so Blue is still in.")
    expect(phone.page.get_by_role("switch").first).to_be_focused(timeout=TIMEOUT_MS)

    phone.go("play")
    daemon.post("resume")
    showed(phone, "Swim!")
    assert not has_shown(phone, "Red throws")
    phone.tap("STOP")
    phone.sees(".news", "The shark was stopped")
    phone.inspect("stopped")

    daemon.post("play")
    phone.sees(".side .calm")
    phone.table.kill()
    phone.table.start()
    phone.sees(".news", "Sharkboard has restarted, so no game is on.")
    phone.page.reload()
    phone.sees(".news", "Sharkboard has restarted")


def test_an_untouched_shark_is_to_be_switched_off_until_it_is_seen_to_stand(stage_of):
    stage = stage_of(motor={"kind": "none"}, meter={"kind": "none"})
    table = stage.table
    table.ask("play", fish=["red", "blue"])
    table.until(lambda: table.game.phase == "playing")
    table.ask("doubt", fish="red")
    stage.open()
    stage.sees(".doubt", "Switch the shark off.")
    stage.tap("Yes, eaten")
    table.until(lambda: table.game.phase == "over")
    stage.show()
    stage.sees(".news", "Blue wins!Switch the shark off.")
    table.wait(5)
    stage.show()
    assert "Switch the shark off." not in stage.page.inner_text(".news")


def test_lists_follow_changes_and_no_input_is_lost(phone_at):
    phone = phone_at(SETTINGS + NO_CAMERA, "--speed", "3")
    daemon, page = noting(phone), phone.page

    def names():
        return daemon.get("status").json["choices"]["names"]

    phone.go("names")
    page.route("**/choose", lambda route: route.abort(), times=1)
    page.get_by_label("Red", exact=True).fill("Ida")
    eventually(lambda: page.wait_for_timeout(50) or names() == {"red": "Ida"})
    page.get_by_label("Blue", exact=True).fill("IDA")
    page.reload()
    eventually(lambda: names().get("blue") == "IDA")
    daemon.post("choose", {"faces": ["red", "yellow", "green"], "names": {"green": "Bo"}})
    expect(page.get_by_label("Green", exact=True)).to_have_value("Bo", timeout=TIMEOUT_MS)
    phone.sees(".warning", "Two players are called Ida")
    phone.go("play")
    phone.inspect("warnings", "[data-kind=same_name]")
    phone.sees(".warning", "No face of the dice shows blue").get_by_role("link").tap()
    phone.sees("h1", "The dice")

    phone.go("battery")
    phone.tap("NiMH")
    phone.sees("[aria-pressed=true]", "NiMH")
    phone.sees(".figures", "%")
    assert not has_shown(phone, "no meter")

    start_and_pause(daemon, fish=["red", "green"])
    phone.go("voice")
    page.set_input_files("[data-word=red] input", RECORDING)
    phone.sees("[data-word=red]", "Your recording")
    phone.go("scores")
    phone.sees(".empty")
    assert not has_shown(phone, "busy")
    daemon.post("eaten", {"fish": ["red"]})
    phone.sees(".standings", "Bo")
    daemon.post("erase_history")
    phone.sees(".empty")

    phone.go("phones")
    phone.sees(".list", "Tests")
    daemon.post("pair", {"code": daemon.post("invite").json["code"], "name": "Granny"})
    phone.sees(".list", "Granny")


def test_replays_and_the_guide_show_things_as_they_were(phone_at):
    phone = phone_at(SETTINGS + "[game]\ndoubt_seconds = 120\n[speech]\nvolume = 0\n", "--speed", "3")
    daemon = noting(phone)
    daemon.post("choose", {"names": {"red": "Ida"}})
    start_and_pause(daemon)
    for fish in ("red", "green"):
        daemon.post("doubt", {"fish": fish})
    asked = daemon.post("resume").json["t"]
    phone.inspect("doubt-ticking", ".time-left")
    eventually(lambda: daemon.get("status").json["t"] > asked + 8)  # The replay buffer has moved on.
    for _ in range(2):
        phone.tap("See the bite again")
        phone.sees(".doubt canvas.square.shown")
        phone.sees(".doubt", "take your time")
        phone.keep("doubt-replay-en-390")
        phone.tap("Yes, eaten")
        phone.misses(".doubt canvas.square")
    daemon.post("eaten", {"fish": ["yellow"]})
    eventually(lambda: daemon.post("choose", {"names": {"red": "Bo", "blue": "Liv"}}).json["verdict"])
    phone.sees(".news h1", "Blue wins!")
    phone.go("referee")
    phone.tap("The bite on Ida")
    phone.sees("h2", "The bite on Ida")

    first = daemon.get("calibration").json["dividers"][0]
    daemon.post("correct", {"dividers": [first + 18 * line for line in range(20)]})
    phone.go("setup/box")
    phone.inspect("setup-box-learned", "p:has-text('20')")
    phone.go("setup/check")
    phone.inspect("setup-check-remark", "[data-kind=view_spaces]")
    phone.sees(".warning", "seems to have 24 spaces, not 20").get_by_role("link").tap()
    phone.sees("output", "20")


def test_a_story_follows_another_phone_and_a_reading_that_failed_is_tried_again(phone_at):
    phone = phone_at(SETTINGS + NO_CAMERA, "--speed", "3")
    daemon = noting(phone)
    start_and_pause(daemon, fish=["red", "green"])
    daemon.post("eaten", {"fish": ["red"]})
    phone.sees(".news h1", "Green wins!")
    phone.go("story/1")
    phone.sees("h2", "Green won")
    daemon.post("eaten", {"fish": ["green"], "game": 1})
    phone.sees("h2", "A draw!")
    daemon.post("erase_history")
    phone.sees("main .problem", "That is not there any more.")
    phone.misses(".call")

    phone.page.route("**/languages", lambda route: route.abort(), times=1)
    phone.go("voice")
    phone.sees("main .problem", "No contact")
    phone.sees(".segments", "Dansk")
    phone.misses("main .problem")


def test_the_batteries_list_the_new_cells_that_another_phone_tells_of(stage_of):
    stage = stage_of()
    stage.table.play()
    stage.open("battery")
    stage.sees(".pack")
    stage.table.ask("cells", chemistry="alkaline", name="From the drawer")
    stage.show()
    stage.sees(".pack", "From the drawer")


def test_the_batteries_are_dated_as_the_phone_writes_dates(stage_of):
    stage = stage_of(locale="en-GB")
    stage.table.play()
    stage.open("battery")
    stage.sees(".pack", re.compile(r"\d [A-Z][a-z]+ \d{4}"))


def test_the_guide_gets_its_board_once_contact_is_back(phone_at):
    phone = phone_at(SETTINGS + "[speech]\nvolume = 0\n")
    phone.scan()
    phone.table.kill()
    phone.sees(".message", "No contact")
    phone.go("setup/check")
    phone.sees(".plate")
    phone.table.start("--seed", "1")
    phone.sees("[data-handle=inner]")
    phone.until("document.querySelector('.plate img').naturalWidth > 0")
