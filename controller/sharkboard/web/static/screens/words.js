// The family's own words: recorded with the page's microphone, or picked as files where that is not allowed.
import { command, followed, request, tell, tellProblem } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { hasMicrophone } from "../lib/microphone.js";
import { live } from "../lib/state.js";
import { t } from "../lib/text.js";
import { toWav } from "../lib/wav.js";
import { icon } from "../parts/art.js";
import { button, card, list } from "../parts/controls.js";
import { goToHttps } from "../parts/https.js";
import { record, saveWord } from "../parts/recorder.js";
import { speak } from "../parts/speaker.js";

const isPhrase = ({ key }) => /^(eaten|winner)/.test(key);

// The word is saved, whether or not the Pi is free to say it.
const sayIfFree = (key) => request("say_word", { method: "POST", body: JSON.stringify({ key }) }).catch(() => {});

async function upload({ key, language }, input, reload) {
  const [file] = input.files;
  if (!file) return;
  try {
    if (await saveWord(key, language, await toWav(file))) {
      tell(t("voice.saved"));
      reload();
      sayIfFree(key);
    }
  } catch (error) {
    tell(error.message, true);
  }
  input.value = "";
}

/** `dictate` is null without a microphone. */
function row(word, reload, dictate) {
  const { key, text, recorded } = word;
  const onchange = (event) => upload(word, event.target, reload);
  const named = (action) => ({ "aria-label": `${t(`voice.${action}`)}: ${text}`, title: t(`voice.${action}`) });
  const forget = () => command("forget_words", { key }).then(reload);
  return h(
    "li.row.word",
    { "data-word": key },
    h(".grow", h("b", text), recorded && h("p.good", t("voice.own"))),
    recorded && button(null, forget, { picture: "bin", guarded: true, ...named("forget") }),
    button(null, () => speak("say_word", { key }), { picture: "sound", ...named("hear") }),
    dictate
      ? button(null, () => dictate([word]), { picture: "record", look: "sunny", ...named("dictate") })
      : h(
          "label.button.sunny",
          icon("record"),
          h("input.unseen", { type: "file", accept: "audio/*,.m4a", onchange, ...named("record") }),
        ),
  );
}

const overToHttps = () => [
  h("p", t("voice.pass_hint")),
  button(t("voice.use_microphone"), goToHttps, { picture: "record", look: "sunny" }),
  h("b", t("voice.or_files")),
];

export function ownWords() {
  const element = h(".live");
  let [open, microphone] = [false, hasMicrophone()];
  const ontoggle = (event) => (open = event.target.open);

  async function dictate(words) {
    try {
      const count = await record(element, words);
      if (count) tell(words.length > 1 ? t("voice.saved_many", { count, of: words.length }) : t("voice.saved"));
      if (count && words.length === 1) sayIfFree(words[0].key);
    } catch {
      microphone = false;
      tellProblem({ kind: "no_microphone" });
    }
    if (element.isConnected) overview();
  }

  function draw({ words: listed, commonest, language }, reload) {
    const words = listed.map((word) => ({ ...word, language }));
    const common = commonest.map((key) => words.find((word) => word.key === key));
    const first = common.filter((word) => !isPhrase(word));
    const rest = [...new Set([...common, ...words])].filter((word) => !first.includes(word));
    const missing = common.filter((word) => !word.recorded);
    const label = missing.length === common.length ? "all" : missing.length ? "rest" : "again";
    const begin = () => dictate(missing.length ? missing : common);
    const rows = (some) => list(some, (word) => row(word, reload, microphone ? dictate : null));
    return [
      !window.isSecureContext && overToHttps(),
      h("p", t(microphone ? "voice.pass_hint" : "voice.words_hint")),
      microphone && button(t(`voice.pass.${label}`), begin, { picture: "record", look: "sunny" }),
      rows(first),
      h("details", { open, ontoggle }, h("summary", t("voice.more")), rows(rest)),
    ];
  }

  const overview = () =>
    fill(
      element,
      live(
        (status) => status.choices.language,
        () => followed("words", draw),
      ),
    );
  return card(t("voice.words"), overview());
}
