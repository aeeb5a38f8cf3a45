// What a person is changing belongs to them until it is saved. So each tap builds on the last, however slow the answer.
import { choose } from "./api.js";
import { update } from "./state.js";

const drafts = new Map();

export const saving = (key) => drafts.has(key);

/** The value to show: the one that is being saved, or else the `saved` one. */
export const drafted = (key, saved) => (drafts.has(key) ? drafts.get(key) : saved);

/** Shows `value` at once. Saves go one at a time, and only the newest value waits. A refusal brings back the saved one. */
export async function saveDraft(key, value, save) {
  const underWay = saving(key);
  drafts.set(key, value);
  update({});
  if (underWay) return;
  for (let sent; sent !== drafts.get(key); ) {
    sent = drafts.get(key);
    await save(sent);
  }
  drafts.delete(key);
  update({});
}

export const chosen = (status, key) => drafted(key, status.choices[key]);
export const chooseDraft = (key, value) => saveDraft(key, value, (newest) => choose({ [key]: newest }));
