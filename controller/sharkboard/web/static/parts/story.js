// The story of a game: the leads, the narrowest escape and the time from call to move.
import { h, svg } from "../lib/dom.js";
import { minutes, number, playerName, t, when } from "../lib/text.js";
import { fish } from "./art.js";
import { meter } from "./controls.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [320, 170, 24, 12, 10, 24];
const DASHES = ["none", "9 4", "2 5", "9 4 2 4"]; // For those who cannot tell the colours apart.
const TOUCHING = 0.1;

export function result({ names, winner, unfinished, lasted, standing: match }) {
  const champion = winner === match?.champion;
  if (winner) return t(champion ? "scores.won_match" : "scores.won", { fish: playerName(winner, names) });
  if (lasted != null) return t("scores.lasted", { time: minutes(lasted) });
  return t(unfinished ? "scores.unfinished" : "play.draw");
}

const secondsOf = (game) => game.lasted ?? game.seconds;
export const duration = (game) => minutes(secondsOf(game));

function plot({ leads, escape: narrowest, eaten }, length) {
  const lines = Object.entries(leads).filter(([, points]) => points.length > 1);
  if (lines.length === 0) return null;
  const all = lines.flatMap(([, points]) => points);
  const end = Math.max(1, length);
  const top = 2 * Math.ceil(Math.max(1, ...all.map(([, lead]) => lead)) / 2);
  const x = (seconds) => LEFT + Math.min(seconds / end, 1) * (WIDTH - LEFT - RIGHT);
  const y = (lead) => HEIGHT - BOTTOM - (lead / top) * (HEIGHT - TOP - BOTTOM);
  const level = (lead) => [
    svg(`line.${lead ? "" : "jaws"}`, { x1: LEFT, x2: x(end), y1: y(lead), y2: y(lead) }),
    svg("text", { x: LEFT - 6, y: y(lead) + 4, "text-anchor": "end" }, `${lead}`),
  ];
  const line = ([colour, path], index) => {
    const points = path.map(([seconds, lead]) => `${x(seconds)},${y(lead)}`).join(" ");
    const dashed = { points, "stroke-dasharray": DASHES[index] };
    const [seconds, lead] = path.at(-1);
    return svg(
      `g.${colour}`,
      svg("polyline.edge", dashed),
      svg("polyline.lead", dashed),
      svg("circle.end", { cx: x(seconds), cy: y(eaten.includes(colour) ? 0 : lead), r: 5 }),
    );
  };
  return [
    h("b", t("story.leads")),
    svg(
      "svg.plot.leads",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": t("story.leads") },
      [0, top / 2, top].map(level),
      svg("text", { x: LEFT, y: HEIGHT - 4 }, minutes(0)),
      svg("text", { x: (LEFT + x(end)) / 2, y: HEIGHT - 4, "text-anchor": "middle" }, t("story.shark")),
      svg("text", { x: x(end), y: HEIGHT - 4, "text-anchor": "end" }, minutes(end)),
      lines.map(line),
      narrowest && svg("circle.escape", { cx: x(narrowest.seconds), cy: y(narrowest.lead), r: 9 }),
    ),
  ];
}

const escaped = ({ fish: colour, lead, seconds }, names) => [
  h("b", t("story.escape")),
  h(
    "p.row.escape",
    fish(colour),
    t(lead <= TOUCHING ? "story.from_the_jaws" : "story.got_away", {
      name: playerName(colour, names),
      spaces: number(lead, 1),
      time: minutes(seconds),
    }),
  ),
];

function reactions(byFish, names) {
  const slowest = Math.max(0.1, ...Object.values(byFish).map(({ seconds }) => seconds));
  const row = ([colour, { seconds }]) =>
    h(
      ".row.reaction",
      fish(colour),
      h(".grow", playerName(colour, names), meter(colour, seconds / slowest)),
      h("b", t("story.seconds", { seconds: number(seconds, 1) })),
    );
  return Object.keys(byFish).length > 0 && [h("b", t("story.reactions")), Object.entries(byFish).map(row)];
}

const corrected = ({ fish: colour, eaten, at }, names) =>
  h("p.hint", t(eaten ? "story.marked" : "story.spared", { name: playerName(colour, names), time: when(at) }));

/** What the game's table could see of it, and what people said afterwards. */
export function storyOf(game) {
  const { story, names } = game;
  return [
    plot(story, secondsOf(game)),
    story.eaten.length > 0 &&
      h("p", t("story.eaten", { names: story.eaten.map((colour) => playerName(colour, names)).join(", ") })),
    story.calls.filter(({ at }) => at).map((call) => corrected(call, names)),
    story.escape && escaped(story.escape, names),
    reactions(story.reactions, names),
  ];
}
