// The calls on each fish, with the buttons that change them.
import { command } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { playerName, t } from "../lib/text.js";
import { fish } from "./art.js";
import { button, list } from "./controls.js";

/** `say` sends a command about this fish. A doubt can be raised only at the table. */
export const call = ({ colour, eaten, name }, say, atTheTable) =>
  h(
    `li.call.${eaten ? "eaten" : ""}`,
    { "data-fish": colour },
    h(".row", fish(colour), h("b.grow", name), h("span.state", t(eaten ? "eaten" : "referee.in"))),
    h(
      ".pair",
      atTheTable && button(t("referee.doubt"), () => say("doubt", { fish: colour }), { guarded: true }),
      eaten
        ? button(t("referee.overrule"), () => say("spare", { fish: colour }), { look: "kind", guarded: true })
        : button(t("referee.mark"), () => say("eaten", { fish: [colour] }), { look: "grave", guarded: true }),
    ),
  );

/** Of a game in the history. `changed` is called after each correction. */
export function storedCalls({ id, fish: players, names, story }, changed) {
  const say = (name, values) => command(name, { ...values, game: id }).then(changed);
  const row = (colour) => ({ colour, eaten: story.eaten.includes(colour), name: playerName(colour, names) });
  return list(players, (colour) => call(row(colour), say, false));
}
