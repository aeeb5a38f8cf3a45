// The picture of a set-up that failed, on which a person points out what the Pi missed.
import { command } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { colourName, t } from "../lib/text.js";
import { FISH_COLOURS } from "../parts/art.js";
import { button, segments, select } from "../parts/controls.js";

const percent = (offset, whole) => Math.max(0, Math.min(100, Math.round((1000 * offset) / whole) / 10));

/** `number` tells this picture from that of the try before, and `missed` is a fish that was not found. */
export function rescue(number, missed, aboutFish) {
  /** @type {Record<string, [number, number]>} In percent of the picture, by "centre", "nose" or a colour. */
  const points = {};
  let [part, colour] = [aboutFish ? "fish" : "centre", missed ?? FISH_COLOURS[0]];
  const [asking, marks, retry] = [h(".live"), h(".marks"), h(".live")];
  const name = (what) => (FISH_COLOURS.includes(what) ? colourName(what) : t(`setup.rescue.parts.${what}`));

  function send() {
    const { centre, nose, ...fish_at } = points;
    return command("setup", { action: "retry", centre, nose, fish_at });
  }

  function point({ target, offsetX, offsetY }) {
    const what = part === "fish" ? colour : part;
    points[what] = [percent(offsetX, target.clientWidth), percent(offsetY, target.clientHeight)];
    const mark = ([each, [x, y]]) => {
      const element = h("span.mark", h("b", name(each)));
      Object.assign(element.style, { left: `${x}%`, top: `${y}%` });
      return element;
    };
    fill(marks, Object.entries(points).map(mark));
    fill(retry, button(t("setup.rescue.retry"), send, { look: "main.task" }));
  }

  function ask(chosen) {
    part = chosen;
    fill(
      asking,
      segments(t("setup.rescue.title"), ["centre", "nose", "fish"], name, part, ask),
      h("p", t(`setup.rescue.hints.${part}`)),
      part === "fish" && select(name("fish"), FISH_COLOURS, colourName, colour, (picked) => (colour = picked)),
    );
  }

  ask(part);
  const src = `/api/v1/camera?view=setup&version=${number}`;
  return [
    h("h2", t("setup.rescue.title")),
    asking,
    h(".pointing", h("img", { src, alt: t("setup.rescue.picture"), onclick: point }), marks),
    h("p.hint", t("setup.rescue.legend")),
    retry,
  ];
}
