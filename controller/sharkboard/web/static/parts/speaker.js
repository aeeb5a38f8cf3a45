// The table's speaker: how loud, which one, and whether it can be heard.
import { choose, command, tell, tellProblem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { chooseDraft, chosen } from "../lib/drafts.js";
import { isSound } from "../lib/problems.js";
import { becomeSpeaker, useOwnSpeaker } from "../lib/speaker.js";
import { live, state } from "../lib/state.js";
import { t } from "../lib/text.js";
import { button, segments, stepper } from "./controls.js";

// The ear hears ratios, so the steps are finer at the quiet end.
const VOLUMES = [0, 5, 10, 20, 30, 50, 70, 100];

/** Has the Pi say something, and tells whether that can be heard. */
export async function speak(name, values) {
  const status = await command(name, values);
  if (!status) return;
  if (status.speaker) tell(t("voice.listen"));
  else if (!status.choices.volume) tellProblem({ kind: "muted" });
  else tellProblem(status.problems.find(({ kind }) => isSound(kind)) ?? { kind: "no_speaker" });
}

const onPhone = (status) => status.speaker?.socket === "phone";

/** A phone has buttons of its own for that. */
export const volume = () =>
  live(
    (status) => (onPhone(status) ? null : chosen(status, "volume")),
    (now) =>
      now !== null &&
      stepper(
        t("voice.volume"),
        now,
        (step) => {
          const next = step > 0 ? VOLUMES.find((one) => one > now) : VOLUMES.filter((one) => one < now).pop();
          chooseDraft("volume", next ?? now);
        },
        t("voice.down_up"),
      ),
  );

const label = ({ name, socket }) => t(`voice.sockets.${socket}`, { name });

function speakerList({ wanted, speaker, speakers, here, away }) {
  const ids = ["auto", ...speakers.map(({ id }) => id)];
  const text = (id) => (id === "auto" ? t("voice.auto") : label(speakers.find((one) => one.id === id)));
  const inUse = ids.find((id) => id.toLowerCase() === wanted.toLowerCase());
  return [
    !here &&
      !away &&
      (speakers.length > 1 || wanted !== "auto") && [
        h("b", t("voice.speaker")),
        segments(t("voice.speaker"), ids, text, inUse, (id) => choose({ speaker: id }), "stacked"),
      ],
    speaker && h("p.hint", t("voice.plays_on", { name: here && away ? t("voice.here") : label(speaker) })),
    here && h("p.hint", t("voice.here_hint")),
    !here && button(t("voice.use_this"), becomeSpeaker, { picture: "phone" }),
    (here || away) && button(t(speakers.length ? "voice.use_pi" : "voice.use_none"), useOwnSpeaker),
  ];
}

export const speakerChoice = () =>
  live((status) => {
    const { choices, speaker, speakers } = status;
    const away = onPhone(status) || status.problems.some(({ kind }) => kind === "speaker_lost");
    return { wanted: choices.speaker, speaker, speakers, here: state.isSpeaker, away };
  }, speakerList);
