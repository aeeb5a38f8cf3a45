// Listens to the phone's microphone, and cuts what it hears into phrases.
import { setAudioSession } from "./speaker.js";

const WINDOW_SECONDS = 0.02;
// In windows: what is kept before a phrase, the least speech in one, the silence that ends it, and the longest.
const [BEFORE, MIN_LENGTH, PAUSE, MAX_LENGTH] = [15, 6, 30, 350];
const MIN_LEVEL = 0.01; // of full scale
const NOISE_WINDOWS = 100;

/** Browsers offer it only over HTTPS and on the Pi itself. */
export const hasMicrophone = () => "mediaDevices" in navigator && "AudioWorkletNode" in globalThis;

/** Takes the sound window by window, and gives what was heard once it has ended. The daemon finds the words in it. */
export class PhraseCutter {
  /** @type {Float32Array[]} */
  windows = [];
  /** @type {number[]} */
  levels = [];
  level = 0;
  loud = 0;
  quiet = 0;

  /** Drops what has been heard so far, but not how noisy the room is. */
  restart() {
    Object.assign(this, { windows: [], loud: 0, quiet: 0 });
  }

  /** @param {Float32Array} samples */
  hear(samples) {
    const level = Math.sqrt(samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length);
    this.level = level;
    // A microphone that is starting gives zeros, which say nothing of the room.
    if (level > 0) this.levels = [...this.levels.slice(-NOISE_WINDOWS), level];
    this.windows.push(samples);
    if (level > Math.max(MIN_LEVEL, 4 * Math.min(...this.levels))) {
      Object.assign(this, { loud: this.loud + 1, quiet: 0 });
    } else if (this.loud) this.quiet += 1;
    else this.windows = this.windows.slice(-BEFORE);
    if (this.quiet < PAUSE && this.windows.length < MAX_LENGTH) return null;
    const whole = this.loud >= MIN_LENGTH && this.quiet >= PAUSE; // Not a tap on the screen, nor a conversation.
    const phrase = whole ? Float32Array.from(this.windows.flatMap((window) => [...window])) : null;
    this.restart();
    return phrase;
  }
}

/** Calls `hear(window, rate)` until the function that it gives is called. Throws if the phone says no. */
export async function openMicrophone(hear) {
  const context = new AudioContext(); // Before any waiting: Safari starts one only in a tap.
  let stream;
  setAudioSession("play-and-record"); // Safari gives no microphone to a page that only plays.
  const close = () => {
    for (const track of stream?.getTracks() ?? []) track.stop();
    if (context.state !== "closed") context.close();
    setAudioSession("playback");
  };
  try {
    stream = await navigator.mediaDevices.getUserMedia({ audio: { echoCancellation: false, autoGainControl: false } });
    await context.audioWorklet.addModule(new URL("microphone-worklet.js", import.meta.url));
    await context.resume();
  } catch (error) {
    close();
    throw error;
  }
  const node = new AudioWorkletNode(context, "microphone", { channelCount: 1, channelCountMode: "explicit" });
  const [waiting, size] = [/** @type {number[]} */ ([]), Math.round(context.sampleRate * WINDOW_SECONDS)];
  node.port.onmessage = ({ data }) => {
    waiting.push(...data);
    if (waiting.length >= size) hear(Float32Array.from(waiting.splice(0, size)), context.sampleRate);
  };
  // The node gives out silence, but only one that leads to the output is sure to be run.
  context.createMediaStreamSource(stream).connect(node).connect(context.destination);
  return close;
}
