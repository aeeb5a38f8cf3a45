"""The page in real Chromium, at a phone's size, under a name that is no secure context."""

import http.server
import threading
import wave
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from sharkboard.history.store import Store
from tests.history.records import record_of
from tests.web.phone import HOST, RECORDING, SETTINGS, TIMEOUT_MS, Phone
from tests.web.table import NO_CAMERA, eventually

NAMES = {"Red": "<b>Åse</b>", "Yellow": "=1+1", "Green": "-v; ls", "Blue": "<img src=x onerror=a()>"}


def test_names_stay_text_and_stop_stops(phone_at):
    phone = phone_at(SETTINGS + NO_CAMERA)
    phone.scan()
    daemon = phone.table.client()
    phone.go("names")
    phone.type_names(NAMES)
    phone.tap("Play")
    expect(phone.page.locator(".players b")).to_have_text(list(NAMES.values()), timeout=TIMEOUT_MS)
    phone.tap(NAMES["Green"])  # With no camera, a tap leaves a fish out, and later says that it is eaten.
    phone.tap(NAMES["Blue"])
    phone.tap("Start the game")
    phone.sees(".dice .shape")
    phone.tap(NAMES["Yellow"])
    phone.sees(".news h1", "<b>Åse</b> wins!")
    phone.inspect("no-camera", ".verdict")
    for screen, part in (("referee", ".call"), ("scores", ".standings")):
        phone.go(screen)
        phone.sees(part, "<b>Åse</b>")
        assert phone.page.locator("main b b, main img[src=x]").count() == 0
    with phone.page.expect_download() as download:
        phone.tap("Save as a spreadsheet")
    export = download.value.path().read_text()
    assert "<b>Åse</b>" in export
    assert "'=1+1" in export

    daemon.post("motor_run", {"seconds": 600})
    phone.go("play")
    phone.sees(".news h1", "The shark is on its way")
    phone.go("rules")
    with phone.page.expect_response("**/stop"):
        phone.tap("STOP")
    status = daemon.get("status").json
    assert (status["phase"], status["power"]["running"]) == ("idle", False)


def test_the_page_promises_nothing_that_an_untouched_shark_cannot_do(phone_at):
    phone = phone_at(
        SETTINGS + "pace = 'gentle'\n[motor]\nkind = 'none'\n[meter]\nkind = 'none'\n" + NO_CAMERA
    )
    phone.scan()
    phone.sees(".warning", "slow calls make the game harder")
    phone.tap("Normal")
    phone.misses("button:text-is('Gentle')")
    phone.tap("Start the game")
    phone.tap("Pause")
    phone.sees(".news p", "Switch the shark off.")
    phone.inspect("untouched")
    phone.tap("STOP")
    phone.sees(".message", "Switch the shark off.")


def test_a_slow_reply_does_not_undo_newer_news(phone_at):
    phone = phone_at(SETTINGS + NO_CAMERA)
    phone.scan()
    phone.sees(".news h1")
    pace = phone.page.evaluate(
        """async () => {
          const [{ choose }, { state }] = await Promise.all([import("/lib/api.js"), import("/lib/state.js")]);
          const promptly = fetch;
          window.fetch = async (...asked) => {
            window.fetch = promptly;
            const slow = await promptly(...asked);
            await promptly("/api/v1/choose", { method: "POST", body: '{"pace": "gentle"}' });
            while (state.status.choices.pace !== "gentle") await new Promise((wake) => setTimeout(wake, 20));
            return slow;
          };
          await choose({ pace: "fast" });
          return state.status.choices.pace;
        }"""
    )
    assert pace == "gentle"


def test_no_correction_in_the_guide_undoes_another(phone_at):
    phone = phone_at(SETTINGS + "[speech]\nvolume = 0\n")
    phone.scan()
    daemon = phone.table.client()
    phone.go("setup/check")
    phone.sees("[data-handle=outer]")
    inner, outer = (learned := daemon.get("calibration").json)["radii"]

    def another_phone_saves():
        assert daemon.post("correct", {"radii": [inner - 0.05, outer]}).status == 200
        phone.sees(f".plate img[src$='version={daemon.get('status').json['calibration']}']")

    phone.drag("outer", 12, 12 * learned["direction"], another_phone_saves, second_finger=True)
    radii = daemon.get("calibration").json["radii"]
    assert radii[0] == pytest.approx(inner - 0.05, abs=0.002)
    assert radii[1] > outer + 0.1

    phone.tap("Mouth")
    for _ in range(3):
        phone.tap("Move the mouth: more")
    eventually(lambda: daemon.get("calibration").json["mouth_shift"] == learned["mouth_shift"] + 3)

    phone.go("setup/box")
    phone.page.get_by_label("Fish 1").select_option("blue")
    eventually(lambda: daemon.get("status").json["box"] == ["blue", "yellow", "green", "red"])
    assert daemon.get("calibration").json["radii"] == radii
    phone.tap("Fish in the box: fewer")
    phone.tap("Next")
    phone.page.wait_for_url("**/#setup/lap")
    assert daemon.get("status").json["choices"]["fish"] == ["blue", "yellow", "green"]


def test_bad_recordings_are_refused_in_words(phone_at, tmp_path):
    phone = phone_at(SETTINGS + NO_CAMERA)
    phone.scan()
    phone.go("voice")
    phone.inspect("voice", ".word", quotes_the_voice=True)
    uploads = [
        ("That file is too large", bytes(10_000_001)),
        ("no recording that can be played", RECORDING.read_bytes()[:600]),
        ("longer than 8 seconds", silence(tmp_path, 9)),
        ("no recording that can be played", b""),
        ("is silent", silence(tmp_path, 1)),
    ]
    for number, (words, content) in enumerate(uploads):
        (file := tmp_path / f"word{number}.m4a").write_bytes(content)
        phone.page.set_input_files("[data-word=red] input", file)
        phone.sees(".message.bad", words)
    assert not list(phone.table.folder.rglob("*.wav"))


def silence(folder, seconds):
    with wave.open(str(folder / "silence.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(16000 * seconds))
    return (folder / "silence.wav").read_bytes()


def test_one_phone_invites_another_and_unpairs_it(phone_at, browser):
    phone = phone_at(SETTINGS + NO_CAMERA)
    phone.scan()
    phone.go("phones")
    phone.inspect("phones", ".list")
    phone.tap("Pair another phone")
    code = phone.sees(".invitation b").inner_text()
    phone.keep("invitation-en-390")
    guest = Phone(browser, phone.table)
    with closing(guest.context):
        guest.go("play")
        guest.page.fill("#code", code)
        guest.tap("Pair this phone")
        guest.sees(".news h1")
        phone.misses(".invitation")  # Its code is used up.
        phone.tap("Unpair", ".list li:nth-child(2)")
        phone.tap("Yes")
        guest.sees("#code")


def test_another_site_can_neither_drive_the_shark_nor_see_anything(phone_at):
    """The worst case: a site on the same host name, to which the browser does lend the cookie."""
    phone = phone_at(SETTINGS + "[speech]\nvolume = 0\n")
    phone.scan()
    phone.sees(".board canvas.shown")  # There is a picture to be had.
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), http.server.BaseHTTPRequestHandler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        phone.page.goto(f"http://{HOST}:{site.server_port}/")
        outcomes = phone.page.evaluate(
            """(address) => Promise.allSettled([
              fetch(`${address}/api/v1/play`, { method: "POST", mode: "no-cors", credentials: "include" }),
              fetch(`${address}/api/v1/status`, { credentials: "include" }),
              new Promise((onload, onerror) =>
                Object.assign(new Image(), { onload, onerror, src: `${address}/api/v1/camera` })),
            ]).then((all) => all.map((one) => one.status))""",
            phone.address,
        )
        site.shutdown()
    phone.faults.clear()
    assert outcomes == ["rejected"] * 3
    assert phone.table.client().get("status").json["phase"] == "idle"
    assert phone.page.goto(f"http://elsewhere.test:{phone.table.port}/pair").status == 421


def test_the_scores_name_a_damaged_game_and_an_unfinished_one(phone_at):
    phone = phone_at(SETTINGS + NO_CAMERA)
    store = Store(Path(phone.table.environment["SHARKBOARD_STATE"]) / "simulated")
    store.save(record_of(names={"red": "Bo"}))
    store.save(record_of().plus({"t": 21, "event": "withdrawn"}))
    store.path.write_bytes(store.path.read_bytes().replace(b'"Bo"', b'"B?"'))
    phone.scan()
    phone.go("scores")
    phone.sees(".warning", "cannot be shown: number 1.")
    phone.sees(".list b", "Not finished")
