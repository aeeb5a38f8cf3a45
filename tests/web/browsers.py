"""Chromium, Firefox and WebKit behind one small WebDriver client.

Playwright drives only its own builds of Firefox and WebKit. These are Debian's: chromium-driver, firefox-esr,
and webkit2gtk-driver with xvfb. Firefox takes WebDriver's commands over its own Marionette protocol.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from base64 import b64decode
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path

import pytest

from tests.web.phone import TIMEOUT_MS

PROGRAMS = {"chromium": ["chromedriver"], "firefox": ["firefox-esr"], "webkit": ["WebKitWebDriver", "Xvfb"]}
TAP_ATTEMPTS = 5
# Each command's route in WebDriver, and its name in Marionette.
COMMANDS = {
    "open": ("POST", "url", "Navigate"),
    "run": ("POST", "execute/sync", "ExecuteScript"),
    "act": ("POST", "actions", "PerformActions"),
    "resize": ("POST", "window/rect", "SetWindowRect"),
    "screenshot": ("GET", "screenshot", "TakeScreenshot"),
}
FIND = """const [selector, text] = arguments;
const part = [...document.querySelectorAll(selector)].find(
  (one) => one.getClientRects().length && one.textContent.includes(text));
"""
# Gives where a finger can press it now. The page may move before the tap lands, so a stray tap is swallowed.
AIM = """if (!part || part.matches("[aria-disabled], :disabled")) return null;
if (!document.aim) {
  addEventListener("click", (event) => {
    document.aim.hit = document.aim.part.contains(event.target);
    if (document.aim.hit) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);
}
document.aim = { part, hit: false };
part.scrollIntoView({ block: "center" });
const box = part.getBoundingClientRect(), [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
return part.contains(document.elementFromPoint(x, y)) && { x: Math.round(x), y: Math.round(y) };
"""


class DriverError(Exception):
    pass


class Browser:
    def __init__(self, name, send):
        self.name, self._send = name, send

    def open(self, url):
        self._send("open", {"url": url})

    def run(self, script, *arguments):
        return self._send("run", {"script": script, "args": arguments})

    def until(self, script, *arguments):
        deadline = time.monotonic() + 3 * TIMEOUT_MS / 1000
        while time.monotonic() < deadline:
            with suppress(DriverError):  # The page is being replaced.
                if found := self.run(script, *arguments):
                    return found
            time.sleep(0.2)
        shown = self.run("return `${location} ${document.body.innerText}`")
        raise AssertionError(f"{self.name} waited in vain for {arguments or script}, and shows: {shown}")

    def sees(self, selector, text=""):
        return self.until(FIND + "return part && (part.textContent || true)", selector, text)

    def tap(self, text, selector="button, a"):
        for _ in range(TAP_ATTEMPTS):
            steps = [
                {"type": "pointerMove", **self.until(FIND + AIM, selector, text)},
                {"type": "pointerDown", "button": 0},
                {"type": "pointerUp", "button": 0},
            ]
            self._send("act", {"actions": [{"type": "pointer", "id": "finger", "actions": steps}]})
            if self.until("return document.aim?.hit === false ? 'missed' : 'hit'") == "hit":
                return
        raise AssertionError(f"{self.name} could not tap {text}")

    def resize(self, size):
        self._send("resize", size)

    def keep(self, name):
        if folder := os.environ.get("SHARKBOARD_SCREENSHOTS"):
            (Path(folder) / f"{self.name}-{name}.png").write_bytes(b64decode(self._send("screenshot", {})))


@contextmanager
def open_browser(name, folder):
    """`folder` is its home. Only Chromium warns of the certificate; the others are told to accept it."""
    if missing := [program for program in PROGRAMS[name] if not shutil.which(program)]:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {missing[0]}: see .ci/run")
    home = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8"}
    with {"chromium": _chromium, "firefox": _firefox, "webkit": _webkit}[name](home, _free_port()) as send:
        yield Browser(name, send)


@contextmanager
def _chromium(home, port):
    arguments = [
        "--headless",
        "--disable-gpu",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.2",
        "--force-prefers-reduced-motion",
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        *(["--no-sandbox"] if os.geteuid() == 0 else []),
    ]
    with _running(["chromedriver", f"--port={port}"], home):
        yield _webdriver(port, {"goog:chromeOptions": {"args": arguments}})


@contextmanager
def _webkit(home, port):
    program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"))
    arguments = ["--automation", "--enable-media-stream=true", "--enable-mock-capture-devices=true"]
    options = {"webkitgtk:browserOptions": {"binary": str(program), "args": arguments}}
    with _running(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24"], home, subprocess.PIPE
    ) as screen:
        home |= {"DISPLAY": f":{int(screen.stdout.readline())}"}
        with _running(["WebKitWebDriver", f"--port={port}"], home):
            yield _webdriver(port, options | {"acceptInsecureCerts": True})


@contextmanager
def _firefox(home, port):
    preferences = {
        "marionette.port": port,
        "network.dns.disabled": True,  # It would call its maker.
        "ui.prefersReducedMotion": 1,
        "media.navigator.streams.fake": True,
        "media.navigator.permission.disabled": True,
    }
    lines = (f"user_pref({json.dumps(key)}, {json.dumps(value)});\n" for key, value in preferences.items())
    Path(home["HOME"], "user.js").write_text("".join(lines))
    with (
        _running(["firefox-esr", "--headless", "--marionette", "--profile", home["HOME"]], home),
        _connect(port) as connection,
        connection.makefile("rb") as replies,
    ):

        def receive():
            length = b"".join(iter(lambda: replies.read(1) or b":", b":"))
            return json.loads(replies.read(int(length)))

        def call(name, values):
            message = json.dumps([0, 0, f"WebDriver:{name}", values]).encode()
            connection.sendall(b"%d:%b" % (len(message), message))
            _, _, error, result = receive()
            if error:
                raise DriverError(error["message"])
            return (result or {}).get("value")

        receive()  # Its greeting.
        call("NewSession", {"acceptInsecureCerts": True})
        yield lambda command, values: call(COMMANDS[command][2], values)


def _webdriver(port, capabilities):
    def call(method, path, values):
        with closing(HTTPConnection("127.0.0.1", port, timeout=3 * TIMEOUT_MS / 1000)) as connection:
            connection.request(method, path, json.dumps(values) if method == "POST" else None)
            reply = connection.getresponse()
            value = json.load(reply)["value"]
        if reply.status != 200:
            raise DriverError(value)
        return value

    _connect(port).close()
    session = call("POST", "/session", {"capabilities": {"alwaysMatch": capabilities}})["sessionId"]

    def send(command, values):
        method, route, _ = COMMANDS[command]
        return call(method, f"/session/{session}/{route}", values)

    return send


@contextmanager
def _running(command, environment, output=subprocess.DEVNULL):
    """In a process group of its own, so that all that it starts ends with it."""
    with subprocess.Popen(
        command, env=environment, stdout=output, stderr=subprocess.DEVNULL, process_group=0
    ) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _connect(port):
    deadline = time.monotonic() + 3 * TIMEOUT_MS / 1000
    while True:
        try:
            return socket.create_connection(("127.0.0.1", port), 3 * TIMEOUT_MS / 1000)
        except ConnectionRefusedError:
            assert time.monotonic() < deadline, "the browser did not start"
            time.sleep(0.1)
