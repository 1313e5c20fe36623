// Asking before unsaved changes are lost.

import { ask } from "../../common/dialogs.js";

/** @type {Set<() => boolean>} */
const checks = new Set();

const hasUnsaved = () => [...checks].some((isChanged) => isChanged());

/** @type {(isChanged: () => boolean) => void} Guards a form until its page is left. */
export function guardChanges(isChanged) {
  checks.add(isChanged);
}

/** @returns {Promise<boolean>} Whether the page may be replaced. If so, its forms are guarded no longer. */
export async function mayLeave() {
  if (hasUnsaved() && !(await ask("Leave without saving?", "Your changes will be lost.", ["Discard changes"]))) {
    return false;
  }
  forgetChanges();
  return true;
}

/** Lets the page be left without a question, as when its subject has been deleted. */
export function forgetChanges() {
  checks.clear();
}

addEventListener("beforeunload", (event) => {
  if (hasUnsaved()) event.preventDefault();
});
