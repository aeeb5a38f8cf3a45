// The voice: its language and speaker, the sounds, a natural voice, and the family's own words.
import { choose, command, followed, loaded } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { isSound } from "../lib/problems.js";
import { live, state } from "../lib/state.js";
import { t } from "../lib/text.js";
import { button, card, columns, confirming, heading, segments, toggle } from "../parts/controls.js";
import { speak, speakerChoice, volume } from "../parts/speaker.js";
import { problemCard, trouble } from "../parts/trouble.js";
import { ownWords } from "./words.js";

const ownName = (code) =>
  new Intl.DisplayNames(code, { type: "language" }).of(code)?.replace(/^./, (first) => first.toUpperCase());

const spokenLanguage = ({ languages }) =>
  live(
    (status) => status.choices.language,
    (chosen) => segments(t("voice.language"), languages, ownName, chosen, (language) => choose({ language })),
  );

export const soundCheck = () =>
  card(
    t("voice.language"),
    loaded("languages", spokenLanguage),
    button(t("voice.check"), () => speak("sound_check"), { picture: "sound" }),
    trouble((kind) => isSound(kind) || ["speaker_lost", "sound_blocked"].includes(kind)),
    volume(),
    speakerChoice(),
    toggle("sounds"),
  );

const OFFERED_KEY = "sharkboard-voice-offered";
const isFetched = ({ stage }) => ["preparing", "ready"].includes(stage);
const canFetch = ({ problem }) => problem?.kind !== "voice_no_piper";
let licenceOpen = false;

/** How far the natural voice has come, with the button that fetches it. */
function progress(natural, reload, look) {
  const { stage, download, problem } = natural;
  const install = () => command("install_voice").then(reload);
  const terms = download.licence.replace(/^#+ /gm, "").replace(/\n+/g, "\n");
  const wanted = stage === "absent" || (isFetched(natural) && problem);
  return [
    !(isFetched(natural) && problem) && h("p", { "data-stage": stage }, t(`voice.stages.${stage}`)),
    stage === "fetching" && h("progress", download.total ? { value: download.done, max: download.total } : {}),
    problem && problemCard(problem, "warning"),
    wanted && canFetch(natural) && button(t("voice.install"), install, { look }),
    terms &&
      h(
        "details",
        { open: licenceOpen || stage === "fetching", ontoggle: (event) => (licenceOpen = event.target.open) },
        h("summary", t("voice.licence")),
        h("p.hint.licence", { lang: "en" }, terms),
      ),
  ];
}

/** Drawn anew as the voice comes, and when the spoken language changes. */
const followVoice = (draw) =>
  live(
    (status) => status.choices.language,
    () => followed("voice", draw),
  );

export function naturalVoice() {
  const draw = (natural, reload) => [
    progress(natural, reload, "sunny"),
    isFetched(natural) &&
      confirming(t("voice.remove"), t("voice.remove_question"), () => command("remove_voice").then(reload)),
  ];
  return card(t("voice.natural"), followVoice(draw));
}

/** A laptop's first evening offers the natural voice before `nextStep`. A Pi's installer has done so already. */
export function voiceStep(nextStep) {
  const { on_a_pi, calibrated, setup } = state.status;
  if (on_a_pi || calibrated || setup || sessionStorage.getItem(OFFERED_KEY)) return nextStep();
  const element = h(".live");

  function goOn() {
    sessionStorage.setItem(OFFERED_KEY, "yes");
    fill(element, nextStep());
  }

  function draw(natural, reload) {
    if (!canFetch(natural) || !["absent", "fetching"].includes(natural.stage)) return goOn();
    const skip = button(t(natural.stage === "absent" ? "voice.not_now" : "next"), goOn);
    return card(t("voice.natural"), progress(natural, reload, "main"), skip);
  }

  return fill(element, followVoice(draw));
}

export const voice = () => [heading(t("voice.title")), columns(soundCheck(), naturalVoice(), ownWords())];
