// The set-up guide: its steps in order, and the way between them.
import { choose, command } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { live, state } from "../lib/state.js";
import { t } from "../lib/text.js";
import { pageLanguage } from "../pair/language.js";
import { aimVerdict } from "../parts/aim.js";
import { button, card, columns, heading, link, steps } from "../parts/controls.js";
import { livePicture } from "../parts/picture.js";
import { trouble } from "../parts/trouble.js";
import { cellType } from "../screens/battery.js";
import { nameFields } from "../screens/names.js";
import { naturalVoice, soundCheck } from "../screens/voice.js";
import { ownWords } from "../screens/words.js";
import { bite } from "./bite.js";
import { box, dice, hasUnlearned, learnAsChosen } from "./box.js";
import { check, marks } from "./check.js";
import { assemblyDrawing, cellsDrawing } from "./drawings.js";
import { lap } from "./lap.js";

const ownLanguage = () =>
  live(
    (status) => status.choices.language !== pageLanguage(),
    (foreign) =>
      foreign &&
      card(
        null,
        h("p", t("setup.sound.foreign")),
        button(t("setup.sound.switch"), () => choose({ language: pageLanguage() }), {
          look: "main.task",
          picture: "sound",
        }),
      ),
  );

const STEPS = {
  // Rule A1.
  assembly: () => card(null, assemblyDrawing(), steps(t("setup.assembly.steps"))),
  cells: () => columns(card(null, cellsDrawing(), steps(t("battery.advice"))), cellType()),
  // Before the lap, where the voice counts down and says what to do.
  sound: () => [ownLanguage(), soundCheck()],
  aim: () =>
    card(
      null,
      trouble((kind) => kind.startsWith("camera") || kind === "device"),
      livePicture("camera"),
      aimVerdict(),
      steps(t("setup.aim.steps")),
    ),
  lap,
  box: () => columns(box()),
  check,
  marks,
  dice,
  bite,
  names: nameFields,
  words: () => columns(naturalVoice(), ownWords()),
};
const WITH_A_CAMERA = ["aim", "lap", "check", "marks", "bite"];

async function finish() {
  if (!state.status.setup || (await command("setup", { action: "end" }))) location.hash = "play";
}

/** Fish or spaces that a person has changed are learned first, so that they are not dropped. */
function onward(after, pending) {
  const look = "main.onward";
  if (pending) return button(t("next"), learnAsChosen, { look });
  return after ? link(t("next"), `#setup/${after}`, { look }) : button(t("setup.finish"), finish, { look });
}

export function setup(asked, ...details) {
  const names = Object.keys(STEPS).filter((name) => state.status.camera || !WITH_A_CAMERA.includes(name));
  const index = Math.max(0, names.indexOf(asked));
  const [before, name, after] = [names[index - 1], names[index], names[index + 1]];
  const title = (step) => t(`setup.${step}.title`);
  const dot = (step, at) =>
    h(`a.${at <= index ? "passed" : ""}`, { href: `#setup/${step}`, "aria-label": title(step) });
  return [
    heading(title(name), { onclick: () => location.assign(before ? `#setup/${before}` : "#more") }),
    h("nav.progress", names.map(dot), h("span", `${index + 1}/${names.length}`)),
    STEPS[name](...details),
    live(hasUnlearned, (pending) => onward(after, pending)),
  ];
}
