// How a match stands, and the record to beat in survival.
import { followed } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { betweenGames, live } from "../lib/state.js";
import { minutes, playerName, t } from "../lib/text.js";
import { fish, icon } from "./art.js";

function score(colour, wins, toWin) {
  const cups = Array.from({ length: toWin }, (_, index) => h(`span.${index < wins ? "won" : ""}`, icon("cup")));
  const label = t("games.has_won", { name: playerName(colour), wins, of: toWin });
  return h("li", { role: "img", "aria-label": label }, fish(colour), cups);
}

/** Not in play, where it would push Pause out of reach. */
export const standing = () =>
  live(
    (status) => betweenGames(status) && status.standing,
    (match) =>
      match &&
      h(
        "ul.standing",
        Object.entries(match.wins).map(([colour, wins]) => score(colour, wins, match.to_win)),
      ),
  );

function describeRecord(records, { dice, pace, young, justPlayed }) {
  const record = records.find((one) => one.dice === dice && one.young === young && (one.pace ?? pace) === pace);
  if (!record) return t("games.no_record");
  return t(record.game === justPlayed ? "games.new_record" : "games.record", { time: minutes(record.seconds) });
}

/** Each way of playing has a record of its own. */
export const recordToBeat = (selector) =>
  live(
    ({ choices: { game, dice, pace, young }, verdict, game: number }) =>
      game === "survival" && { dice, pace, young, justPlayed: verdict && number },
    (way) => way && followed("records", ({ records }) => h(`${selector}.record`, describeRecord(records, way))),
  );
