// The paired phones, and a QR code for one more.
import { followed, send } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t, when } from "../lib/text.js";
import { icon } from "../parts/art.js";
import { button, card, confirming, heading, list } from "../parts/controls.js";
import { problemCard } from "../parts/trouble.js";

/** The last one that this screen asked for. It is shown only while the daemon says that it is open. */
let invitation = /** @type {any} */ (null);

function inviting(open, reload) {
  async function invite() {
    invitation = await send("invite", { method: "POST" });
    await reload();
  }
  const shown = ({ qr, code, url, seconds }) => {
    const how = t("phones.how", { address: new URL(url).host, minutes: seconds / 60 });
    return h(".invitation", h("img", { src: qr, alt: "QR" }), h("b", code), h("p.hint", how));
  };
  return card(null, invitation?.id === open && shown(invitation), button(t("phones.invite"), invite, { look: "main" }));
}

const phone = ({ id, name, at }, you, reload) =>
  h(
    "li",
    h(
      ".row",
      icon("phone"),
      h(".grow", h("b", name), h("p.hint", when(at))),
      id === you && h("span.good", t("phones.this")),
    ),
    confirming(t("phones.unpair"), t("phones.unpair_question"), () =>
      send(`phones/${id}`, { method: "DELETE" }).then(reload),
    ),
  );

const cards = ({ phones: paired, you, inviting: open, problem }, reload) => [
  inviting(open, reload),
  card(
    t("phones.paired"),
    h("p.hint", t("phones.hint")),
    problem && problemCard(problem),
    list(paired, (one) => phone(one, you, reload)),
  ),
];

export const phones = () => [heading(t("phones.title")), followed("phones", cards)];
