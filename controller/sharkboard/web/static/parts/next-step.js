// The main button, which does the one thing that is to be done next.
import { firstProblem, nextStep, undecided } from "../lib/advice.js";
import { command } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { becomeSpeaker } from "../lib/speaker.js";
import { live, state } from "../lib/state.js";
import { watchForStop } from "../lib/stop.js";
import { t } from "../lib/text.js";
import { button, link } from "./controls.js";
import { lineUp } from "./players.js";
import { adviceCard } from "./trouble.js";

/** The speaker's page first takes the sound back, which the browser allows in this tap. */
async function start(name, values) {
  const stopped = watchForStop();
  if (state.isSpeaker && !(await becomeSpeaker())) return;
  if (!stopped() && (await command(name, values))) location.hash = "play";
}

function mainButton(step) {
  if (step === "set_up") return link(t("setup.go_on"), "#setup/lap", { look: "main" });
  if (step === "pause" || step === "end_run") {
    const options = { look: "main.calm", picture: "pause", "data-repeatable": true };
    return button(t(`play.${step}`), () => command("pause"), options);
  }
  const act = () => (step === "resume" ? start("resume") : start("play", lineUp()));
  return button(t(`play.${step}`), act, { look: "main", picture: "play", guarded: true });
}

export const urgentProblem = () => live(firstProblem, (problem) => problem && adviceCard(problem), h(".live.urgent"));

/** Playing on after a correction is a choice of its own, beside a new game. */
export const playOnButton = () =>
  live(
    (status) => undecided(status) && nextStep(status),
    (offered) => offered && button(t("play.play_on"), () => start("resume"), { guarded: true }),
  );

export const nextStepButton = () => live(nextStep, (step) => step && mainButton(step), h(".live.next-step"));
