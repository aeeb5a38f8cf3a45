// The picture of the empty board, with what calibration understood drawn on it and handles to drag.
import { fill, h, svg } from "../lib/dom.js";
import { followCalibration, Track } from "../lib/track.js";

const GRIP = 0.3; // how far from a handle a finger still catches it

const lines = (track) => [
  track.radii.map((r) => svg("circle.edge", { r })),
  track.dividers.map((degrees, index) => svg(index ? "line.edge" : "line.start-line", track.across(degrees))),
];

/**
 * `handles(track)` gives { name, radius, degrees, look, move, drop } for each. `move` changes the track
 * under a finger, and `drop` saves it. If that is refused the track goes back.
 * A calibration that comes during a drag is shown with the held handle still under the finger.
 */
export function plate(handles) {
  let saved, track;
  /** @type {{ name: string, at?: object }?} The handle's name, and where the finger has taken it. */
  let held = null;
  const picture = h("img", { alt: "" });
  const drawing = svg("svg.drawing.draggable");

  const placed = ({ name, radius, degrees, look }) =>
    svg("g.handle", { "data-handle": name, transform: `translate(${track.point(radius, degrees)})` }, look);
  const draw = () => fill(drawing, lines(track), handles(track).map(placed));
  const under = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(drawing.getScreenCTM().inverse());
  const inHand = () => held && handles(track).find(({ name }) => name === held?.name);
  const onFirstFinger = (kind, act) => drawing.addEventListener(kind, (event) => event.isPrimary && act(event));

  function nearest(event) {
    const { x, y } = under(event);
    const distances = handles(track).map(({ radius, degrees }) => {
      const [handleX, handleY] = track.point(radius, degrees);
      return Math.hypot(handleX - x, handleY - y);
    });
    return Math.min(...distances) < GRIP
      ? { name: handles(track)[distances.indexOf(Math.min(...distances))].name }
      : null;
  }

  function showSaved() {
    if (!saved) return;
    track = new Track(JSON.parse(JSON.stringify(saved)));
    if (held?.at) inHand()?.move(held.at);
    drawing.setAttribute("viewBox", track.viewBox);
    draw();
  }

  onFirstFinger("pointerdown", (event) => {
    held = track ? nearest(event) : null;
    if (held) drawing.setPointerCapture(event.pointerId);
  });
  // A finger that misses the handles scrolls the page.
  drawing.addEventListener("touchstart", (event) => held && event.preventDefault(), { passive: false });
  onFirstFinger("pointermove", (event) => {
    if (!held) return;
    const { x, y } = under(event);
    held.at = track.polar(x, y);
    inHand()?.move(held.at);
    draw();
  });
  onFirstFinger("pointerup", async () => {
    const handle = held?.at && inHand(); // A tap moves nothing, and saves nothing.
    held = null;
    if (handle && !(await handle.drop())) showSaved();
  });
  onFirstFinger("pointercancel", () => {
    held = null;
    showSaved();
  });
  return followCalibration(h(".plate", picture, drawing), (calibration, version) => {
    saved = calibration;
    picture.src = `/api/v1/camera?view=plate&${version}`;
    showSaved();
  });
}
