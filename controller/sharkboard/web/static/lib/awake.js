// Keeps the screen on. A page on plain HTTP gets no wake lock, but no browser dims the screen over a playing video.
import { h } from "./dom.js";
import { betweenGames, learningBoard, watch } from "./state.js";

const FRAME_SECONDS = 1;
const reasons = new Set();
const wanted = () => reasons.size > 0 && !document.hidden;

function byWakeLock() {
  let held = Promise.resolve(/** @type {WakeLockSentinel?} */ (null));
  return (tapped = false) => {
    held = held.then(async (last) => {
      let lock = last?.released ? null : last;
      // Safari gives none until one has been asked for in a tap, and another phone may begin the game.
      if (wanted() || tapped) lock ??= await navigator.wakeLock.request("screen").catch(() => null);
      if (wanted()) return lock;
      await lock?.release();
      return null;
    });
  };
}

// Chromium wants the video in view, and lets a stream be tiny. Safari wants it unmuted, with a sound track.
function byVideo() {
  const canvas = h("canvas", { width: 2, height: 2 });
  const video = Object.assign(h("video.awake", { playsinline: true, "aria-hidden": "true" }), { muted: true });
  let silence, drawing;
  const draw = () => canvas.getContext("2d").fillRect(0, 0, 2, 2);
  draw();
  video.srcObject = canvas.captureStream();
  // Beside the body, which is drawn anew for each screen.
  document.documentElement.append(video);

  return (tapped = false) => {
    const first = tapped && !silence;
    if (first) {
      silence = new AudioContext();
      video.srcObject.addTrack(silence.createMediaStreamDestination().stream.getAudioTracks()[0]);
      video.muted = false;
    }
    // Only a tap lets it begin unmuted. After that it may do so by itself.
    if (wanted() || first) video.play().catch(() => {});
    if (!wanted()) video.pause();
    if (wanted()) silence?.resume();
    else silence?.suspend();
    clearInterval(drawing);
    if (wanted()) drawing = setInterval(draw, FRAME_SECONDS * 1000);
    draw();
  };
}

const apply = "wakeLock" in navigator ? byWakeLock() : byVideo();

/** The screen stays on for as long as any reason stands. */
export function stayAwake(reason, on) {
  if (on) reasons.add(reason);
  else reasons.delete(reason);
  apply();
}

document.addEventListener("visibilitychange", () => apply());
addEventListener("click", (event) => event.isTrusted && apply(true));
watch(
  document.documentElement,
  (status) => Boolean(status && (!betweenGames(status) || learningBoard(status))),
  (on) => stayAwake("game", on),
);
