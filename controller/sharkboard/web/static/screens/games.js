// Which game is played, and what makes it fair. The button on the Pi starts the same.
import { choose } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { live } from "../lib/state.js";
import { t } from "../lib/text.js";
import { board } from "../parts/board.js";
import { card, columns, heading, segments, toggle } from "../parts/controls.js";
import { headStarts, smallPlayers, suggestion, whereToStart } from "../parts/fairness.js";
import { recordToBeat } from "../parts/standing.js";

const kindName = (kind) => t(`games.kinds.${kind}`);
const firstTo = (wins) => t("games.wins", { wins });

const kinds = ({ game, wins }) => [
  segments(t("games.which"), ["classic", "match", "survival"], kindName, game, (kind) => choose({ game: kind })),
  h("p.hint", t(`games.hints.${game}`, { wins })),
  game === "match" && segments(t("games.length"), [2, 3], firstTo, wins, (count) => choose({ wins: count })),
];

export const games = () => [
  heading(t("games.title")),
  columns(
    card(
      t("games.which"),
      live(({ choices: { game, wins } }) => ({ game, wins }), kinds),
      recordToBeat("p.good"),
      toggle("young"),
    ),
    card(t("games.head_starts"), headStarts(), suggestion()),
    live(
      (status) => Object.keys(status.head_starts).length > 0 && [status.calibrated],
      (shown) => shown && card(t("games.where"), whereToStart(), shown[0] && board()),
    ),
    live(
      (status) => status.calibrated,
      (sees) => sees && card(t("games.small"), h("p.hint", t("games.small_hint")), smallPlayers()),
    ),
  ),
];
