"""Notes what a page's Web Audio plays to its end."""

SCRIPT = """
window.ears = { cues: [], played: [] };
const { fetch } = window, { connect } = AudioNode.prototype, { setTargetAtTime } = AudioParam.prototype;
window.fetch = async (path, options) => {
  const reply = await fetch(path, options);
  if (reply.ok && `${path}`.endsWith("speaker_cues")) ears.cues.push(...(await reply.clone().json()).cues);
  return reply;
};
AudioBufferSourceNode.prototype.connect = function (output) {
  const live = this.context instanceof AudioContext;
  this.addEventListener("ended", () => live && !output.gain.cut && ears.played.push([output, this.buffer]));
  return connect.call(this, output);
};
AudioParam.prototype.setTargetAtTime = function (...values) {
  this.cut = true;
  return setTargetAtTime.apply(this, values);
};
"""
# A sound is known by its samples, so a cue that was played wrongly, in part or not at all does not count.
HEARD = """() => {
  const letter = (x) => String.fromCharCode(Math.round(127 * Math.sign(x) * Math.abs(x) ** 0.5) & 255);
  const sent = [...Map.groupBy(ears.cues, ({ id }) => id).values()].filter((pieces) => !pieces.at(-1).more);
  return [...Map.groupBy(ears.played, ([output]) => output).values()].flatMap((played) => {
    const sound = played.map(([, buffer]) => Array.from(buffer.getChannelData(0), letter).join("")).join("");
    const found = sent.find((pieces) => pieces.map((piece) => atob(piece.sound)).join("") === sound);
    return found ? [{ kind: found[0].kind, words: found[0].words }] : [];
  });
}"""
# A browser's rule for sound, which Playwright's own scripts would lift, since they count as taps.
SILENT_UNTIL_TAPPED = """{
  let allowed = false;
  addEventListener("pointerdown", () => (allowed = true), { capture: true });
  const Real = AudioContext;
  window.AudioContext = class extends Real {
    get state() { return this.woken ? super.state : "suspended"; }
    resume() {
      this.woken ||= allowed || window.lens?.active;
      return this.woken ? super.resume() : new Promise(() => {});
    }
  };
}"""


class Ears:
    def __init__(self, page):
        """Before the page is opened. What it has heard is lost with each load."""
        self.page = page
        page.add_init_script(f"{{ {SCRIPT} }}")

    def words(self):
        return [cue["words"] for cue in self.page.evaluate(HEARD) if cue["kind"] == "words"]

    def effects(self):
        return sum(cue["kind"] == "effect" for cue in self.page.evaluate(HEARD))
