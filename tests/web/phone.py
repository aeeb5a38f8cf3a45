"""Chromium as a phone on the home network. Set SHARKBOARD_SCREENSHOTS to a folder to keep every screen."""

import os
import re
import time
from pathlib import Path

from playwright.sync_api import expect

HOST = "shark.test"
SETTINGS = f"[web]\nhosts = ['{HOST}']\n[game]\ndoubt_seconds = 120\n"
RECORDING = Path(__file__).with_name("roed.m4a")  # eSpeak NG's "rød" as stereo AAC, with silence round it
# Even headless, Chromium spends a second of CPU time on each window's address bar. This flag replaces
# Playwright's own, so it repeats what matters of that.
NO_EXTRAS = (
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,AimEnabled,LensOverlay,MediaRouter,"
    "OptimizationHints,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,PaintHolding,"
    "DestroyProfileOnBrowserClose,AvoidUnnecessaryBeforeUnloadCheckSync,AvoidCorsURLLoaderRestartOnRedirect"
)
ARGUMENTS = [
    NO_EXTRAS,
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1, MAP elsewhere.test 127.0.0.1, "
    "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-gpu",
    "--ignore-certificate-errors",
    "--use-fake-ui-for-media-stream",
    "--use-fake-device-for-media-stream",
]
SIZE, SMALLEST, TELEVISION = ({"width": w, "height": h} for w, h in ((390, 760), (320, 568), (1920, 1080)))
TIMEOUT_MS = 1000 * int(os.environ.get("SHARKBOARD_PATIENCE", "90"))  # A busy machine slows the table down.
SCREENSHOTS = os.environ.get("SHARKBOARD_SCREENSHOTS")
SWITCH = """(code) => {
  localStorage.setItem("sharkboard-language", code);
  dispatchEvent(new Event("languagechange"));
}"""
# In one step, since the page may draw the part anew at any moment.
MIDDLE = """(selector) => {
  const part = document.querySelector(selector);
  part?.scrollIntoView({ block: "center" });
  const box = part?.getBoundingClientRect();
  return box && [box.x + box.width / 2, box.y + box.height / 2];
}"""
# The shield against double taps covers only some kinds of element, so taps must be handled on no others.
NOTE_CLICKABLE = """{
  window.clickable = new Set();
  const listen = Element.prototype.addEventListener;
  Element.prototype.addEventListener = function (type, ...rest) {
    if (type === "click") clickable.add(this);
    listen.call(this, type, ...rest);
  };
}"""
FLAWS = """() => {
  const unshielded = [...(window.clickable ?? [])].filter((part) => !part.matches("button, .pointing img"));
  const stop = document.querySelector(".stop"), box = stop.getBoundingClientRect();
  const onTop = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
  const spills = [...document.querySelectorAll("body, main, .card, .button, .segments button, .dock a")]
    .filter((part) => part.scrollWidth > part.clientWidth + 1);
  const cut = [...document.querySelectorAll("main :is(.plate, .task, .card > .picture, [type=range])")]
    .filter((part) => innerWidth > innerHeight && part.getBoundingClientRect().bottom > box.top);
  const pause = document.querySelector(".dice") && document.querySelector(".side .main");
  return [
    ...(pause?.getBoundingClientRect().bottom > box.top ? ["Pause needs scrolling"] : []),
    ...cut.map((part) => `a television must scroll to ${part.className}`),
    ...(stop.contains(onTop) && box.height >= 60 && box.bottom <= innerHeight ? [] : ["Stop is hidden"]),
    ...unshielded.map((part) => `takes double taps: ${part.outerHTML.slice(0, 60)}`),
    ...spills.map((part) => `too wide: ${part.textContent.slice(0, 40)}`),
    ...(document.body.innerText.match(/undefined|null|NaN|false|\\[object/g) ?? []),
  ];
}"""

# Common in English, and no words in Danish. Commands and file names are left out.
ENGLISH = re.compile(
    r"\b(the|is|are|was|be|has|not|no|cannot|you|your|it|its|with|of|or|this|that|too|again|check|try|"
    r"please|shark|fish|game|board|camera|phone|red|yellow|green|blue)\b"
    r"|\b(The|That|This|Check|No|Put|Try|Phone)\b"
)
WORDS = """() => {
  const page = document.body.cloneNode(true);
  for (const code of page.querySelectorAll("code")) code.remove();
  const names = ["aria-label", "title", "placeholder", "alt"];
  const parts = [...page.querySelectorAll("*")];
  const labels = parts.flatMap((part) => names.map((name) => part.getAttribute(name)));
  const texts = parts.flatMap((part) => [...part.childNodes].map((node) => node.data));
  return [...texts, ...labels].filter(Boolean);
}"""


def english_in(texts):
    return [text for text in texts if ENGLISH.search(re.sub(r"`.*?`|\S*/\S*", "", text))]


class Phone:
    def __init__(self, browser, table, locale="en-GB"):
        self.table, self.faults, self.asked = table, [], []
        self.host = HOST
        # Animations are drawn by the CPU here.
        self.context = browser.new_context(
            viewport=SIZE, is_mobile=True, has_touch=True, locale=locale, reduced_motion="reduce"
        )
        self.context.set_default_timeout(TIMEOUT_MS)
        self.page = page = self.context.new_page()
        page.add_init_script(NOTE_CLICKABLE)
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("request", lambda request: self.asked.append(request.url))
        page.on("console", self._heard)

    @property
    def address(self):
        return f"http://{self.host}:{self.table.port}"

    def _heard(self, message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.faults.append(message.text)

    def invitation(self):
        return self.table.ask("pair")

    def scan(self):
        self.page.goto(self.invitation()["url"].replace("127.0.0.1", self.host))
        self.sees(".news h1")

    def go(self, screen):
        self.page.goto(f"{self.address}/#{screen}")

    def tap(self, name, within="body"):
        place, exact = self.page.locator(within), {"name": name, "exact": True}
        button, link = place.get_by_role("button", **exact), place.get_by_role("link", **exact)
        button.or_(link).first.tap()

    def sees(self, selector, text=None):
        found = self.page.locator(selector).filter(has_text=text).first
        expect(found).to_be_visible(timeout=TIMEOUT_MS)
        return found

    def misses(self, selector):
        expect(self.page.locator(selector)).to_have_count(0, timeout=TIMEOUT_MS)

    def until(self, script):
        deadline = time.monotonic() + 3 * TIMEOUT_MS / 1000
        while not self.page.evaluate(script):
            assert time.monotonic() < deadline, script
            self.page.wait_for_timeout(300)

    def type_names(self, names):
        for colour, name in names.items():
            self.page.get_by_label(colour, exact=True).fill(name)
            with self.page.expect_response("**/choose"):
                self.page.keyboard.press("Enter")

    def drag(self, handle, right, down, meanwhile=lambda: None, second_finger=False):
        """With a finger, which the browser would rather scroll with."""
        x, y = self.page.wait_for_function(MIDDLE, arg=f"[data-handle={handle}]").json_value()
        screen = self.context.new_cdp_session(self.page)
        for share in (0, 0.5, 1):
            finger = {"x": x + share * right, "y": y + share * down, "id": 0}
            kind = "touchMove" if share else "touchStart"
            screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        if second_finger:
            both = [finger, {"x": self.page.viewport_size["width"] / 2, "y": y, "id": 1}]
            screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": both})
        meanwhile()
        with self.page.expect_response(lambda response: response.request.method == "POST"):
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def inspect(self, name, ready="main h1", quotes_the_voice=False):
        """The screen fits, in both languages, has Stop in reach, and has no English when it is Danish."""
        self.sees(".stop")
        only_to_look_at = [("en", SMALLEST), ("da", TELEVISION)] if SCREENSHOTS else []
        for language, size in (*only_to_look_at, ("da", SMALLEST), ("en", TELEVISION), ("en", SIZE)):
            self.page.set_viewport_size(size)
            self.page.evaluate(SWITCH, language)
            self.sees(ready)
            self.faults += [f"{name}, {language}, {size}: {flaw}" for flaw in self.page.evaluate(FLAWS)]
            if language == "da" and not quotes_the_voice:
                self.faults += [f"{name}: English: {text}" for text in english_in(self.page.evaluate(WORDS))]
            self.keep(f"{name}-{language}-{size['width']}")

    def keep(self, name):
        if SCREENSHOTS:
            self.page.wait_for_timeout(300)
            self.page.screenshot(path=Path(SCREENSHOTS) / f"{name}.png", animations="disabled")
