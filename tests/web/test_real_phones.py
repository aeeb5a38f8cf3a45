"""What real Wi-Fi and an iPhone do to the page. Scripts stand in for both."""

import pytest

# The daemon answers each frame with a ticket that is its own time. `wifi` delays frames up and tickets down.
CAMERA = """{
  const canvas = document.createElement("canvas");
  setInterval(() => canvas.getContext("2d").fillRect(0, 0, 9, 9), 30);
  const getUserMedia = async () => canvas.captureStream();
  navigator.mediaDevices = { enumerateDevices: async () => [], getUserMedia };
  const { fetch } = window, { toDataURL } = canvas, now = () => performance.now() / 1000 + 5000;
  const wait = (seconds) => new Promise((done) => setTimeout(done, seconds * 1000));
  Object.assign(window, { wifi: { up: 0.02, stalledUntil: 0 }, ages: [], qualities: [], now });
  HTMLCanvasElement.prototype.toDataURL = function (type, quality) {
    qualities.push(quality);
    return toDataURL.call(this, type, quality);
  };
  window.fetch = async (path, options) => {
    if (path.endsWith("phone_camera"))
      return Response.json({ phone: 1, short_side: 120, longest_side: 1280, most_bytes: 400000 });
    if (!path.includes("frames")) return fetch(path, options);
    if (options.body) ages.push(now() - path.match(/ticket=([^&]+)/)[1]);
    await wait(wifi.up);
    const t = now();
    await wait(wifi.stalledUntil - t);
    return Response.json({ ticket: `${t}`, t, hold: [] });
  };
}"""
# Each answer begins after `late`, and its body takes `seconds`. `asked` notes whether the page still waited.
SPEAKER = """{
  const { fetch } = window, wait = (seconds) => new Promise((done) => setTimeout(done, seconds * 1000));
  Object.assign(window, { asked: [], late: 0, seconds: 0.05 });
  window.AudioContext = class extends AudioContext { constructor() { super(); window.audio = this; } };
  window.fetch = async (path, options) => {
    if (!path.endsWith("speaker_cues")) return fetch(path, options);
    await wait(late);
    const json = async () => {
      await wait(seconds);
      asked.push(!options.signal.aborted);
      return { rate: 22050, cues: [] };
    };
    return { ok: true, json };
  };
}"""
# The test hands each answer over with `answer`. `starts` has the time at which each piece is to begin.
PIECES = """{
  const { fetch } = window, { start } = AudioBufferSourceNode.prototype;
  Object.assign(window, { starts: [], ended: 0, confirmed: [] });
  window.piece = (id, more) => ({ id, kind: "words", more, sound: btoa("a".repeat(2205)) });
  AudioBufferSourceNode.prototype.start = function (when) {
    starts.push(when);
    this.addEventListener("ended", () => (ended += 1));
    start.call(this, when);
  };
  window.fetch = async (path, options) => {
    if (path.endsWith("speaker_played")) confirmed.push([JSON.parse(options.body).cue, ended]);
    if (!path.endsWith("speaker_cues")) return fetch(path, options);
    window.asked = JSON.parse(options.body);
    const cues = await new Promise((done) => (window.answer = done));
    return { ok: true, json: async () => ({ rate: 22050, cues }) };
  };
}"""
# WebKit's rule: the first wake lock must be asked for in a tap.
WAKE_LOCK = """{
  const locks = (window.locks = { held: 0, refused: 0, tapping: false, allowed: false });
  const tap = () => (locks.tapping = setTimeout(() => (locks.tapping = false)));
  addEventListener("click", tap, { capture: true });
  const request = async () => {
    locks.allowed ||= locks.tapping;
    locks[locks.allowed ? "held" : "refused"] += 1;
    if (!locks.allowed) throw new DOMException("Permission was denied", "NotAllowedError");
    return { release: async () => (locks.held -= 1) };
  };
  navigator.wakeLock = { request };
}"""


def opened(stage_of, script, module, function):
    stage = stage_of()
    stage.page.add_init_script(script)
    stage.open("more")
    assert stage.page.evaluate(f"async () => (await import('/lib/{module}.js')).{function}()")
    return stage


def test_no_picture_is_dated_by_a_ticket_that_lay_in_a_stall(stage_of):
    stage = opened(stage_of, CAMERA, "camera", "becomeCamera")
    stage.until("ages.length > 4")
    stage.page.evaluate("wifi.stalledUntil = now() + 1.2; ages.length = 0")
    stage.until("now() > wifi.stalledUntil && ages.length > 6")
    assert max(stage.page.evaluate("ages")) < 1.1


def test_frames_get_smaller_for_as_long_as_the_wifi_is_slow(stage_of):
    stage = opened(stage_of, CAMERA, "camera", "becomeCamera")
    stage.until("qualities.at(-1) === 0.85")
    stage.page.evaluate("wifi.up = 0.55")
    stage.until("qualities.at(-1) === 0.5")
    stage.page.evaluate("wifi.up = 0")
    stage.until("qualities.at(-1) === 0.85")
    assert min(stage.page.evaluate("qualities")) == 0.5


def test_a_live_picture_leaves_most_of_a_slow_network_to_the_camera(stage_of):
    (stage := stage_of()).open("more")
    first, second = stage.page.evaluate(
        """async () => {
          const [{ livePicture }, asked] = [await import("/parts/picture.js"), []];
          const picture = await new OffscreenCanvas(9, 9).getContext("2d").canvas.convertToBlob();
          return new Promise((done) => {
            window.fetch = async () => {
              if (asked.push(performance.now()) === 2) done(asked);
              await new Promise((come) => setTimeout(come, 400));
              return new Response(picture);
            };
            document.body.append(livePicture("camera"));
          });
        }"""
    )
    assert second - first > 1150


@pytest.mark.parametrize(("delay", "waits"), [("seconds = 2.5", True), ("late = 2.5", False)])
def test_the_page_waits_for_long_words_on_slow_wifi_but_not_for_a_lost_request(stage_of, delay, waits):
    stage = opened(stage_of, f"{SPEAKER}; {delay}", "speaker", "becomeSpeaker")
    stage.until("asked.length")
    assert stage.page.evaluate("asked[0]") is waits


def test_the_sound_comes_back_with_no_tap_when_an_interruption_leaves_it_suspended(stage_of):
    stage = opened(stage_of, SPEAKER, "speaker", "becomeSpeaker")
    stage.until("asked.length")
    stage.page.evaluate("audio.suspend().then(() => (asked.length = 0))")
    stage.until("audio.state === 'running' && asked.length > 1")


def test_pieces_join_with_no_seam_and_only_words_that_were_played_whole_are_confirmed(stage_of):
    stage = opened(stage_of, PIECES, "speaker", "becomeSpeaker")
    stage.until("window.asked")
    stage.page.evaluate("answer([piece('cut', false), { id: 'hush', kind: 'hush', sound: '' }])")
    stage.until("ended === 1")
    stage.page.evaluate("answer([piece('long', true), piece('long', true)])")
    stage.until("ended === 3 && asked.after === 'long' && asked.received === 4410")
    stage.page.evaluate("answer([piece('long', false)])")
    stage.until("confirmed.length")
    assert stage.page.evaluate("confirmed[0]") == ["long", 4]
    assert stage.page.evaluate("starts[2] - starts[1]") == pytest.approx(0.1)


def test_an_iphones_screen_stays_on_in_a_game_that_something_else_began(stage_of):
    (stage := stage_of()).page.add_init_script(WAKE_LOCK)
    stage.open("more")
    stage.tap("Play", ".dock")
    stage.until("locks.held === 0 && !locks.tapping")
    stage.show(phase="playing")
    stage.until("locks.held + locks.refused > 0")
    assert stage.page.evaluate("[locks.held, locks.refused]") == [1, 0]


def test_waking_the_speaker_leaves_an_iphones_microphone_open(stage_of):
    stage = opened(stage_of, f"{SPEAKER}; navigator.audioSession = {{}}", "speaker", "becomeSpeaker")
    assert stage.page.evaluate("navigator.audioSession.type") == "playback"
    stage.page.evaluate("navigator.audioSession.type = 'play-and-record'")
    stage.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    assert stage.page.evaluate("navigator.audioSession.type") == "play-and-record"
