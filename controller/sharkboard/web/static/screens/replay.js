// The replay of one bite, of this game or an earlier one.
import { download, followed } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { live, state } from "../lib/state.js";
import { playerName, t } from "../lib/text.js";
import { fish, icon } from "../parts/art.js";
import { button, card, heading } from "../parts/controls.js";
import { projector } from "../parts/projector.js";

export const biteLinks = (game, bites, names) =>
  h(
    ".bites",
    bites.map(({ bite, fish: colour }) => {
      const label = t("replay.of", { fish: playerName(colour, names) });
      return h("a.button", { href: `#replay/${game}/${bite}`, "aria-label": label }, fish(colour), icon("play"));
    }),
  );

export function replay(game, number) {
  const show = ({ bites, names }) => {
    const bite = bites.find((one) => `${one.bite}` === number);
    if (!bite) return h("p.problem", t("trouble.not_found"));
    const title = h(".row", fish(bite.fish), h("h2", t("replay.of", { fish: playerName(bite.fish, names) })));
    const save = () => download(`games/${game}/bites/${bite.bite}/clip.mp4`, `sharkboard-${game}-${bite.bite + 1}.mp4`);
    return card(null, title, projector(game, bite), h("p.hint", t("replay.hint")), button(t("replay.save"), save));
  };
  const content = (current) => (current ? show(state.status) : followed(`games/${Number(game)}`, show));
  return [heading(t("replay.title")), live((status) => `${status.game}` === game, content)];
}
