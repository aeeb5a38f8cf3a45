// The scoreboard and the games before.
import { command, download, loaded } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { colourName, minutes, playerName, t, when } from "../lib/text.js";
import { pageLanguage } from "../pair/language.js";
import { fish, icon, shark } from "../parts/art.js";
import { button, card, columns, confirming, list, meter } from "../parts/controls.js";
import { duration, result } from "../parts/story.js";
import { problemCard } from "../parts/trouble.js";
import { biteLinks } from "./replay.js";

const PAGE = 20;

const standing = ({ name, colour, games, wins }, most) =>
  h(
    "li.row",
    fish(colour),
    h(".grow", h("b", name ?? colourName(colour)), meter(colour, wins / most)),
    h(".wins", h("b", `${wins}`), h("span.hint", t("scores.of", { games }))),
  );

const scoreboard = ({ players }) =>
  card(
    t("scores.wins"),
    h(
      "ol.list.standings",
      players.map((one) => standing(one, players[0].wins || 1)),
    ),
  );

function record({ seconds, game, fish: team, names, dice, pace, young }) {
  const way = [t(pace ? `choices.paces.${pace}` : `choices.dices.${dice}`), young && t("choices.young")];
  return h(
    "li",
    h(
      "a.row.next-game",
      { href: `#story/${game}` },
      h(
        ".grow",
        h("b", team.map((colour) => playerName(colour, names)).join(", ")),
        h("p.hint", way.filter(Boolean).join(" · ")),
      ),
      h(".wins", h("b", minutes(seconds))),
    ),
  );
}

const played = (game) =>
  h(
    "li",
    h(
      "a.row.next-game",
      { href: `#story/${game.id}` },
      game.winner ? fish(game.winner) : shark(),
      h(".grow", h("b", result(game)), h("p.hint", `${when(game.at)} · ${duration(game)}`)),
      icon("next"),
    ),
    game.bites.length > 0 && biteLinks(game.id, game.bites, game.names),
  );

const games = (before = "") =>
  loaded(`history?limit=${PAGE}${before}`, ({ games: page, damaged: ids }) => {
    const rest = h(".live");
    const older = () => fill(rest, games(`&before=${page.at(-1).id}`));
    const more = page.length === PAGE && fill(rest, button(t("scores.older"), older));
    return [damaged(ids), list(page, played), more];
  });

const damaged = (ids) =>
  ids.length > 0 && problemCard({ kind: "game_damaged", text: "", figures: { games: ids.join(", ") } }, "warning");

const keeping = (reload) =>
  card(
    null,
    h("p.hint", t("scores.private")),
    button(t("scores.export"), () => download(`export.csv?language=${pageLanguage()}`, "sharkboard.csv")),
    confirming(t("scores.erase"), t("scores.erase_question"), () => command("erase_history").then(reload), {
      picture: "bin",
    }),
  );

const everything = (board) =>
  board.games + board.unfinished + board.damaged.length + board.records.length === 0
    ? h(".card.empty", shark(), h("p", t("scores.none")))
    : [
        board.games > 0 && scoreboard(board),
        board.records.length > 0 && card(t("scores.records"), list(board.records, record)),
        card(t("scores.games"), games()),
      ];

// Erasing is offered with no games too, and when the history cannot be read: other pictures may be kept.
export function scores() {
  const shown = h(".live");
  const show = () => fill(shown, loaded("scoreboard", everything, ["scoreboard", "history?limit=1"]));
  return [h("h1", t("tabs.scores")), columns(show(), keeping(show))];
}
