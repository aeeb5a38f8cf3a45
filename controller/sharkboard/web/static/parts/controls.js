// Buttons, switches and headings that several screens share.
import { choose } from "../lib/api.js";
import { fill, h, sleep } from "../lib/dom.js";
import { live } from "../lib/state.js";
import { t } from "../lib/text.js";
import { icon } from "./art.js";

const GUARDED_SECONDS = 0.8;

/** @typedef {{ look?: string, picture?: string, guarded?: boolean, [attribute: string]: unknown }} ButtonOptions */

/** Keeps `attribute` on an element that has just come up, for as long as a finger may be on its way to another. */
export function guard(element, attribute) {
  element.setAttribute(attribute, "true");
  return sleep(GUARDED_SECONDS).then(() => element.removeAttribute(attribute));
}

/**
 * Takes no second tap until the first has been answered.
 * One that starts the shark, makes a call or destroys something must be `guarded`: it takes no tap as it comes up.
 */
export function button(label, act, /** @type {ButtonOptions} */ { look = "", picture, guarded, ...attributes } = {}) {
  let waiting = false;
  const onclick = async () => {
    if (waiting || element.hasAttribute("aria-disabled")) return;
    waiting = true;
    try {
      await act();
    } finally {
      waiting = false;
    }
  };
  const element = h(
    `button.button.${look}`,
    { type: "button", onclick, ...attributes },
    picture && icon(picture),
    label,
  );
  if (guarded) guard(element, "aria-disabled");
  return element;
}

export const link = (label, href, /** @type {ButtonOptions} */ { look = "", picture } = {}) =>
  h(`a.button.${look}`, { href }, picture && icon(picture), label);

/** Asks in place: a dialog would put Stop out of reach. */
export function confirming(label, question, act, options = {}) {
  const element = h(".live");
  const offer = () => fill(element, button(label, ask, { look: "grave", ...options }));
  const yes = () => button(t("yes"), () => act().then(offer), { look: "grave", guarded: true });
  const ask = () => fill(element, h(".asking", h("p", question), h(".pair", button(t("cancel"), offer), yes())));
  return offer();
}

/** To the screen before this one, or to its tab if the page was opened here. */
function retrace() {
  if (history.state.first) location.hash = document.querySelector(".dock [aria-current]")?.getAttribute("href") ?? "";
  else history.back();
}

export function heading(title, { onclick = retrace, beside = null } = {}) {
  const back = h("button.back", { type: "button", onclick, "aria-label": t("back") }, icon("back"));
  return h(".heading", back, h("h1", title), beside);
}

export const card = (title, ...content) => h("section.card", title && h("h2", title), content);

/** Cards that stand side by side on a wide screen. */
export const columns = (...cards) => h(".columns", cards);

export const list = (items, row) => h("ul.list", items.map(row));

/** A bar that is filled to `share`, in a fish's colour. */
export function meter(colour, share) {
  const length = h(`span.${colour}`);
  length.style.width = `${100 * share}%`;
  return h(".meter", length);
}

/** One of a few `values`. `text` gives the words for each. */
export function segments(label, values, text, chosen, pick, look = "") {
  const option = (value) =>
    h("button", { type: "button", "aria-pressed": `${value === chosen}`, onclick: () => pick(value) }, text(value));
  return h(`.segments.${look}`, { role: "group", "aria-label": label }, values.map(option));
}

/** The same, for many values. */
export function select(label, values, text, chosen, pick) {
  const option = (value, index) => h("option", { value, selected: value === chosen }, text(value, index));
  return h("select", { "aria-label": label, onchange: ({ target }) => pick(target.value) }, values.map(option));
}

export const textField = (label, maxlength, handlers = {}) =>
  h("input", { type: "text", maxlength, autocomplete: "off", placeholder: label, "aria-label": label, ...handlers });

/** `flip` gets the state that is asked for. */
export const onOff = (on, flip, label) =>
  h(
    "button.toggle",
    { type: "button", role: "switch", "aria-checked": `${on}`, onclick: () => flip(!on) },
    label,
    h("span.knob"),
  );

/** A switch for one of the family's choices. */
export function toggle(key) {
  const label = h("span", h("b", t(`choices.${key}`)), h("span.hint", t(`choices.${key}_hint`)));
  const flip = (on) => choose({ [key]: on });
  return live(
    (status) => status.choices[key],
    (on) => onOff(on, flip, label),
  );
}

/** Every tap counts, so `step` must show its result at once: see lib/drafts.js. */
export function stepper(label, shown, step, [down, up] = [t("less"), t("more_of")]) {
  const side = (sign, by, name) =>
    h("button.button", { type: "button", "aria-label": `${label}: ${name}`, onclick: () => step(by) }, sign);
  const value = h("output", { "aria-label": label }, `${shown}`);
  return h(".stepper", h("b", label), side("−", -1, down), value, side("+", 1, up));
}

export const clamp = (value, min, max) => Math.max(min, Math.min(max, value));

export const steps = (texts) =>
  h(
    "ol.steps",
    texts.map((text) => h("li", text)),
  );
