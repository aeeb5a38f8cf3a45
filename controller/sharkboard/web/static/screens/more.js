// The way to everything that is not needed during a game.
import { h } from "../lib/dom.js";
import { state } from "../lib/state.js";
import { t } from "../lib/text.js";
import { pageLanguage, setPageLanguage } from "../pair/language.js";
import { icon } from "../parts/art.js";
import { card, columns, segments } from "../parts/controls.js";

const PLACES = {
  rules: "book",
  names: "people",
  voice: "sound",
  battery: "battery",
  setup: "flag",
  camera: "camera",
  phones: "phone",
  report: "eye",
  pack: "power",
};

const ownName = (code) => ({ da: "Dansk", en: "English" })[code];

function switchTo(code) {
  setPageLanguage(code);
  dispatchEvent(new Event("languagechange"));
}

export const more = () => [
  h("h1", t("tabs.more")),
  columns(
    h(
      "nav.card.menu",
      Object.entries(PLACES)
        .filter(([name]) => name !== "camera" || state.status.phone_camera)
        .map(([name, picture]) =>
          h("a.row", { href: `#${name}` }, icon(picture), h("b.grow", t(`${name}.title`)), icon("next")),
        ),
    ),
    card(t("page_language"), segments(t("page_language"), ["da", "en"], ownName, pageLanguage(), switchTo)),
  ),
];
