// Where things lie on a picture from above, in the calibration's units with the pivot at 0, 0.
import { get } from "./api.js";
import { state, watch } from "./state.js";

/** @type {{ version: string?, calibration: Promise<any> }} */
let known = { version: null, calibration: Promise.resolve(null) };

/** A restarted daemon counts its calibrations from the beginning. As a query, it tells their pictures apart too. */
const versionOf = (status) => `started=${status.started_at}&version=${status.calibration}`;

/** One request for each version of the calibration. Null if there is none. */
export function calibrationFor(status) {
  if (!status.calibrated) return Promise.resolve(null);
  if (known.version !== versionOf(status)) {
    const forget = () => (known.version = null);
    known = { version: versionOf(status), calibration: get("calibration").catch(forget) };
  }
  return known.calibration;
}

/** Calls `apply(calibration, version)` for each one as it comes, but not for one that is outdated by then. */
export function followCalibration(element, apply) {
  let newest;
  return watch(
    element,
    (status) => [versionOf(status), status.choices.fast_mark, state.connected],
    async (asked) => {
      newest = asked;
      const [version, fast_mark] = asked;
      const calibration = await calibrationFor(state.status);
      if (calibration && asked === newest) apply({ ...calibration, fast_mark }, version);
    },
  );
}

export const modulo = (value, by) => ((value % by) + by) % by;

export class Track {
  constructor({ reach, radii, dividers, direction, starts, fast_mark }) {
    this.reach = reach;
    this.radii = radii;
    this.dividers = dividers;
    this.direction = direction;
    this.starts = starts;
    this.fast_mark = fast_mark;
  }

  get viewBox() {
    return `${-this.reach} ${-this.reach} ${2 * this.reach} ${2 * this.reach}`;
  }

  /** The radius at a share of the way across the track. */
  lane(share = 0.5) {
    return this.radii[0] + share * (this.radii[1] - this.radii[0]);
  }

  degrees(place) {
    const space = Math.floor(modulo(place, this.dividers.length));
    const from = this.dividers[space];
    const width = modulo(this.dividers[(space + 1) % this.dividers.length] - from, 360);
    return from + modulo(place, 1) * width;
  }

  place(degrees) {
    const past = this.dividers.map((line) => modulo(degrees - line, 360));
    const space = past.indexOf(Math.min(...past));
    return space + past[space] / modulo(this.degrees(space + 1) - this.dividers[space], 360);
  }

  point(radius, degrees) {
    const angle = (this.direction * degrees * Math.PI) / 180;
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  }

  polar(x, y) {
    return { radius: Math.hypot(x, y), degrees: modulo((this.direction * Math.atan2(y, x) * 180) / Math.PI, 360) };
  }

  /** The two ends of a line across the track, as attributes. */
  across(degrees) {
    const [x1, y1] = this.point(this.radii[0], degrees);
    const [x2, y2] = this.point(this.radii[1], degrees);
    return { x1, y1, x2, y2 };
  }
}
