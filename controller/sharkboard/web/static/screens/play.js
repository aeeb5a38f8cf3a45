// The game as it happens.

import { firstProblem, nextStep, problemsNow } from "../lib/advice.js";
import { command } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { betweenGames, learningBoard, live, state } from "../lib/state.js";
import { colourName, t } from "../lib/text.js";
import { fish, icon, shape } from "../parts/art.js";
import { board } from "../parts/board.js";
import { choices } from "../parts/choices.js";
import { button } from "../parts/controls.js";
import { whereToStart } from "../parts/fairness.js";
import { news } from "../parts/news.js";
import { nextStepButton, playOnButton, urgentProblem } from "../parts/next-step.js";
import { players } from "../parts/players.js";
import { recordToBeat, standing } from "../parts/standing.js";
import { adviceCard } from "../parts/trouble.js";
import { lastStory } from "./story.js";

const result = ({ verdict, standing }) => (verdict && standing?.champion ? { fish: standing.champion } : verdict);

const winners = (verdict) =>
  verdict &&
  h(
    ".middle.verdict",
    verdict.fish && icon("cup"),
    h(".school", (verdict.between ?? verdict.team ?? [verdict.fish]).map(fish)),
  );

// The dice keep their room before the first throw, so that Pause does not move under a finger.
function lastThrow(status) {
  if (betweenGames(status) || status.phase === "paused" || status.errand || (status.dice === "people" && !status.roll))
    return null;
  return { faces: status.roll ?? [null, null], number: state.throws };
}

const die = (colour) => (colour ? h(`.die.${colour}`, shape(colour), colourName(colour)) : h(".die.unthrown"));

const parking = () =>
  live(
    (status) =>
      betweenGames(status) &&
      !learningBoard(status) &&
      nextStep(status) &&
      status.motor &&
      status.calibrated &&
      status.parked !== (status.choices.fast_start ? "fast" : "start"),
    (astray) =>
      astray && button(t("play.park"), () => command("park"), { look: "ghost", picture: "flag", guarded: true }),
  );

/** In a game, only the first problem is shown. */
const otherProblems = (status) =>
  betweenGames(status) ? problemsNow(status).filter(({ kind }) => kind !== firstProblem(status)?.kind) : [];

export const play = () =>
  h(
    ".play",
    news(),
    board(live(result, winners)),
    h(
      ".side",
      urgentProblem(),
      live(
        lastThrow,
        (thrown) => thrown && h(".dice", { role: "group", "aria-label": t("play.last_throw") }, thrown.faces.map(die)),
      ),
      players(),
      standing(),
      nextStepButton(),
      playOnButton(),
      live(betweenGames, (between) => between && [recordToBeat("p"), whereToStart()]),
      parking(),
      live(
        (status) => status.verdict && status.game && [status.game, status.verdict, status.bites.length],
        (over) => over && lastStory(over[0]),
      ),
      live(otherProblems, (problems) => problems.map(adviceCard)),
      live(betweenGames, (between) => between && choices()),
    ),
  );
