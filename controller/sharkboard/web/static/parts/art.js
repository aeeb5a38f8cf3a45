// Icons and fish. Each colour has a shape of its own, for those who cannot tell the colours apart.
import { h, svg } from "../lib/dom.js";

const SHAPES = {
  red: "M12 21C4 15 2 11.5 2 8.5a5.2 5.2 0 0 1 10-2 5.2 5.2 0 0 1 10 2c0 3-2 6.5-10 12.5z",
  orange: "M4 4h16v16H4z",
  yellow: "m12 1.5 3.2 6.8 7.3.9-5.4 5.1 1.4 7.3L12 18l-6.5 3.6 1.4-7.3-5.4-5.1 7.3-.9z",
  green: "m12 2.5 10.5 18h-21z",
  blue: "M12 2.5a9.5 9.5 0 1 0 .01 0z",
  purple: "m12 1 9 11-9 11-9-11z",
  pink: "M14 2a10 10 0 1 0 8 14A9 9 0 0 1 14 2z",
  white: "M7 3h10l5 9-5 9H7l-5-9z",
  black: "M9 2h6v7h7v6h-7v7H9v-7H2V9h7z",
  blank: "M4 10.5h16v3H4z",
};
const ICONS = {
  play: "M7 4v16l13-8z",
  pause: "M8 5v14M16 5v14",
  stop: "M8 2h8l6 6v8l-6 6H8l-6-6V8zM8 12h8",
  eye: "M2 12q10-14 20 0-10 14-20 0zM12 9a3 3 0 1 0 .01 0",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3q0 6 4 6m10-6h4q0 6-4 6m-5 3v5m-4 0h8",
  menu: "M4 6h16M4 12h16M4 18h16",
  back: "m15 5-7 7 7 7",
  next: "m9 5 7 7-7 7",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  book: "M12 6Q8 3 3 5v14q5-2 9 1 4-3 9-1V5q-5-2-9 1v14",
  people: "M9 4a3.5 3.5 0 1 0 .01 0M2 20q1-6 7-6t7 6m0-16a3.5 3.5 0 0 1 0 7m3 4q2.5 1.5 3 5",
  sound: "M3 9v6h4l5 4V5L7 9zm13 0q2 3 0 6m3-9q4.5 6 0 12",
  record: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zm-4 5a7 7 0 0 0 14 0m-7 7v3",
  battery: "M2 7h17v10H2zm20 4v2M6 10.5v3m4-3v3",
  phone: "M7 2h10v20H7zm4 16h2",
  camera: "M3 8h4l2-3h6l2 3h4v12H3zm9 2.5a3.2 3.2 0 1 0 .01 0",
  power: "M12 3v9M7 6a8 8 0 1 0 10 0",
  bin: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
};
const FISH = "M12 22Q22 4 38 6q16 2 24 16-8 14-24 16Q22 40 12 22zM15 22 2 9q4 13 0 26z";

export const FISH_COLOURS = Object.keys(SHAPES).filter((colour) => colour !== "blank");
export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
export const shape = (colour) =>
  svg("svg.shape", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: SHAPES[colour] }));
export const shark = () => h("img.shark", { src: "/pair/shark.svg", alt: "" });

export const fish = (colour) =>
  svg(
    `svg.fish.${colour}`,
    { viewBox: "0 0 64 44", "aria-hidden": "true" },
    svg("path.body", { d: FISH }),
    svg("path.mark", { d: SHAPES[colour], transform: "translate(23 13) scale(.75)" }),
    svg("circle.white-of-eye", { cx: 49, cy: 19, r: 4 }),
    svg("circle.pupil", { cx: 50, cy: 19, r: 2.2 }),
  );

/** A round marker for the board, centred on 0, 0. */
export const token = (colour, radius) =>
  svg(
    `g.token.${colour}`,
    svg("circle", { r: radius }),
    svg("path", { d: SHAPES[colour], transform: `scale(${radius / 19}) translate(-12 -12)` }),
  );
