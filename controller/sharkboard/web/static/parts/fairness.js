// Head starts and small players.
import { loaded } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { chooseDraft, chosen } from "../lib/drafts.js";
import { live, state } from "../lib/state.js";
import { playerName, t } from "../lib/text.js";
import { fish } from "./art.js";
import { button, clamp, onOff, stepper } from "./controls.js";

const seats = ({ box, choices }) => box.map((colour) => [colour, playerName(colour, choices.names)]);
const spaces = (count) => t(count === 1 ? "games.one_space" : "games.spaces", { count });
const sameStarts = (one, other) => state.status.box.every((colour) => (one[colour] ?? 0) === (other[colour] ?? 0));

function step(colour, by) {
  const { box, longest_head_start: longest } = state.status;
  const wanted = (one) => (chosen(state.status, "head_start")[one] ?? 0) + (one === colour ? by : 0);
  chooseDraft("head_start", Object.fromEntries(box.map((one) => [one, clamp(wanted(one), 0, longest)])));
}

export const headStarts = () =>
  live(
    (status) => [seats(status), chosen(status, "head_start")],
    ([players, ahead]) =>
      players.map(([colour, name]) =>
        h(
          ".row.head-start",
          fish(colour),
          stepper(name, ahead[colour] ?? 0, (by) => step(colour, by)),
        ),
      ),
  );

function advice({ games, head_start: suggested }) {
  if (!suggested) return h("p.hint", t("games.no_suggestion"));
  const list = seats(state.status)
    .filter(([colour]) => suggested[colour])
    .map(([colour, name]) => t("games.gets", { name, spaces: spaces(suggested[colour]) }))
    .join(", ");
  return live(
    (status) => sameStarts(suggested, status.choices.head_start),
    (inUse) => [
      h("p", list ? t("games.suggestion", { games, list }) : t("games.even", { games })),
      inUse
        ? list && h("p.good", t("games.in_use"))
        : button(t("games.use"), () => chooseDraft("head_start", suggested), { look: "sunny" }),
    ],
    h(".live.suggestion"),
  );
}

/** It depends on the games, on who has which fish, and on the choice for young children. */
export const suggestion = () =>
  live(
    ({ choices, box }) => [choices.names, choices.young, box],
    () => loaded("suggestion", advice, ["history?limit=1"]),
  );

/** One line if all the fish start alike. */
export const whereToStart = () =>
  live(
    (status) => [seats(status), status.head_starts],
    ([players, ahead]) => {
      const counts = new Set(players.map(([colour]) => ahead[colour] ?? 0));
      if (counts.size === 1)
        return !counts.has(0) && h("p.where", t("games.all_start", { spaces: spaces([...counts][0]) }));
      const line = ([colour, name]) =>
        h("p.row.where", fish(colour), t("games.starts", { name, spaces: spaces(ahead[colour]) }));
      return players.filter(([colour]) => ahead[colour]).map(line);
    },
  );

export const smallPlayers = () =>
  live(
    (status) => [seats(status), chosen(status, "small")],
    ([players, small]) =>
      players.map(([colour, name]) => {
        const flip = (on) => chooseDraft("small", on ? [...small, colour] : small.filter((one) => one !== colour));
        return onOff(small.includes(colour), flip, h("span.row", fish(colour), h("b", name)));
      }),
  );
