// "That call was wrong": shows what a report holds, and saves it on this device.
import { download, loaded } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { live } from "../lib/state.js";
import { minutes, number, t } from "../lib/text.js";
import { button, card, columns, heading, toggle } from "../parts/controls.js";
import { fetchFrame, paint } from "../parts/picture.js";

const BESIDE_FRAMES_BYTES = 400_000;

/** One frame is fetched at a time, so a quick drag passes over those between. */
function viewer(part, frames) {
  const canvas = h("canvas.picture", { role: "img", "aria-label": t(`report.${part}`) });
  const slider = h("input", { type: "range", max: frames - 1, value: frames - 1, "aria-label": t("replay.frame") });
  let shown;
  let fetching = false;
  async function follow() {
    if (fetching) return;
    fetching = true;
    while (shown !== slider.value) {
      shown = slider.value;
      await fetchFrame(`report/${part}/${shown}`).then(
        (frame) => paint(canvas, frame),
        () => canvas.classList.remove("shown"),
      );
    }
    fetching = false;
  }
  slider.addEventListener("input", follow);
  follow();
  return [canvas, slider];
}

function footage(part, kept) {
  if (!kept) return h("p.hint", t("report.none"));
  if (!kept.frames) return h("p.hint", t("report.no_frames"));
  const extent = t("report.frames", { frames: number(kept.frames), time: minutes(kept.seconds) });
  return [viewer(part, kept.frames), h("p.hint", `${extent} ${t(kept.cropped ? "report.cropped" : "report.whole")}`)];
}

function saving({ setup, game }) {
  const progress = h(".live", { role: "status" });
  async function save() {
    fill(progress, h(".row", h(".spinner"), h("p", t("report.saving"))));
    await download("report.zip", "sharkboard-report.zip");
    fill(progress);
  }
  const bytes = (setup?.bytes ?? 0) + (game?.bytes ?? 0) + BESIDE_FRAMES_BYTES;
  return card(
    null,
    h("p", t("report.about")),
    h("p.warning", t("report.faces")),
    button(t("report.save"), save, { look: "main" }),
    progress,
    h("p.hint", t("report.nowhere", { megabytes: number(Math.ceil(bytes / 1e6)) })),
  );
}

const contents = ({ setup, game, calibration }) =>
  card(
    t("report.holds"),
    h(
      "ul.list.kept",
      h("li", h("b", t("report.game")), footage("game", game), game && h("p.hint", t("report.events", game))),
      h("li", h("b", t(setup?.fault ? "report.setup_failed" : "report.setup")), footage("setup", setup)),
      calibration && h("li", t("report.calibration")),
      h("li", t("report.rest")),
    ),
  );

// A game that goes on adds frames all the time, so it is not followed until it halts.
export const report = () => [
  heading(t("report.title")),
  live(
    ({ game, phase, setup, choices }) => [phase === "playing", game, setup?.step, choices.keep_frames],
    ([playing]) => loaded("report", (kept) => columns(saving(kept), contents(kept)), playing ? [] : ["report"]),
  ),
  card(null, toggle("keep_frames")),
];
