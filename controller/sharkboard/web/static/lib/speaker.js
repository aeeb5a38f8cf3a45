// This page as the table's speaker: it fetches the daemon's sound, plays it, and says when words have ended.
import { command, request } from "./api.js";
import { sleep } from "./dom.js";
import { update } from "./state.js";

const SEAT_KEY = "sharkboard-speaker";
// The daemon holds a request for one second, and gives the speaker up after three more.
const ANSWER_SECONDS = 2;
const ARRIVAL_SECONDS = 4;
const RETRY_SECONDS = 0.2;
const WAKE_SECONDS = 1; // A browser that refuses sound never says so.
const FADE_SECONDS = 0.005; // A sound that is cut off dead would click.
const LEAD_SECONDS = 0.05; // Only a piece that begins at a known time can be joined with no seam.
const HUM = 0.0001; // Televisions swallow the first words after true silence.

/** @type {AudioContext} */
let audio;
let seat = sessionStorage.getItem(SEAT_KEY);
let listening = false;
let confirming = false;
let unconfirmed = null;
/** The cue that each channel plays: its `id`, the `gain` that its pieces go through, and when the last one `ends`. */
const channels = new Map();

const post = (name, values) =>
  request(name, { method: "POST", body: JSON.stringify({ seat, ...values }) }, ANSWER_SECONDS, ARRIVAL_SECONDS);

/** Call it in a tap, before any `await`: only then does a browser let sound begin. */
export async function becomeSpeaker() {
  wakeAudio();
  const mine = seat ?? crypto.getRandomValues(new Uint32Array(2)).join("-");
  if (!(await command("use_speaker", { seat: mine }))) return false;
  sit(mine);
  return true;
}

/** With no tap of its own. A page that films may sound at once, or else from the next tap on. */
export async function speakOnceAllowed(stillWanted) {
  addEventListener("click", wakeAudio, { capture: true, once: true });
  wakeAudio();
  await audio.resume();
  if (stillWanted()) await becomeSpeaker();
}

/** Before this page goes away on purpose, so that it is not taken for a lost speaker. */
export const leaveSeat = () => seat && useOwnSpeaker();

/** Gives the sound back to Sharkboard's own speaker, whichever phone has it. */
export async function useOwnSpeaker() {
  if (await command("use_speaker")) sit(null);
}

function sit(mine) {
  seat = mine;
  update({ isSpeaker: Boolean(mine) });
  if (mine) {
    sessionStorage.setItem(SEAT_KEY, mine);
    listen();
  } else {
    sessionStorage.removeItem(SEAT_KEY);
    hush();
    audio?.suspend();
  }
}

/** Only Safari has one. */
export const setAudioSession = (type) => Object.assign(Reflect.get(navigator, "audioSession") ?? {}, { type });

function wakeAudio() {
  if (!audio) {
    // An iPhone's silent switch would otherwise mute a countdown that is then said to be played.
    setAudioSession("playback"); // Only this once, since it cuts off a microphone.
    audio = new AudioContext();
    audio.onstatechange = () => {
      followAudio();
      // After a call or an alarm, an iPhone may leave it suspended until the page asks again.
      if (audio.state === "suspended") resumeSpeaker();
    };
    const hum = new ConstantSourceNode(audio, { offset: HUM });
    hum.connect(audio.destination);
    hum.start();
  }
  audio.resume().then(followAudio, () => {});
}

function followAudio() {
  update({ soundBlocked: audio.state !== "running" });
  if (audio.state === "running") listen();
  else hush();
}

/** It asks only while it can sound, so that the daemon takes a silenced page for lost. */
async function listen() {
  if (listening) return;
  listening = true;
  let after = null; // Asking with none also brings back the words that a reload or a locked screen cut off.
  let received = 0;
  while (seat && audio.state === "running") {
    try {
      if (unconfirmed) confirm(unconfirmed);
      const { rate, cues } = await (await post("speaker_cues", { after, received })).json();
      for (const cue of seat && audio.state === "running" ? cues : []) {
        const samples = decode(cue.sound);
        if (cue.id !== after) begin(cue);
        received = (cue.id === after ? received : 0) + samples.length;
        after = cue.id;
        play(cue, samples, rate);
      }
    } catch (error) {
      if (error.problem?.kind === "speaker_replaced") sit(null);
      else await sleep(RETRY_SECONDS);
    }
  }
  listening = false;
}

/** One at a time, since a browser has six connections to a host and Stop needs one. */
async function confirm(cue) {
  unconfirmed = cue;
  if (confirming) return;
  confirming = true;
  const arrived = await post("speaker_played", { cue }).then(Boolean, () => false);
  confirming = false;
  if (arrived && unconfirmed === cue) unconfirmed = null;
}

function hush(kinds = ["words", "effect"]) {
  for (const kind of kinds) {
    channels.get(kind)?.gain.gain.setTargetAtTime(0, audio.currentTime, FADE_SECONDS / 3);
    channels.delete(kind);
  }
}

function begin({ id, kind }) {
  if (kind === "hush") return hush();
  hush([kind]);
  channels.set(kind, { id, gain: new GainNode(audio), ends: 0 });
}

/** Each piece follows the one before it. Words that were cut off are neither played on nor confirmed. */
function play({ id, kind, more }, samples, sampleRate) {
  const channel = channels.get(kind);
  if (channel?.id !== id || !samples.length) return;
  const buffer = new AudioBuffer({ length: samples.length, sampleRate });
  buffer.getChannelData(0).set(samples);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(channel.gain).connect(audio.destination);
  source.onended = () => {
    // A Bluetooth speaker or a television sounds well after the browser is done.
    if (!more && channels.get("words") === channel) sleep(audio.outputLatency ?? 0).then(() => confirm(id));
  };
  const begins = channel.ends > audio.currentTime ? channel.ends : audio.currentTime + (more ? LEAD_SECONDS : 0);
  source.start(begins);
  channel.ends = begins + buffer.duration;
}

function decode(base64) {
  const roots = Int8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return Float32Array.from(roots, (root) => (root * Math.abs(root)) / 127 ** 2);
}

/** After a reload or a locked screen. A page that films may sound with no tap, so it asks again after `camera`. */
export async function resumeSpeaker(camera = Promise.resolve()) {
  if (!seat || document.hidden) return;
  wakeAudio();
  sit(seat);
  await camera;
  wakeAudio();
  await sleep(WAKE_SECONDS);
  followAudio();
}

addEventListener("click", () => audio?.state === "running" || resumeSpeaker(), { capture: true });
document.addEventListener("visibilitychange", () => resumeSpeaker());
