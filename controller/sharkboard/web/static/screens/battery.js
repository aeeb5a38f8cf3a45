// The cells now, every pack before them, and the motor over the weeks.
import { command, followed, tell } from "../lib/api.js";
import { h, svg } from "../lib/dom.js";
import { live } from "../lib/state.js";
import { locale, minutes, number, t } from "../lib/text.js";
import { card, columns, confirming, heading, segments, steps, textField } from "../parts/controls.js";

const CHEMISTRIES = ["alkaline", "nimh", "lithium"];
const [LEFT, RIGHT, TOP, BOTTOM] = [44, 312, 10, 150];

const typeName = (chemistry) => t(`battery.types.${chemistry}`);
const figure = (value, label) => value != null && h(".figure", h("b", value), h("span.hint", label));

const COLOURS = ["var(--sea)", "#d9730d", "#2b8a3e", "#9c36b5", "#c92a2a", "#5c6b73"];
const colourOf = (index) => COLOURS[index % COLOURS.length];
const swatch = (index) =>
  svg("svg", { width: 18, height: 12 }, svg("circle", { cx: 6, cy: 6, r: 6, fill: colourOf(index) }));
const day = (moment) => new Date(moment).toLocaleDateString(locale(), { dateStyle: "medium" });
const ifKnown = (value, decimals) => (value == null ? null : number(value, decimals));

/** Each curve is a list of [x, y]. The y axis holds `range` and every point, and has a line at each `step`. */
function plot(curves, { label, range, step, level, ends, axis = "" }) {
  const [xs, ys] = [0, 1].map((axis) => curves.flat().map((point) => point[axis]));
  const [first, last] = [Math.min(...xs), Math.max(...xs)];
  const [low, high] = [Math.floor(Math.min(...range, ...ys) / step), Math.ceil(Math.max(...range, ...ys) / step)];
  const x = (value) => LEFT + ((RIGHT - LEFT) * (value - first)) / (last - first || 1);
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * (value / step - low)) / (high - low);
  const stride = Math.ceil((high - low) / 6);
  const levels = Array.from({ length: (high - low) / stride + 1 }, (_, index) => (low + index * stride) * step);
  const line = (curve, index) => {
    // The first point comes twice, so that a curve of one point shows as a dot.
    const points = [...curve.slice(0, 1), ...curve].map((point) => `${x(point[0])},${y(point[1])}`).join(" ");
    const element = svg("polyline", { points });
    element.style.stroke = colourOf(index);
    return element;
  };
  return svg(
    "svg.plot",
    { viewBox: "0 0 320 172", role: "img", "aria-label": label },
    levels.map((value) => [
      svg("line", { x1: LEFT, x2: RIGHT, y1: y(value), y2: y(value) }),
      svg("text", { x: 0, y: y(value) + 4 }, level(value)),
    ]),
    curves.map(line).reverse(),
    svg("text", { x: LEFT, y: 168 }, ends(first)),
    svg("text", { x: (LEFT + RIGHT) / 2, y: 168, "text-anchor": "middle" }, axis),
    svg("text", { x: RIGHT, y: 168, "text-anchor": "end" }, ends(last)),
  );
}

function packLine(pack, index) {
  const type = typeName(pack.chemistry);
  const use = t("battery.pack_line", {
    from: pack.started && day(pack.started * 1000),
    to: pack.ended && day(pack.ended * 1000),
    minutes: number(pack.minutes),
    games: number(pack.games),
    mah: ifKnown(pack.mah, 0),
    ohms: ifKnown(pack.ohms, 2),
  });
  const name = pack.name ? `${pack.name} (${type})` : type;
  return h(".pack", index < COLOURS.length && swatch(index), h("b", name), h("p.hint", use));
}

/** The newest first. As many are drawn as there are colours. */
function ledger({ packs }) {
  const newest = [...packs].reverse();
  const curves = newest.slice(0, COLOURS.length).map((pack) => pack.curve);
  const level = (volts) => `${number(volts, 1)} V`;
  const axes = { label: t("battery.curve"), range: [2, 3], step: 0.5, level, ends: minutes };
  return [
    curves.flat().length < 2
      ? h("p.hint", t("battery.no_curve"))
      : plot(curves, { ...axes, axis: t("battery.motor_time") }),
    newest.map(packLine),
  ];
}

function wear({ motor: { baseline, weeks, finding } }, reload) {
  const measures = [
    { key: "amps", label: t("battery.amps"), shown: (amps) => `${number(amps * 1000)} mA` },
    { key: "lap_seconds", label: t("battery.lap"), shown: (seconds) => `${number(seconds, 1)} s` },
  ].filter(({ key }) => baseline[key] && weeks.some((week) => week[key]));
  if (measures.length === 0) return h("p.hint", t("battery.no_weeks"));
  const measured = (key) => weeks.filter((week) => week[key]);
  const curves = measures.map(({ key }) =>
    measured(key).map((week) => [Date.parse(`${week.monday}T12:00`), 100 * (week[key] / baseline[key] - 1)]),
  );
  const level = (percent) => `${percent > 0 ? "+" : ""}${number(percent)} %`;
  return [
    finding.fault && h("p.problem", t(`battery.wear.${finding.fault}`)),
    h("p.hint", t("battery.motor_hint")),
    plot(curves, { label: t("battery.motor"), range: [-10, 20], step: 10, level, ends: day }),
    measures.map(({ key, label, shown }, index) =>
      h(
        "div",
        swatch(index),
        h("b", `${label}: ${shown(measured(key).pop()[key])}`),
        h("p.hint", `${t("battery.first_runs")}: ${shown(baseline[key])}`),
      ),
    ),
    confirming(t("battery.new_shark"), t("battery.new_shark_question"), () => command("new_shark").then(reload)),
  ];
}

/** The state is also "unmeasured" for a moment after new cells. */
const hasMeter = ({ power }) => power.meter !== "none";

function figures({ metered, state, percent, volts, games_left, wrong_type, chemistry }) {
  return card(
    t(metered && state === "unmeasured" ? "battery.measuring" : `battery.states.${state}`),
    wrong_type && h("p.problem", t("battery.wrong_type", { type: typeName(chemistry) })),
    !metered
      ? h("p.hint", t("battery.no_meter"))
      : h(
          ".figures",
          figure(percent == null ? null : `${number(percent)} %`, t("battery.left")),
          figure(games_left == null ? null : number(games_left), t("battery.games_left")),
          figure(volts == null ? null : `${number(volts, 2)} V`, t("battery.now")),
        ),
  );
}

export function cellType() {
  const name = textField(t("battery.name"), 40);
  const changed = async (chemistry) => {
    if (!(await command("cells", { chemistry, name: name.value }))) return;
    name.value = "";
    tell(t("battery.noted"));
  };
  const types = () =>
    live(
      ({ power }) => power.battery.chemistry,
      (chosen) => segments(t("battery.type"), CHEMISTRIES, typeName, chosen, changed),
    );
  return live(
    hasMeter,
    (metered) => metered && card(t("battery.type"), name, h("p.hint", t("battery.type_hint")), types()),
  );
}

const records = (history, reload) => [
  card(t("battery.packs"), ledger(history)),
  card(t("battery.motor"), wear(history, reload)),
];

export const battery = () => [
  heading(t("battery.title")),
  columns(
    live((status) => ({ ...status.power.battery, metered: hasMeter(status) }), figures),
    cellType(),
    live(hasMeter, (metered) => metered && followed("power_history", records)),
    card(t("battery.changing"), steps(t("battery.advice"))),
  ),
];
