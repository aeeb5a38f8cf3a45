// The board from above, live, with the fish and the shark drawn where the referee sees them.
import { fill, h, svg } from "../lib/dom.js";
import { betweenGames, live, state, watch } from "../lib/state.js";
import { calibrationFor, modulo, Track } from "../lib/track.js";
import { fish, shark, token } from "./art.js";
import { livePicture } from "./picture.js";

const TEETH = 5;

/** Turns an element about the pivot by the shorter way, so that CSS can glide it along the track. */
function turn(element, degrees) {
  const before = element.degrees ?? degrees;
  element.degrees = before + modulo(degrees - before + 180, 360) - 180;
  element.style.transform = `rotate(${element.degrees}deg)`;
}

/** A row of teeth where the mouth begins, and a wake behind it. */
function sharkMarker(track) {
  const at = (share, degrees) => track.point(track.lane(share), degrees);
  const teeth = Array.from({ length: 2 * TEETH + 1 }, (_, index) => at(index / (2 * TEETH), index % 2 ? 0 : -6));
  const wake = (degrees) => [
    at(1, -6),
    at(1, -degrees / 2),
    at(1, -degrees),
    at(0, -degrees),
    at(0, -degrees / 2),
    at(0, -6),
  ];
  const marker = svg(
    "g.swimmer",
    [12, 20, 28].map((degrees) => svg("polygon.wake", { points: wake(degrees).join(" ") })),
    svg("polygon.teeth", { points: teeth.join(" ") }),
  );
  return watch(
    marker,
    (status) => status.shark?.mouth,
    (mouth) => {
      marker.classList.toggle("gone", mouth == null);
      if (mouth != null) turn(marker, track.direction * track.degrees(mouth));
    },
  );
}

function fishMarker(track, colour, index, count) {
  const upright = svg("g.swimmer", token(colour, 0.115));
  const lane = track.lane((index + 0.5) / count);
  const marker = svg("g.swimmer", { "data-fish": colour }, svg("g", { transform: `translate(${lane})` }, upright));
  const placeOf = (status) => status.fish.find((one) => one.colour === colour && !one.eaten)?.place;
  return watch(marker, placeOf, (place) => {
    marker.classList.toggle("gone", place == null);
    if (place == null) return;
    turn(marker, track.direction * track.degrees(place));
    upright.style.transform = `rotate(${-marker.degrees}deg)`;
  });
}

/** Between games, the space of each fish that has a head start. */
function startMarkers(track, box) {
  const marker = ([colour, ahead]) => {
    const space = track.starts[colour] + ahead;
    const corner = (share, place) => track.point(track.lane(share), track.degrees(place));
    const outline = [corner(0, space), corner(1, space), corner(1, space + 1), corner(0, space + 1)];
    const spot = corner((box.indexOf(colour) + 0.5) / box.length, space + 0.5);
    return [
      svg("polygon.start-space", { points: outline.join(" ") }),
      svg(
        "g.start-token",
        { "data-start": `${colour} ${space}`, transform: `translate(${spot})` },
        token(colour, 0.075),
      ),
    ];
  };
  const draw = (ahead) => {
    const markers = Object.entries(ahead || {})
      .filter(([colour]) => box.includes(colour))
      .map(marker);
    return [markers.map(([space]) => space), markers.map(([, piece]) => piece)];
  };
  return live((status) => betweenGames(status) && status.head_starts, draw, svg("g"));
}

function seenBoard() {
  const drawing = svg("svg.drawing", { "aria-hidden": "true" });
  const lens = h(".lens", livePicture("above"), drawing);
  calibrationFor(state.status).then((calibration) => {
    if (!calibration) return;
    const track = new Track(calibration);
    const box = Object.keys(track.starts);
    lens.style.transform = `scale(${Math.max(1, track.reach / (track.radii[1] + 0.12))})`;
    drawing.setAttribute("viewBox", track.viewBox);
    fill(
      drawing,
      svg("line.start-line", track.across(track.dividers[0])),
      sharkMarker(track),
      startMarkers(track, box),
      box.map((colour, index) => fishMarker(track, colour, index, box.length)),
    );
  });
  return lens;
}

/** With no camera there are no places to show, only who still swims. */
const pond = () =>
  live(
    (status) => (status.fish.length ? status.fish.filter((one) => !one.eaten).map((one) => one.colour) : status.box),
    (swimming) => [shark(), h(".school", swimming.map(fish))],
    h(".pond"),
  );

export const board = (...middle) =>
  h(
    ".board",
    live(
      (status) => [status.calibrated, status.calibration, state.connected],
      ([calibrated]) => (calibrated ? seenBoard() : pond()),
    ),
    middle,
  );
