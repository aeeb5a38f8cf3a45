// Who plays which fish. A name is saved as it is typed, and tried again until the Pi has it.
import { request, tellProblem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { live, state, update, watch } from "../lib/state.js";
import { colourName, t } from "../lib/text.js";
import { fish } from "../parts/art.js";
import { card, heading, textField } from "../parts/controls.js";
import { trouble } from "../parts/trouble.js";

const MAX_LENGTH = 24;
const TYPING_SECONDS = 0.7;
const RETRY_SECONDS = 3;
/** By colour. They outlast the screen. */
const unsaved = new Map();
let timer;

function saveIn(seconds) {
  clearTimeout(timer);
  timer = setTimeout(save, seconds * 1000);
}

async function save() {
  clearTimeout(timer);
  if (unsaved.size === 0) return;
  const names = Object.fromEntries(unsaved);
  try {
    // keepalive: it goes out even as the page closes.
    const reply = await request("choose", { method: "POST", body: JSON.stringify({ names }), keepalive: true });
    const { choices } = await reply.json();
    for (const [colour, name] of Object.entries(names)) if (unsaved.get(colour) === name) unsaved.delete(colour);
    update({ status: { ...state.status, choices } });
  } catch (error) {
    if (error.problem && error.problem.kind !== "offline") tellProblem(error.problem);
    else saveIn(RETRY_SECONDS);
  }
}

function field(colour) {
  const oninput = () => {
    unsaved.set(colour, input.value);
    saveIn(TYPING_SECONDS);
    update({});
  };
  const input = textField(colourName(colour), MAX_LENGTH, { oninput, onchange: save });
  const follow = ([name, typing]) => {
    if (!typing) input.value = name;
  };
  const shown = ({ choices }) => [unsaved.get(colour) ?? choices.names[colour] ?? "", document.activeElement === input];
  return h("label.row", fish(colour), watch(input, shown, follow));
}

export const nameFields = () =>
  card(
    null,
    h("p", t("names.hint")),
    live(
      (status) => status.box,
      (box) => box.map(field),
    ),
    live(
      () => unsaved.size > 0,
      (waiting) => h("p.hint.saving", t(waiting ? "names.unsaved" : "names.saved")),
    ),
    trouble((kind) => kind === "same_name"),
  );

export const names = () => [heading(t("names.title")), nameFields()];

for (const leaving of ["hashchange", "pagehide", "visibilitychange"]) addEventListener(leaving, save);
