// The headline of Play, and the messages that lie over every screen.
import { awaitsPeople, ending, firstProblem, headline } from "../lib/advice.js";
import { tell, tellProblem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { onEvent } from "../lib/link.js";
import { explain } from "../lib/problems.js";
import { live, state, update, watch } from "../lib/state.js";
import { playerName, t } from "../lib/text.js";
import { fixLink, withCode } from "./trouble.js";

/** The headline or the guide's own step tells of these. */
export const SHOWN_ELSEWHERE = [
  "packing_away",
  "setup_failed",
  "learned",
  "bite_seen",
  "bite_missed",
  "offer_setup",
  "camera_back",
  "switch_on",
];

/** The kinds that the status has held. For these it alone says whether they are still true. */
const lastingKinds = new Set();
let lastPause = { t: null, reason: null };

export const news = () => live(headline, ({ title, text }) => [h("h1", title), h("p", text)], h(".news"));

/** The screen has the headline and the first problem itself, so a message would only cover them. */
const hasNews = (screen, status) => screen === "play" || (screen === "referee" && awaitsPeople(status));

/** For the screens that have no headline. It is taken back as soon as it is no longer true. */
export function tellChanges(element, screen) {
  let [opened, shown] = [false, state.message];
  const halted = (status) =>
    ["paused", "over", "waiting"].includes(status.phase) || (status.phase === "idle" && ending(status));
  const describe = (status) => {
    if (!status || hasNews(screen, status)) return null;
    const problem = status.phase === "over" ? null : firstProblem(status);
    const explains = problem?.blocks || problem?.kind === (status.pause_reason ?? status.stop_reason);
    return halted(status) && { ...headline(status), problem: explains ? problem : undefined };
  };
  return watch(element, describe, (advice) => {
    if (advice && opened) {
      const { title, text, problem } = advice;
      const sentences = [title.replace(/[^!?.]$/, "$&."), text, problem && explain(problem)];
      tell(sentences.filter(Boolean).join(" "), Boolean(problem), problem);
      shown = state.message;
    } else if (shown && state.message === shown) update({ message: null });
    opened = Boolean(state.status);
  });
}

function currentMessage(status) {
  if (state.stopUnanswered) return { text: t("stop_unanswered"), bad: true };
  if (!state.connected) return { text: t(status?.packing_away ? "pack.off" : "lost"), bad: !status?.packing_away };
  if (status?.doubt && !state.message?.bad) return null; // It would cover the question.
  const present = status?.problems.map(({ kind }) => kind) ?? [];
  for (const kind of present) lastingKinds.add(kind);
  const kind = state.message?.problem?.kind;
  const cured = lastingKinds.has(kind) && !present.includes(kind);
  const card = document.querySelector(`main :is(.problem, .urgent > *)[data-kind="${kind}"]`);
  return cured || (card && card.getBoundingClientRect().top > 0) ? null : state.message;
}

/** Make it after the screen, so that it looks for a card only once that has been drawn. */
export const messages = () =>
  live(
    currentMessage,
    (message) =>
      message &&
      h(
        `.message.${message.bad ? "bad" : ""}`,
        h("p", withCode(message.text)),
        message.problem && fixLink(message.problem),
      ),
    h(".messages", { role: "alert" }),
  );

/** Over any screen, since the shark is about to move. */
export const countdown = () =>
  live(
    (status) => state.connected && status?.countdown,
    (count) => count && h(".countdown", h("b", `${count}`), h("span", t("play.countdown"))),
    h(".live", { role: "timer" }),
  );

onEvent("paused", (pause) => (lastPause = pause));
onEvent("notice", (notice) => {
  const inHeadline = notice.t === lastPause.t && notice.kind === lastPause.reason;
  if (!inHeadline && !SHOWN_ELSEWHERE.includes(notice.kind)) tellProblem(notice);
});
onEvent("reminder", ({ kind, fish }) => tell(t(`reminders.${kind}`, { fish: fish && playerName(fish) })));
onEvent("stopped", () => state.status.motor || tell(t("trouble.switch_off"), true));
onEvent("spared", ({ fish, by }) => by === "silence" && tell(t("doubt.timed_out", { fish: playerName(fish) })));
