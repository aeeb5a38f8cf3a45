// The story of a game, and for an earlier one the place to correct it.
import { followed, loaded } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t, when } from "../lib/text.js";
import { storedCalls } from "../parts/calls.js";
import { card, heading } from "../parts/controls.js";
import { duration, result, storyOf } from "../parts/story.js";
import { biteLinks } from "./replay.js";

const body = (game) => [storyOf(game), game.bites.length > 0 && biteLinks(game.id, game.bites, game.names)];

/** Under the big button, after a game. The headline above it has the result. */
export const lastStory = (number) => loaded(`games/${number}`, (game) => card(t("story.title"), body(game)));

const wholeStory = (game, reload) =>
  h(
    ".story",
    card(result(game), h("p.hint", `${when(game.at)} · ${duration(game)}`), body(game)),
    card(t("story.correct"), h("p.hint", t("story.correct_hint")), storedCalls(game, reload)),
  );

export const story = (number) => [heading(t("story.title")), followed(`games/${Number(number)}`, wholeStory)];
