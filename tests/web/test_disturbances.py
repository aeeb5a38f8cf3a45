"""One phone is camera and speaker at a filmed game, and is disturbed in every way at seeded moments.

A parent does only what the page says. Switching the shark off holds the film still. SHARKBOARD_SEED gives
other moments.
"""

import json
import os
import re
import shutil
import time
from contextlib import ExitStack, closing
from random import Random

import pytest

from tests.prelearned import calibration_file
from tests.web.chromium import require_chromium
from tests.web.ears import SILENT_UNTIL_TAPPED, Ears
from tests.web.film_camera import FilmCamera
from tests.web.phone import ARGUMENTS, SMALLEST, TIMEOUT_MS, Phone
from tests.web.table import Table

pytestmark = pytest.mark.film

PHONE = """{
  const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
  navigator.mediaDevices.getUserMedia = async (wish) => {
    if (localStorage.getItem("refuse")) throw new DOMException("Permission denied", "NotAllowedError");
    return (window.lens = await open(wish));
  };
  const contexts = [];
  window.AudioContext = class extends AudioContext { constructor() { super(); contexts.push(this); } };
  // As a phone does when another app comes to the front.
  window.hide = (hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    if (hidden) lens.getTracks()[0].stop();
    if (hidden) for (const context of contexts) context.suspend();
    document.dispatchEvent(new Event("visibilitychange"));
  };
}"""
READ = """() => ({
  said: [...document.querySelectorAll(".news, .urgent, .messages, .doubt h1")]
    .map((part) => part.innerText).join(" "),
  buttons: [...document.querySelectorAll(":is(.urgent, .next-step, .doubt) button:not([aria-disabled])")]
    .map((button) => button.textContent),
})"""
PLACE = """(label) => {
  const button = [...document.querySelectorAll("button")].find((one) => one.textContent === label);
  const box = button?.getBoundingClientRect();
  return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""


class Parent:
    def __init__(self, phone, camera, truth):
        self.phone, self.page, self.camera, self._truth = phone, phone.page, camera, truth
        self.said, self.wants_a_game, self._tapped_at = "", False, 0.0

    def follow_the_page(self, until, seconds=TIMEOUT_MS / 1000):
        deadline = time.monotonic() + seconds
        while True:
            self._look_and_act()
            if until():
                return
            assert time.monotonic() < deadline, self.said
            self.page.wait_for_timeout(200)

    def begin_a_game(self):
        self.camera.rewind()
        self.page.wait_for_timeout(1000)  # Nobody puts the fish out faster.
        self.wants_a_game = True
        self.follow_the_page(lambda: "Swim!" in self.said)
        self.wants_a_game = False

    def for_seconds(self, seconds):
        end = time.monotonic() + seconds
        self.follow_the_page(lambda: time.monotonic() > end)

    def note(self, words):
        print(f"{self.camera.t:5.1f} {words}", flush=True)

    def _look_and_act(self):
        shown = self.page.evaluate(READ)
        if (said := " ".join(re.sub(r"\d+:\d+", "", shown["said"]).split())) != self.said:
            self.said = said
            self.note(said)
        if switch := re.findall(r"(?i)switch (?:the shark|it) (on|off)", said):
            self.camera.running = switch[-1] == "on"
        if "Allow it in the page's settings" in said:
            self.page.evaluate("localStorage.removeItem('refuse')")
        wanted = ["Try again", "Turn the sound on", "Resume", *["Start the game"] * self.wants_a_game]
        if doubted := re.search(r"Is (\w+) eaten", said):
            eaten = [bite["fish"] for bite in self._truth["eaten"] if bite["t"] <= self.camera.t]
            wanted = ["Yes, eaten" if doubted[1].lower() in eaten else "No, still in"]
        button = next((one for one in wanted if one in shown["buttons"]), None)
        if button and time.monotonic() > self._tapped_at + 1:  # The page ignores a drumming finger.
            self.note(f"tap {button}")
            if place := self.page.evaluate(PLACE, button):  # With no scrolling: it must be in view.
                self.page.touchscreen.tap(*place)
                self._tapped_at = time.monotonic()


def reload(parent):
    parent.page.reload()
    parent.follow_the_page(lambda: "wants a tap" in parent.said or parent.page.evaluate("ears.cues.length"))
    assert "wants a tap" not in parent.said


def hide(parent):
    parent.page.evaluate("hide(true)")
    parent.page.wait_for_timeout(6000)
    parent.page.evaluate("hide(false)")
    parent.follow_the_page(lambda: "Tap Resume." in parent.said)
    assert "pictures" not in parent.said


def refuse_the_camera(parent):
    parent.page.evaluate("localStorage.setItem('refuse', 'yes')")
    parent.page.reload()
    parent.follow_the_page(lambda: "may not use the camera" in parent.said)
    assert "Wi-Fi" not in parent.said


def drop_requests(parent):
    parent.phone.context.set_offline(True)
    parent.for_seconds(4)
    parent.phone.context.set_offline(False)


def restart_the_daemon(parent):
    parent.phone.table.kill()
    parent.follow_the_page(lambda: "No contact" in parent.said)
    parent.phone.table.host()
    parent.follow_the_page(lambda: "For a new game, put the fish out" in parent.said)
    parent.begin_a_game()


def test_doing_what_the_page_says_reaches_the_films_winner(playwright, shared):
    random, folder = Random(int(os.environ.get("SHARKBOARD_SEED", "0"))), shared / "footage/webcam"
    truth = json.loads((folder / "game1.json").read_text())
    first, second = random.sample([refuse_the_camera, drop_requests], 2)
    # Each with the earliest second of the film, in which the deciding bite comes at 17.
    games = [[(hide, 3), (reload, 9)], [(restart_the_daemon, 3), (first, 3), (second, 8)]]
    with ExitStack() as stack:
        table = stack.enter_context(closing(Table("[speech]\nvolume = 0\n[game]\ndoubt_seconds = 60\n")))
        shutil.copy(calibration_file(folder), table.folder / "board.json")
        camera = FilmCamera(table.folder / "camera.y4m", folder / "game1.mp4")
        stack.callback(camera.close)
        arguments = [*ARGUMENTS, *camera.arguments]
        browser = playwright.chromium.launch(executable_path=require_chromium(playwright), args=arguments)
        stack.callback(browser.close)
        phone = Phone(browser, table.host())
        phone.host, parent = "127.0.0.1", Parent(phone, camera, truth)
        ears = Ears(phone.page)
        become_camera_and_speaker(phone)

        for disturbances in games:
            if camera.t > truth["decided"]:  # No hand takes the fish out of the mouth, so vision begins anew.
                table.kill()
                camera.rewind()
                table.host()
            parent.begin_a_game()
            for disturb, earliest in disturbances:
                moment = earliest + 2 * random.random()
                parent.follow_the_page(lambda moment=moment: camera.t >= moment and "Swim!" in parent.said)
                parent.note(f"-- {disturb.__name__}")
                disturb(parent)
            parent.follow_the_page(lambda: "wins!" in parent.said and camera.t > truth["decided"])
            assert f"{truth['winner'].title()} wins!" in parent.said
            parent.follow_the_page(lambda: any("wins" in words for words in ears.words()))
            phone.page.evaluate("ears.played.length = 0")
        assert (phone.faults, "Traceback" in table.errors) == ([], False)


def become_camera_and_speaker(phone):
    for script in (PHONE, SILENT_UNTIL_TAPPED):
        phone.page.add_init_script(script)
    phone.page.set_viewport_size(SMALLEST)
    phone.scan()
    phone.go("voice")
    phone.tap("Play the sound here")
    phone.sees(".hint", "The sound goes to: this phone")
    phone.go("camera")
    phone.tap("Use this phone")
    phone.sees(".viewfinder")
    phone.go("play")
