// Puts the screen that the address names inside the frame.
import "./pair/taps.js";
import { fill, h } from "./lib/dom.js";
import { connect } from "./lib/link.js";
import { live, state } from "./lib/state.js";
import { pageLanguage } from "./pair/language.js";
import { doubt } from "./parts/doubt.js";
import { bar, dock } from "./parts/frame.js";
import { countdown, messages, tellChanges } from "./parts/news.js";
import { battery } from "./screens/battery.js";
import { camera } from "./screens/camera.js";
import { games } from "./screens/games.js";
import { more } from "./screens/more.js";
import { names } from "./screens/names.js";
import { pack } from "./screens/pack.js";
import { phones } from "./screens/phones.js";
import { play } from "./screens/play.js";
import { referee } from "./screens/referee.js";
import { replay } from "./screens/replay.js";
import { report } from "./screens/report.js";
import { rules } from "./screens/rules.js";
import { scores } from "./screens/scores.js";
import { story } from "./screens/story.js";
import { voice } from "./screens/voice.js";
import { setup } from "./setup/guide.js";

const SCREENS = {
  play,
  games,
  referee,
  replay,
  report,
  scores,
  story,
  more,
  rules,
  names,
  voice,
  battery,
  setup,
  camera,
  phones,
  pack,
};
const TAB_OF = {
  play: "play",
  games: "play",
  story: "scores",
  referee: "referee",
  replay: "referee",
  report: "referee",
  scores: "scores",
};

function show(event) {
  if (!history.state) history.replaceState({ first: !event }, ""); // For the back button. It outlasts a reload.
  const [asked, ...details] = location.hash.slice(1).split("/");
  const name = Object.keys(SCREENS).includes(asked) ? asked : "play";
  state.message = null;
  document.documentElement.lang = pageLanguage();
  const screen = live(Boolean, (known) => known && SCREENS[name](...details), h(".screen", { "data-screen": name }));
  const main = h("main", screen);
  const stage = h(".stage", main, doubt(main), countdown(), live(Boolean, messages));
  tellChanges(stage, name);
  fill(document.body, bar(), stage, dock(TAB_OF[name] ?? "more"));
}

addEventListener("hashchange", show);
addEventListener("languagechange", show);
show();
connect();
