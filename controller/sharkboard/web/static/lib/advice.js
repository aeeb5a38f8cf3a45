// All advice comes from here, and only from the present: the daemon's status and this phone's own camera and sound.
// It has three parts: what is wrong now, a headline, and the one thing to do next. Why a pause began is history.
// It only chooses the words that say that all is well again, so a problem that is cured is never shown.
import { isSound } from "./problems.js";
import { betweenGames, learningBoard, state } from "./state.js";
import { hasText, minutes, playerName, t } from "./text.js";

/** @typedef {import("./status.js").Status} Status */
/** @typedef {import("./problems.js").Problem} Problem */

/** In the order in which they must be cured. All other kinds come after these. */
const CURE_FIRST = ["runaway", "settings", "device", "not_calibrated", "camera_lost"];

/** The daemon knows only that no pictures come. The phone that should send them knows why. */
function withOwnCause(problem, { phone_camera: camera }) {
  const mine = camera && (camera.phone === null ? state.cameraRefusal : camera.phone === state.phone);
  if (problem.kind !== "camera_lost" || !mine) return problem;
  const cause = state.cameraRefusal ?? (state.isCamera ? "camera_unsent" : "camera_closed");
  return { ...problem, figures: { cause } };
}

/** Any tap turns the sound on. In a pause Resume will do that, so it needs no advice of its own. */
const blockedSound = (status) =>
  state.isSpeaker && state.soundBlocked && status.phase !== "paused" && { kind: "sound_blocked" };

/** The scoreboard knows a player by name, in any case of letters. */
function sameName({ choices: { names }, box }) {
  const plain = (colour) => names[colour]?.normalize("NFKC").toUpperCase();
  const twin = box.find(
    (colour) => plain(colour) && box.some((other) => other !== colour && plain(other) === plain(colour)),
  );
  return twin && { kind: "same_name", figures: { name: names[twin] } };
}

function fishWithoutFace({ choices: { faces }, box }) {
  const left = faces.length ? box.filter((colour) => !faces.includes(colour)) : [];
  return left.length > 0 && { kind: "fish_without_face", figures: { fish: left.join(", ") } };
}

const gentleWithoutMotor = ({ choices: { dice, pace }, motor }) =>
  dice === "pi" && pace === "gentle" && !motor && { kind: "gentle_without_motor" };

/** Choices that the daemon accepts, but that a family hardly means. */
const unlikelyChoices = (status) =>
  betweenGames(status) ? [sameName, fishWithoutFace, gentleWithoutMotor].map((check) => check(status)) : [];

/**
 * All that is wrong, with what must be cured first at the front.
 * @param {Status} status
 * @returns {Problem[]}
 */
export function problemsNow(status) {
  const halt = status.pause_reason ?? status.stop_reason;
  const rank = ({ kind, blocks }) => {
    if (CURE_FIRST.includes(kind)) return CURE_FIRST.indexOf(kind) - CURE_FIRST.length;
    return [blocks, kind === halt, !isSound(kind), true].findIndex(Boolean);
  };
  // The speaker's own page takes the sound back with Start or Resume, so it is not held up.
  const reported = status.problems.filter(({ kind }) => !(state.isSpeaker && kind === "speaker_lost"));
  return [...reported.map((one) => withOwnCause(one, status)), blockedSound(status), ...unlikelyChoices(status)]
    .filter(Boolean)
    .sort((one, other) => rank(one) - rank(other));
}

/** The one problem that is shown above the main button. */
export const firstProblem = (status) => problemsNow(status).find(({ kind, blocks }) => blocks || !isSound(kind));

const blocked = (status) => problemsNow(status).some(({ blocks }) => blocks);

/** Sharkboard cannot stop an untouched shark, so it asks people to, unless it sees the shark stand still. */
export const switchOff = (status) =>
  !status.motor && (blocked(status) || status.shark?.swimming !== false) && t("trouble.switch_off");

function whilePaused(status) {
  const reason = status.pause_reason;
  if (blocked(status)) return [switchOff(status)];
  if (["asked", "overruled", "doubt"].includes(reason)) return [switchOff(status), t(`play.pauses.${reason}`)];
  // A fault of the motor stays on show until the next try, which is its cure.
  if (problemsNow(status).some(({ kind }) => kind === reason)) return [];
  return [t(hasText(`play.pauses.${reason}`) ? `play.pauses.${reason}` : "play.pauses.cured"), t("play.tap_resume")];
}

/** Why the last game or run ended with no result, if it did. */
export const ending = (status) => status.stop_reason ?? (state.interrupted && "restart");

function afterEnding(status) {
  const reason = ending(status);
  const why = hasText(`play.endings.${reason}`) ? `play.endings.${reason}` : "play.endings.asked";
  const byHand = !status.motor && status.calibrated;
  return [t(why), !blocked(status) && t(byHand ? "play.start_by_hand" : "play.start_again")];
}

function verdictHeadline(status) {
  const { verdict, standing } = status;
  if (verdict.event === "lasted") return [t("games.lasted", { time: minutes(verdict.seconds) }), switchOff(status)];
  // After a correction, or a shortening of the match, its champion need not have won the last round.
  const winner = standing?.champion ?? verdict.fish;
  if (!winner) return [t("play.draw"), switchOff(status), t("play.draw_hint")];
  const wins = standing ? `games.wins_${standing.champion ? "match" : "round"}` : "play.wins";
  return [t(wins, { fish: playerName(winner, status.names) }), switchOff(status) || minutes(status.seconds)];
}

/** A correction has taken the verdict from a game that still lies on the table. */
export const undecided = (status) => status.phase === "over" && !status.verdict;

/** The game stands still until people go on with it. */
export const awaitsPeople = (status) => status.phase === "paused" || undecided(status);

function headlineParts(status) {
  const { phase, motor } = status;
  if (status.verdict) return verdictHeadline(status);
  if (undecided(status))
    return [t(status.kind === "survival" ? "games.undecided" : "play.undecided"), t("play.undecided_hint")];
  if (phase === "paused") return [t("play.paused"), ...whilePaused(status)];
  if (phase === "waiting") return motor ? [t("play.hands_off"), t("play.starts_itself")] : [t("play.switch_on")];
  if (phase === "countdown") return [t("play.countdown"), !motor && t("play.switch_on_after")];
  if (phase === "playing") {
    const thrower = status.dice === "camera" && status.thrower;
    return [thrower ? t("play.throws", { fish: playerName(thrower) }) : t("play.swim"), minutes(status.seconds)];
  }
  if (phase !== "idle") return [t(`play.${phase}`)];
  if (ending(status)) return [t("play.ended"), ...afterEnding(status)];
  if (blocked(status) || learningBoard(status)) return [t("play.ready")];
  const placing = Object.keys(status.head_starts).length ? "games.ready_hint" : "play.ready_hint";
  return [t("play.ready"), t(placing), !motor && status.calibrated && t("play.then_switch_on")];
}

/** @param {Status} status */
export function headline(status) {
  const [title, ...sentences] = headlineParts(status);
  return { title, text: sentences.filter(Boolean).join(" ") };
}

/** Together has no winner, so it settles no draw. */
export const awaitsPlayOff = ({ verdict, choices }) => verdict?.event === "draw" && choices.game !== "survival";

export const awaitsNextRound = (status) =>
  betweenGames(status) && Boolean(status.standing) && !status.standing.champion;

/**
 * What the main button does. Null if that would be refused: the first problem's cure is the next step then.
 * @param {Status} status
 */
export function nextStep(status) {
  if (learningBoard(status)) return "set_up";
  if (status.errand) return "end_run";
  if (!betweenGames(status) && status.phase !== "paused") return "pause";
  if (blocked(status)) return null;
  if (status.phase === "paused") return "resume";
  if (awaitsNextRound(status)) return "next_round";
  if (awaitsPlayOff(status) && !status.standing) return "new_round";
  return status.phase === "over" ? "again" : "start";
}
