// Saving a part of a Session, which turns go on changing while its form is open.

import { RequestError } from "../../common/request.js";
import { draft, saveUnlessStale } from "../forms/draft.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {(one: unknown, other: unknown) => boolean} */
const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/**
 * These routes have no ETag, so the part is read again before each save, and its content is its version.
 * @param {object} options
 * @param {Dict} options.value As it was loaded. The form changes it in place.
 * @param {() => Promise<Dict>} options.read
 * @param {(changed: Dict, stored: Dict) => Promise<unknown>} options.write Gets only the members that differ.
 * @param {string} options.label
 */
export function sessionDraft({ value, read, write, label }) {
  let version = JSON.stringify(value);
  const load = async () => {
    const stored = await read();
    return { value: stored, version: JSON.stringify(stored) };
  };
  const put = async (/** @type {string} */ expected) => {
    const stored = await read();
    if (JSON.stringify(stored) !== expected) throw new RequestError("it has changed meanwhile", 412);
    await write(Object.fromEntries(Object.entries(value).filter(([name, own]) => !isSame(own, stored[name]))), stored);
    version = (await load()).version;
    return "Saved. It counts from the next reply on.";
  };
  return draft({ read: () => value, save: () => saveUnlessStale({ put, version, value, load }), label });
}
