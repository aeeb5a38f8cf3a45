// Who is in. Where no camera can see that, a tap says who plays and who is eaten.

import { awaitsNextRound, awaitsPlayOff } from "../lib/advice.js";
import { command } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { chooseDraft, chosen, saving } from "../lib/drafts.js";
import { betweenGames, live, state } from "../lib/state.js";
import { playerName, t } from "../lib/text.js";
import { fish } from "./art.js";

const bench = () => chosen(state.status, "left_out");
const leaveOut = (colour, out) =>
  chooseDraft("left_out", out ? [...bench(), colour] : bench().filter((one) => one !== colour));

const sameAgain = (status) => (status.phase === "over" && awaitsPlayOff(status)) || awaitsNextRound(status);

/** For the play command: who plays, if the daemon has yet to hear who is left out. */
export function lineUp() {
  const playing = state.status.box.filter((colour) => !bench().includes(colour));
  // Without their number, no fish would mean the daemon's choice.
  return saving("left_out") ? { fish: playing, players: playing.length } : {};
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
  const seat = (colour) => ({
    colour,
    benched: bench().includes(colour),
    name: playerName(colour, status.choices.names),
  });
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
