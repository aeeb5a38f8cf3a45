// A problem is a kind and its figures. Here it gets its words, and the way to the screen that mends it.
import { pageLanguage } from "../pair/language.js";
import { state } from "./state.js";
import { colourName, hasText, t } from "./text.js";

/** @typedef {{ kind: string, blocks?: boolean, text?: string, figures?: Record<string, string | number> }} Problem */

const SOUND = ["no_speaker", "no_speech", "speaker_busy", "speaker_absent", "speaker_built_in"];

/** A game goes on despite these. */
export const isSound = (kind) => SOUND.includes(kind);

/** Each screen or step of the guide, with the kinds that are mended there. */
const FIXES = {
  setup: ["not_calibrated"],
  "setup/aim": [
    "camera_lost",
    "board_lost",
    "view_far",
    "view_dark",
    "view_bright",
    "view_tilted",
    "view_alike",
    "setup_dark",
    "setup_unsteady",
    "setup_turned",
    "setup_cut_off",
    "setup_no_outline",
    "setup_fish_alike",
    "setup_unusable",
    "setup_shark_unproven",
  ],
  "setup/box": ["view_misnamed", "setup_uncounted", "bad_spaces", "bad_fish"],
  "setup/lap": ["no_dice", "no_setup", "setting_up", "bad_calibration", "bad_correction"],
  "setup/check/lines": ["view_spaces", "view_no_spaces"],
  "setup/check/mouth": ["bite_missed"],
  "setup/dice": ["fish_without_face"],
  scores: ["storage_full"],
  battery: ["battery_low", "battery_flat", "fresh_cells", "no_pack", "wrong_voltage"],
  games: ["head_start_too_long"],
  names: ["same_name"],
  phones: ["too_many_phones"],
  voice: [...SOUND, "speaker_lost", "muted", "voice_unusable"],
};

/** The interlock knows only that frames are late. With a phone as the camera, the cure is another. */
const WITH_A_PHONE = { camera_lost: "phone_silent", camera_slow: "phone_slow" };

/** These are news or advice, and do not stop a game. */
export const MILD = [
  "battery_low",
  "fresh_cells",
  "hands_off",
  "switch_on",
  "switch_off",
  "pack_away",
  "erratic",
  "parked",
  "no_more_throws",
];

function inWords(figure) {
  if (typeof figure === "number") return figure.toLocaleString(pageLanguage(), { useGrouping: false });
  const items = `${figure}`.split(/, ?/);
  if (!items.every((item) => hasText(`colours.${item}`))) return figure;
  return new Intl.ListFormat(pageLanguage()).format(items.map((colour) => colourName(colour).toLowerCase()));
}

/**
 * The daemon's own line is English, so only the English page may show it, as `{text}`.
 * @param {Problem} problem
 */
export function explain({ kind, text, figures = {} }) {
  const values = Object.fromEntries(Object.entries(figures).map(([name, figure]) => [name, inWords(figure)]));
  // A broad kind, such as "device", may name a narrower one as its cause. The two catch-alls are no narrower.
  const narrower = ["invalid", "vision"].includes(`${figures.cause}`) ? null : figures.cause;
  const byPhone = state.status?.phone_camera?.phone && WITH_A_PHONE[kind];
  const byTapping = kind === "too_few" && !state.status?.camera && "too_few_chosen";
  const worded = [narrower, byPhone, byTapping, kind, "unknown"].find((one) => hasText(`trouble.${one}`));
  return t(`trouble.${worded}`, { ...values, text: text || undefined });
}

/**
 * The link to where it is mended, or null if that is nowhere or here.
 * @param {Problem} problem
 */
export function fixFor({ kind: broad, figures }) {
  const kind = Object.values(FIXES).flat().includes(`${figures?.cause}`) ? `${figures?.cause}` : broad;
  const { phone_camera: seat, motor } = state.status ?? {};
  const byPhone = seat && (kind === "camera_lost" || (kind === "not_calibrated" && !motor));
  const place = byPhone ? "camera" : Object.keys(FIXES).find((one) => FIXES[one].includes(kind));
  if (!place || location.hash === `#${place}`) return null;
  const named = hasText(`fixes.${place}`) ? `fixes.${place}` : `${place.replace("/", ".")}.title`;
  return { href: `#${place}`, label: t(named) };
}
