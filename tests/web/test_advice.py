"""The page says what is true now: each problem comes with its cure, and goes when it is cured."""

import re
from contextlib import contextmanager
from functools import partial
from itertools import product
from unittest import mock

import pytest

from sharkboard.simulator.electrics import Fault
from sharkboard.web.pages import FOLDER
from sharkvision.sighting import Sighting
from tests.web.phone import FLAWS, SMALLEST, SWITCH, TELEVISION

UNTOUCHED = {"motor": {"kind": "none"}, "meter": {"kind": "none"}}
SMALL_PHONES = ((320, 568), (375, 667), (390, 760), (568, 320))
OUT_OF_VIEW = """(selector) => [...document.querySelectorAll(selector)].filter((part) => {
  const { left, right, top, bottom } = part.getBoundingClientRect();
  const x = (left + right) / 2;
  const under = (y) => document.elementsFromPoint(x, y).find((one) => !one.matches(".shield"));
  return ![top + 3, bottom - 3].every((y) => part.contains(under(y)));
}).map((part) => part.textContent)"""
# Each kind pauses a game and is then cured. It gives those whose words do not come, or do not go.
RAISE_AND_CURE = """async (kinds) => {
  const { explain } = await import("/lib/problems.js");
  const playing = JSON.parse(lastStatus), said = () => document.querySelector(".stage").textContent;
  return kinds.filter((kind) => {
    const problem = { kind, text: "The line.", figures: {}, blocks: true }, { t } = playing;
    const paused = { ...playing, phase: "paused", pause_reason: kind };
    const words = explain(problem).replaceAll("`", "");
    stream.send([], playing);
    stream.send([{ event: "paused", t, reason: kind }, { event: "notice", t, ...problem }], {
      ...paused, problems: [problem] });
    const raised = said().includes(words) && !said().includes("Resume");
    stream.send([{ event: "notice", t: t + 1, ...problem }], { ...paused, problems: [problem] });
    stream.send([], paused);
    return !raised || said().includes(words) || !said().includes("Resume");
  });
}"""


def playing(stage):
    table = stage.table
    table.ask("play")
    table.until(lambda: table.game.phase == "playing")
    table.wait(1)
    stage.show()
    return stage


def test_no_message_lies_over_the_referees_card_that_says_the_same(stage_of):
    stage = stage_of()
    stage.open("referee")
    playing(stage).table.ask("pause")
    stage.show()
    stage.sees(".card h2", "Paused")
    assert stage.page.locator(".message").count() == 0
    problem = {"kind": "camera_lost", "text": "", "figures": {}, "blocks": True}
    notice = {"event": "notice", "t": 0, **problem}
    stage.page.evaluate(
        "(sent) => stream.send(...sent)", [[notice], stage.table.status | {"problems": [problem]}]
    )
    stage.sees(".card .problem")
    assert stage.page.locator(".message").count() == 0


@contextmanager
def electrical(fault, table):
    table.rig.electrics.fault = fault
    yield
    table.rig.electrics.fault = None


@contextmanager
def camera_gives(sightings, table):
    advance = table.rig.advance
    with mock.patch.object(table.rig, "advance", lambda busy: (now := advance(busy)[0], sightings(now))):
        yield


@contextmanager
def lost_speaker(table):
    table.services.speaker.remote.clock = lambda: table.loop.now
    table.services.speaker.remote.choose("another phone")
    yield
    table.ask("use_speaker")


MISHAPS = {
    "camera_lost": (partial(camera_gives, lambda now: []), "The camera is back. Tap Resume."),
    "board_lost": (partial(camera_gives, lambda now: [Sighting(now)]), "The board is in view again."),
    "speaker_lost": (lost_speaker, "The sound can play again."),
    "no_pack": (partial(electrical, Fault.NO_PACK), None),
    "meter_lost": (partial(electrical, Fault.NO_METER), None),
    "wrong_voltage": (partial(electrical, Fault.WRONG_VOLTAGE), None),
    "stall": (partial(electrical, Fault.STALL), None),
    "not_moving": (partial(electrical, Fault.SLIPPING), None),
    "open_circuit": (partial(electrical, Fault.SWITCH_OFF), None),
}


def test_each_mishap_of_the_table_shows_its_cure_until_it_is_cured(stage_of):
    stage = stage_of()
    table, page = stage.table, stage.page
    page.set_viewport_size(SMALLEST)
    stage.open()
    for kind, (mishap, all_is_well) in MISHAPS.items():
        playing(stage)
        with mishap(table):
            table.until(lambda: table.game.phase == "paused", 20)
            table.wait(1)
            stage.show()
            advice = stage.sees(f"[data-kind={kind}] p").inner_text()
            assert stage.text().count(advice) == 1
            assert page.evaluate(OUT_OF_VIEW, ".urgent > *, .next-step > *") == [], kind
            blocks = any(problem["blocks"] for problem in table.status["problems"])
            assert page.locator(".next-step > *").count() == (not blocks), kind
            stage.keep(f"advice-{kind}")
        table.wait(5)
        stage.show()
        # Only a new try can show that the motor is free. All else is seen to be cured at once.
        assert (advice in stage.text()) == (kind in ("stall", "not_moving", "open_circuit")), kind
        assert all_is_well is None or all_is_well in stage.text()
        assert page.evaluate(OUT_OF_VIEW, ".next-step > *") == [], kind
        with page.expect_response("**/resume"):
            stage.tap("Resume")
        table.until(lambda: table.game.phase == "playing", 10)
        stage.show()
        assert advice not in stage.text()
        table.ask("stop")


@pytest.mark.parametrize("screen", ["play", "rules"])
def test_no_kind_of_problem_outlasts_its_cure(stage_of, screen):
    stage = stage_of()
    stage.open(screen)
    worded = re.findall(r"^  (\w+):", (FOLDER / "texts/problems.en.js").read_text(), re.MULTILINE)
    assert len(worded) > 100  # test_danish.py checks that every kind in the source is among them.
    assert playing(stage).page.evaluate(RAISE_AND_CURE, worded) == []


def test_stop_is_sent_again_until_it_is_answered(stage_of):
    stage = stage_of()
    stage.open()
    playing(stage)
    tries = []

    def lose_or_hang(route):
        tries.append(route)
        if len(tries) != 2:
            route.abort()

    stage.page.route("**/stop", lose_or_hang)
    stage.tap("STOP")
    stage.sees(".message.bad", "STOP has not got through yet")
    while len(tries) < 4:
        stage.page.wait_for_timeout(100)
    assert stage.table.game.phase == "playing"
    stage.page.unroute("**/stop")
    stage.sees(".news", "The shark was stopped")
    stage.misses(".message")
    assert not stage.table.rig.electrics.pin_high


@pytest.mark.parametrize("slow", ["play", "use_speaker"])
def test_stop_also_stops_a_start_that_it_overtakes(stage_of, slow):
    stage, held = stage_of(), []
    stage.open()
    if slow == "use_speaker":
        stage.page.evaluate("import('/lib/state.js').then(({ update }) => update({ isSpeaker: true }))")
    stage.page.route(f"**/{slow}", lambda route: held.append(route))
    stage.tap("Start the game")
    with stage.page.expect_response("**/stop"):
        stage.tap("STOP")
    with stage.page.expect_response("**/stop"):
        if slow == "play":
            stage.answer(held[0])
        else:
            held[0].fulfill(json=stage.table.status)
    sent = [name for name in stage.commands if name in ("play", "stop")]
    assert sent == {"play": ["stop", "play", "stop"], "use_speaker": ["stop", "stop"]}[slow]
    assert stage.table.game.phase == "idle"


def test_a_run_that_is_no_game_offers_no_pause(stage_of):
    stage = stage_of()
    stage.table.ask("motor_run", seconds=60)
    stage.open()
    stage.tap("Stop the shark here")
    stage.sees(".news", "The shark was stopped, and no game is on.")


def test_every_button_of_a_doubt_is_in_view_on_a_small_phone(stage_of):
    """At its fullest: with a long name, and with a shark that must be switched off."""
    stage = stage_of(**UNTOUCHED)
    stage.table.ask("choose", names={"red": "Wilhelmina Margrethe"})
    stage.open()
    playing(stage).table.ask("doubt", fish="red")
    for view in ("live", "replay"):
        for language, (width, height) in product(("da", "en"), SMALL_PHONES):
            stage.page.set_viewport_size({"width": width, "height": height})
            stage.show(bites=[{"bite": 0, "fish": "red", "frames": 1, "fps": 10}])
            stage.page.evaluate(SWITCH, language)
            if view == "replay":
                stage.page.evaluate("document.querySelector('.evidence button').click()")
            stage.keep(f"doubt-{view}-{language}-{width}")
            assert stage.page.locator(".doubt button").count() >= 4
            assert stage.page.evaluate(OUT_OF_VIEW, ".doubt button") == [], (view, language, width)


def test_quick_taps_on_a_plus_all_count_though_the_answers_are_slow(stage_of):
    stage, held = stage_of(), []
    stage.open("games")
    stage.page.route("**/choose", lambda route: held.append(route), times=1)
    plus = stage.page.get_by_role("button", name="Red: more")
    plus.scroll_into_view_if_needed()
    box = plus.bounding_box()
    for _ in range(4):
        stage.page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    stage.sees(".head-start output", "4")
    with stage.page.expect_response(lambda reply: '"red":4' in (reply.request.post_data or "")):
        stage.answer(held[0])
    assert stage.table.status["choices"]["head_start"] == {"red": 4}


def test_two_small_players_both_count_though_the_answers_are_slow(stage_of):
    stage, held = stage_of(), []
    stage.open("games")
    stage.show(calibrated=True)
    stage.page.route("**/choose", lambda route: held.append(route), times=1)
    for name in ("Red", "Blue"):
        stage.page.get_by_role("switch", name=name, exact=True).tap()
    with stage.page.expect_response(lambda reply: "blue" in (reply.request.post_data or "")):
        stage.answer(held[0])
    assert stage.table.status["choices"]["small"] == ["red", "blue"]


def test_an_older_television_shows_the_game_and_one_too_old_says_so(stage_of):
    """Chromium stands in for both, with what they lack taken away."""
    stage = stage_of()
    page = stage.page

    def without_newer_css(route):
        css = (FOLDER / route.request.url.split("/", 3)[3]).read_text()
        route.fulfill(
            body=re.sub(r":has\(|dvh\b", r"x\g<0>", css).replace("x:", ":x"), content_type="text/css"
        )

    page.route("**/*.css", without_newer_css)
    page.add_init_script(
        "delete Object.hasOwn; delete window.structuredClone;"
        "for (const name of ['at', 'findLast', 'toSorted']) delete Array.prototype[name];"
    )
    page.set_viewport_size(TELEVISION)
    stage.open()
    playing(stage).keep("old-television")
    assert (page.evaluate(FLAWS), page.evaluate(OUT_OF_VIEW, ".news, .dice, .players")) == ([], [])
    assert page.locator(".board").bounding_box()["height"] > TELEVISION["height"] / 2
    stage.table.ask("doubt", fish="red")
    stage.show()
    stage.keep("old-television-doubt")
    assert page.evaluate(OUT_OF_VIEW, ".doubt h1, .doubt button") == []

    page.route("**/parts/board.js", lambda route: route.abort(), times=1)
    page.reload()
    stage.sees("p", "The page did not load")
    stage.sees(".stop")

    page.add_init_script("CSS.supports = () => false")
    page.reload()
    stage.sees("p", "too old")
    stage.sees("p", "for gammel")


def test_a_speaker_is_chosen_from_the_list(stage_of):
    stage = stage_of()
    stage.open("voice")
    speakers = [
        {"id": "Device", "name": "Mini", "socket": "usb"},
        {"id": "Phones", "name": "", "socket": "jack"},
    ]
    stage.show(speakers=speakers, choices=stage.table.status["choices"] | {"speaker": "device"})
    stage.sees(".stacked [aria-pressed=true]", "USB speaker (Mini)")
    with stage.page.expect_response("**/choose") as answered:
        stage.tap("Headphone socket")
    assert answered.value.request.post_data_json == {"speaker": "Phones"}


def test_a_missed_fish_is_pointed_out_in_the_colour_that_is_picked(stage_of):
    stage = stage_of()
    stage.open("setup/lap")
    failure = {"error_kind": "setup_fish_missing", "error_figures": {"colour": "blue"}, "picture": 1}
    stage.show(camera=True, setup={"step": "fish"} | failure)
    assert stage.sees("select").input_value() == "blue"
    stage.page.select_option("select", "green")
    stage.sees(".pointing img").tap()
    stage.sees(".pointing .mark", "Green")


def test_the_guide_keeps_its_button_in_view_and_no_message_over_its_card(stage_of):
    stage = stage_of(locale="da-DK")
    page = stage.page
    page.set_viewport_size(SMALLEST)
    stage.open("setup/box")
    stage.show(camera=True, calibrated=False)
    stage.sees("button.task")
    assert page.evaluate(OUT_OF_VIEW, "button.task") == []

    stage.go("setup/lap")
    problem = {"kind": "camera_lost", "text": "", "figures": {}, "blocks": True}
    stage.show(camera=True, problems=[problem])
    stage.sees("main .problem")
    page.evaluate("async (problem) => (await import('/lib/api.js')).tellProblem(problem)", problem)
    assert page.locator(".message").count() == 0


def test_a_message_goes_at_once_when_a_card_comes_that_says_the_same(stage_of):
    (stage := stage_of()).open()
    problem = {"kind": "battery_flat", "text": "", "figures": {}, "blocks": True}
    shown = stage.page.evaluate(
        """async ([problem, status]) => {
          const count = () => document.querySelectorAll(".message").length;
          (await import("/lib/api.js")).tellProblem(problem);
          const before = count();
          stream.send([], { ...status, problems: [problem] });
          return [before, count()];
        }""",
        [problem, stage.table.status],
    )
    assert shown == [1, 0]


def test_a_reload_keeps_the_part_of_the_board_that_is_being_checked(stage_of):
    (stage := stage_of()).open("setup/check")
    chosen = stage.sees(".segments button:last-child")
    name = chosen.inner_text()
    chosen.tap()
    stage.sees("[aria-pressed=true]", name)
    stage.page.reload()
    stage.show()
    assert stage.sees(".segments [aria-pressed=true]").inner_text() == name
