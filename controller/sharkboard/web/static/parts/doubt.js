// The question of R16. It covers whichever screen is open, but never Stop.

import { switchOff } from "../lib/advice.js";
import { command } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { live, state, watch } from "../lib/state.js";
import { playerName, t } from "../lib/text.js";
import { calibrationFor, Track } from "../lib/track.js";
import { fish } from "./art.js";
import { button, guard } from "./controls.js";
import { livePicture } from "./picture.js";
import { projector } from "./projector.js";

const ZOOM = 2.2;

function closeUp(colour) {
  const { status } = state;
  const lens = h(".lens", livePicture("above"));
  const place = status.fish.find((one) => one.colour === colour)?.place ?? status.shark?.mouth;
  calibrationFor(status).then((calibration) => {
    if (!calibration || place == null) return;
    const track = new Track(calibration);
    const limit = 50 - 50 / ZOOM;
    const [x, y] = track
      .point(track.lane(), track.degrees(place))
      .map((value) => Math.max(-limit, Math.min(limit, (-50 * value) / track.reach)));
    lens.style.transform = `scale(${ZOOM}) translate(${x}%, ${y}%)`;
  });
  return h(".close-up", lens);
}

/** The live close-up, or the bite again. Watching that pauses the game, so that silence does not answer meanwhile. */
function evidence(colour) {
  const shown = h(".evidence");
  const newestBite = (status) => status.bites.filter((bite) => bite.fish === colour).pop();
  const small = (key, act, options) => button(t(`doubt.${key}`), act, { look: "small", ...options });

  function showLive() {
    // It keeps its room until the replay is ready, so that the answers do not move.
    const offer = (bite) => small("replay", () => showBite(bite), { picture: "play", disabled: !bite });
    return fill(shown, closeUp(colour), h(".evidence-controls", live(newestBite, offer)));
  }

  function showBite(bite) {
    const [picture, controls] = projector(state.status.game, bite);
    fill(
      shown,
      h(".close-up", picture),
      h(".evidence-controls", controls, small("live", showLive, { picture: "eye" })),
    );
    shown.querySelector(".small").focus();
    return state.status.phase === "doubt" && command("pause");
  }

  return showLive();
}

function timeLeft() {
  const length = h("span");
  const words = h("p.hint");
  let longest = 0;
  const show = (seconds) => {
    longest = Math.max(longest, seconds);
    length.style.width = `${(100 * seconds) / longest}%`;
    fill(words, t(state.status.doubt?.needs_answer ? "doubt.waits" : "doubt.silence", { seconds }));
  };
  const element = h(".time-left", words, h(".meter", length));
  return watch(element, (status) => Math.ceil(status.doubt?.seconds_left ?? 0), show);
}

const timeLimit = () =>
  live(
    (status) => status.phase === "doubt",
    (ticking) =>
      ticking
        ? [timeLeft(), button(t("doubt.wait"), () => command("pause"), { picture: "pause", "data-repeatable": true })]
        : h("p.hint", t("doubt.no_hurry")),
  );

const answers = (colour) =>
  h(
    ".pair",
    button(t("doubt.eaten"), () => command("eaten", { fish: [colour] }), { look: "answer.grave", guarded: true }),
    button(t("doubt.spared"), () => command("spare", { fish: colour }), { look: "answer.kind", guarded: true }),
  );

function question(colour) {
  const byHand = live(switchOff, (text) => text && h("p.problem", text));
  return h(
    "section.doubt",
    { role: "alertdialog", "aria-labelledby": "question", tabindex: -1 },
    h(
      state.status.calibrated ? ".card.with-picture" : ".card",
      h(".row", fish(colour), h("h1", { id: "question" }, t("doubt.question", { fish: playerName(colour) }))),
      state.status.calibrated && evidence(colour),
      h(".asked", byHand, h("p.rule", t("doubt.rule")), answers(colour), timeLimit()),
    ),
  );
}

/** The card takes the focus, though not onto an answer. What it `covers` takes no tap until a moment after it has gone. */
export function doubt(covers) {
  const element = h(".live");
  let focusedBefore;

  async function show(colour) {
    const wasUp = element.hasChildNodes();
    fill(element, colour && question(colour));
    if (colour) {
      if (!wasUp) focusedBefore = document.activeElement;
      covers.inert = true;
      queueMicrotask(() => element.firstChild?.focus());
    } else if (wasUp) {
      await guard(covers, "inert");
      covers.inert = element.hasChildNodes();
      focusedBefore?.focus({ preventScroll: true });
    }
  }

  return watch(element, (status) => status?.doubt?.fish, show);
}
