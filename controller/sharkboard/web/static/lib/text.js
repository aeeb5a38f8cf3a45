// The page's words, in this phone's language.
import { pageLanguage } from "../pair/language.js";
import da from "../texts/da.js";
import en from "../texts/en.js";
import { state } from "./state.js";

const PLACEHOLDER = /\{(\w+)\}/g;
const find = (key) => key.split(".").reduce((texts, part) => texts?.[part], { da, en }[pageLanguage()]);

export const hasText = (key) => find(key) !== undefined;

/**
 * t("play.wins", { fish: "Red" }). A list of texts comes back as it is.
 * A part in [brackets] is left out unless all of its values are given.
 */
export function t(key, values = {}) {
  const text = find(key);
  if (text === undefined) console.error(`No text for ${key}`);
  if (Array.isArray(text)) return text;
  const given = (part) => [...part.matchAll(PLACEHOLDER)].every(([, name]) => values[name] != null);
  return (text ?? key)
    .replace(/\[(.*?)\]/g, (_, part) => (given(part) ? part : ""))
    .replace(PLACEHOLDER, (_, name) => values[name]);
}

export const colourName = (colour) => t(`colours.${colour}`);

/** A game that is over keeps the names that it was played under. */
const namesInUse = ({ phase, names, choices }) => (phase === "over" && names) || choices.names;
export const playerName = (colour, names = namesInUse(state.status)) => names[colour] || colourName(colour);

export const number = (value, decimals = 0) =>
  value.toLocaleString(pageLanguage(), {
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });

export const minutes = (seconds) => `${Math.floor(seconds / 60)}:${`${Math.floor(seconds % 60)}`.padStart(2, "0")}`;

export const locale = () => (navigator.language.startsWith(pageLanguage()) ? navigator.language : pageLanguage());

export const when = (unixSeconds) =>
  new Date(unixSeconds * 1000).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });
