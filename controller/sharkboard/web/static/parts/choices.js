// How the family likes to play. The button on the Pi starts its games with the same choices.
import { choose } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { live } from "../lib/state.js";
import { t } from "../lib/text.js";
import { icon } from "./art.js";
import { card, segments, toggle } from "./controls.js";

function oneOf(key, values, chosen, hinted = true) {
  const text = (value) => t(`choices.${key}s.${value}`);
  return [
    h("b", t(`choices.${key}`)),
    segments(t(`choices.${key}`), values, text, chosen, (value) => choose({ [key]: value })),
    hinted && h("p.hint", t(`choices.${key}_hints.${chosen}`)),
  ];
}

/** An untouched shark cannot rest, and slow calls only feed it. */
function paces(chosen, motor) {
  if (motor || chosen === "gentle") return oneOf("pace", ["gentle", "normal", "fast"], chosen, motor);
  return oneOf("pace", ["normal", "fast"], chosen);
}

const nextGame = ({ game, young }) =>
  h(
    "a.row.next-game",
    { href: "#games" },
    h(
      "span.grow",
      h("b", t("games.title")),
      h("span.hint", [t(`games.kinds.${game}`), young && t("choices.young")].filter(Boolean).join(" · ")),
    ),
    icon("next"),
  );

export const choices = () =>
  card(
    null,
    live(({ choices: { game, young } }) => ({ game, young }), nextGame),
    live(
      ({ choices: { dice, pace }, reads_dice, motor }) => ({ dice, pace, reads_dice, motor }),
      ({ dice, pace, reads_dice, motor }) => [
        oneOf("dice", reads_dice || dice === "camera" ? ["pi", "camera", "people"] : ["pi", "people"], dice),
        dice === "pi" && paces(pace, motor),
        dice === "camera" && toggle("pass_dice"),
        dice !== "people" && toggle("skip_absent"),
      ],
    ),
    toggle("fast_start"),
  );
