// Who is in. Where no camera can see that, a tap says who plays and who is eaten.

import { awaitsNextRound } from "../lib/advice.js";
import { command } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { betweenGames, live, state, update } from "../lib/state.js";
import { playerName, t } from "../lib/text.js";
import { fish } from "./art.js";

// Who is left out outlasts a reload.
const BENCH_KEY = "sharkboard-benched";
const bench = JSON.parse(sessionStorage.getItem(BENCH_KEY) ?? "{}");

function leaveOut(colour, out) {
  bench[colour] = out;
  sessionStorage.setItem(BENCH_KEY, JSON.stringify(bench));
  update({});
}

const sameAgain = (status) => status.verdict?.event === "draw" || awaitsNextRound(status);

/** For the play command. With a camera, or for the next round, the daemon knows best. */
export function lineUp() {
  const { camera, box } = state.status;
  return camera || sameAgain(state.status) ? {} : { fish: box.filter((colour) => !bench[colour]) };
}

function tile({ colour, name, eaten, benched }, picking, tappable) {
  const onclick = () => (picking ? leaveOut(colour, !benched) : command(eaten ? "spare" : "eaten", { fish: colour }));
  return h(
    `li.${eaten ? "eaten" : benched ? "benched" : ""}`,
    fish(colour),
    h("b", name),
    eaten && h("span", t("eaten")),
    tappable && h("button", { type: "button", "aria-label": name, "aria-pressed": `${!(eaten || benched)}`, onclick }),
  );
}

export const player = ({ colour, eaten }) => ({ colour, eaten, name: playerName(colour) });

function describe(status) {
  const tappable = !status.camera && !sameAgain(status) && !status.errand;
  const picking = tappable && betweenGames(status);
  const seat = (colour) => ({ colour, benched: bench[colour], name: playerName(colour, status.choices.names) });
  const shown = picking ? status.box.map(seat) : status.fish.map(player);
  return { shown, picking, tappable };
}

export const players = () =>
  live(
    describe,
    ({ shown, picking, tappable }) =>
      shown.length > 0 && [
        h(
          "ul.players",
          shown.map((one) => tile(one, picking, tappable)),
        ),
        tappable && h("p.aside", t(picking ? "play.tap_players" : "play.tap_eaten")),
      ],
  );
