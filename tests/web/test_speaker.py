"""Chromium as the speaker, over plain HTTP."""

from tests.daemon.night import problem_kinds
from tests.web.ears import SILENT_UNTIL_TAPPED, Ears
from tests.web.phone import SETTINGS
from tests.web.table import NO_CAMERA, eventually

FOLLOW = """() => {
  window.said = [];
  const source = new EventSource("/api/v1/events");
  source.onmessage = ({ data }) => JSON.parse(data).event === "said" && said.push(JSON.parse(data).words);
  return new Promise((done) => (source.onopen = () => done()));
}"""


def test_a_phone_plays_the_game_and_its_loss_pauses_it(phone_at):
    phone = phone_at(SETTINGS + NO_CAMERA)
    ears, page, daemon = Ears(phone.page), phone.page, phone.table.client()
    phone.scan()
    phone.go("voice")
    phone.tap("Play the sound here")
    phone.sees(".hint", "The sound goes to: this phone or TV")
    phone.inspect("voice-speaker", ".word", quotes_the_voice=True)
    page.evaluate(FOLLOW)
    assert daemon.post("play", {"pace": "fast"}).status == 200
    phone.until("ears.played.length >= 5")
    heard = ears.words()
    assert heard[:3] == ["Three", "Two", "One"]
    assert heard == page.evaluate("said")[: len(heard)]
    daemon.post("doubt", {"fish": "red"})  # Its words come in several pieces.
    eventually(lambda: "Stop! Look from above. Is the red fish eaten?" in ears.words())
    daemon.post("spare", {"fish": "red"})
    daemon.post("resume")

    page.route("**/speaker_*", lambda route: route.abort())
    phone.go("play")
    phone.sees(".news h1", "Paused")
    assert daemon.post("resume").refusal == (409, "speaker_lost")
    page.unroute("**/speaker_*")

    # The browser now wants a tap before it sounds, and the first tap on Resume is enough.
    page.add_init_script(SILENT_UNTIL_TAPPED)
    page.reload()
    # The old page may have got one fetch through, which counts as a sign of life for three seconds.
    eventually(lambda: problem_kinds(daemon.get("status").json) == ["speaker_lost"])
    phone.sees(".news", "Tap Resume.")
    phone.tap("Resume")
    phone.until("ears.cues.some((cue) => cue.words === 'Two')")
    assert "Three" in ears.words()

    assert daemon.post("use_speaker").json["phase"] == "paused"
    phone.go("voice")
    phone.sees(".button", "Play the sound here")
