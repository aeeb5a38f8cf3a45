// Correcting what calibration understood: the track, its lines, the start spaces, the mouth and the two marks.
import { choose, command } from "../lib/api.js";
import { fill, h, svg } from "../lib/dom.js";
import { drafted, saveDraft } from "../lib/drafts.js";
import { live, state, update } from "../lib/state.js";
import { number, t } from "../lib/text.js";
import { calibrationFor, followCalibration, modulo } from "../lib/track.js";
import { token } from "../parts/art.js";
import { button, card, clamp, link, segments, stepper } from "../parts/controls.js";
import { livePicture } from "../parts/picture.js";
import { problemCard } from "../parts/trouble.js";
import { MAX_SPACES, MIN_SPACES } from "./box.js";
import { plate } from "./plate.js";

const PARTS = ["track", "lines", "fish", "mouth"];
const MAX_FAST_MARK = 10;
const MAX_MOUTH_SHIFT = 20;
const correct = (changes) => command("correct", changes);
const knob = (r = 0.11) => svg("circle.knob", { r });
const lettered = (look, letter) => svg(`g.${look}`, knob(0.14), svg("text", { transform: "scale(.01)", y: 6 }, letter));

const HANDLES = {
  track: (track) =>
    track.radii.map((radius, index) => ({
      name: index ? "outer" : "inner",
      radius,
      degrees: index ? 45 : 225,
      look: knob(),
      move: (to) => (track.radii[index] = to.radius),
      drop: () => correct({ radii: track.radii }),
    })),
  lines: (track) =>
    track.dividers.map((degrees, index) => ({
      name: `line-${index}`,
      radius: track.radii[1],
      degrees,
      look: knob(0.07),
      move: (to) => (track.dividers[index] = to.degrees),
      drop: () => correct({ dividers: track.dividers }),
    })),
  fish: (track) =>
    Object.entries(track.starts).map(([colour, space], index, all) => ({
      name: colour,
      radius: track.lane((index + 0.5) / all.length),
      degrees: track.degrees(space + 0.5),
      look: token(colour, 0.12),
      move: (to) => (track.starts[colour] = Math.floor(track.place(to.degrees))),
      drop: () => correct({ starts: { [colour]: track.starts[colour] } }),
    })),
};

const markHandles = (track) => [
  {
    name: "start",
    radius: track.radii[1],
    degrees: track.start_line ?? track.dividers[0],
    look: lettered("start-mark", "1"),
    move: (to) => (track.start_line = track.degrees(Math.round(track.place(to.degrees)))),
    drop: () => correct({ start_line: track.start_line ?? track.dividers[0] }),
  },
  {
    name: "fast",
    radius: track.lane(0.2),
    degrees: track.degrees(track.fast_mark),
    look: lettered("fast-mark", "2"),
    move: (to) => {
      const ahead = modulo(track.place(to.degrees) + 2, track.dividers.length) - 2;
      const behindTheFish = Math.min(MAX_FAST_MARK, ...Object.values(track.starts).map((space) => space - 1));
      track.fast_mark = clamp(Math.round(ahead), 0, behindTheFish);
    },
    drop: () => choose({ fast_mark: track.fast_mark }),
  },
];

export const calibrated = (draw) =>
  live(
    (status) => status.calibrated,
    (known) => (known ? draw() : card(null, h("p", t("setup.needs_lap")), link(t("setup.lap.title"), "#setup/lap"))),
  );

/** Keeps the old part up until the new calibration has come, so that nothing jumps under a finger. */
function withCalibration(draw) {
  const element = h(".live");
  return followCalibration(element, (calibration) => fill(element, draw(calibration)));
}

/** A stepper for one number of the calibration. `changes(value, calibration)` gives the correction. */
function correcting(key, label, limits, changes, shown = (value) => `${value}`) {
  const [min, max] = limits;
  let calibration = /** @type {any} */ (null);
  async function save(value) {
    await correct(changes(value, calibration));
    calibration = (await calibrationFor(state.status)) ?? calibration;
  }
  const element = live(
    () => drafted(key, calibration?.[key]),
    (value) => value != null && stepper(label, shown(value), (by) => saveDraft(key, clamp(value + by, min, max), save)),
  );
  return followCalibration(element, (newest) => {
    calibration = newest;
    update({});
  });
}

const evenly = (spaces, { dividers }) => ({
  dividers: Array.from({ length: spaces }, (_, index) => dividers[0] + (360 * index) / spaces),
});

function editor(part) {
  if (part === "mouth") {
    const [label, limits] = [t("setup.check.mouth_shift"), [-MAX_MOUTH_SHIFT, MAX_MOUTH_SHIFT]];
    const shift = (mouth_shift) => ({ mouth_shift });
    return [livePicture("overlay"), correcting("mouth_shift", label, limits, shift, (value) => `${number(value)}°`)];
  }
  const spaces = part === "lines" && correcting("spaces", t("setup.box.spaces"), [MIN_SPACES, MAX_SPACES], evenly);
  return [spaces, plate(HANDLES[part])];
}

const remarks = (calibration) =>
  calibration.remarks
    .filter(({ cure }) => cure)
    .map(({ kind, text, cure, figures }) => problemCard({ kind, text: `${text} ${cure}`, figures }, "warning"));

export function check(asked) {
  const name = (part) => t(`setup.check.parts.${part}`);
  const element = h(".live");
  let part = PARTS.includes(asked) ? asked : PARTS[0];

  const show = () =>
    fill(
      element,
      segments(t("setup.check.title"), PARTS, name, part, pick),
      h("p", t(`setup.check.hints.${part}`)),
      editor(part),
    );

  function pick(other) {
    part = other;
    history.replaceState(history.state, "", `#setup/check/${part}`); // For a reload. It draws no new screen.
    show();
  }

  return calibrated(() => card(null, show(), withCalibration(remarks)));
}

const parking = (motor) =>
  motor &&
  h(
    ".pair",
    ["start", "fast"].map((mark) =>
      button(t(`setup.marks.to_${mark}`), () => command("park", { mark }), { guarded: true }),
    ),
  );

export const marks = () =>
  calibrated(() =>
    card(
      null,
      h("p", t("setup.marks.hint")),
      plate(markHandles),
      live((status) => status.motor, parking),
    ),
  );
