// A document that is being changed, and the bar that saves it.

import { ask } from "../../common/dialogs.js";
import { fill, h } from "../../common/dom.js";
import { RequestError } from "../../common/request.js";
import { guardChanges } from "../shell/unsaved.js";
import { action } from "../widgets/buttons.js";
import { sentence } from "../widgets/format.js";
import { note } from "../widgets/layout.js";
import { differenceView } from "./code.js";

/**
 * @param {object} options
 * @param {() => unknown} options.read What would be saved.
 * @param {() => Promise<string | undefined>} options.save Gives what to tell the user, or nothing if they gave up.
 * @param {string} [options.label]
 */
export function draft({ read, save, label = "Save" }) {
  let saved = JSON.stringify(read());
  const status = h("span", { class: "grow muted", role: "status" });
  const fault = () => button.closest("form")?.querySelector(".blocks-saving")?.textContent;
  /** @type {ReturnType<typeof fault>} A new form can begin with one, which is no work to lose. */
  let firstFault;
  const isChanged = () => JSON.stringify(read()) !== saved || Boolean(fault() && fault() !== firstFault);

  async function trySaving() {
    if (!button.closest("form")?.reportValidity()) return;
    const sent = JSON.stringify(read());
    try {
      if (fault()) throw new Error(fault());
      const message = await save();
      if (!message) return;
      saved = sent;
      fill(status, isChanged() ? "Unsaved changes" : message);
    } catch (error) {
      fill(status, h("span", { class: "error" }, `Not saved. ${sentence(/** @type {Error} */ (error).message)}`));
    }
  }

  const button = action(label, trySaving, { class: "primary" });
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    button.click();
  };
  const onsubmit = (/** @type {Event} */ event) => event.preventDefault();
  guardChanges(isChanged);
  return {
    isChanged,
    /** Whether the form's controls may be drawn again, which would lose text that is not yet valid. */
    mayRedraw: async () => !fault() || (await ask("Discard what is not valid?", fault(), ["Discard"])) !== null,
    /** Call it after each change. */
    touch: () => fill(status, "Unsaved changes"),
    /** @type {(...content: import("../../common/dom.js").Child[]) => HTMLElement} The content, above the bar. */
    form(...content) {
      const bar = h("div", { class: "row save-bar" }, button, status);
      const form = h("form", { class: "stack", onkeydown, onsubmit }, content, bar);
      firstFault = fault();
      return form;
    },
  };
}

/**
 * Saves over the version that the page loaded. If there is a newer one, the user sees the difference and chooses.
 * @template Answer
 * @param {object} options
 * @param {(version: string) => Promise<Answer>} options.put
 * @param {string} options.version
 * @param {unknown} options.value
 * @param {() => Promise<{version: string, value: unknown}>} options.load
 * @returns {Promise<Answer | undefined>} Nothing if the user chose not to save.
 */
export async function saveUnlessStale({ put, version, value, load }) {
  try {
    return await put(version);
  } catch (error) {
    if (!(error instanceof RequestError && error.status === 412)) throw error;
  }
  const newer = await load();
  const warning = note("It was saved elsewhere after you opened it. Saving yours removes the red and adds the green.");
  const choice = await ask("This has changed meanwhile", [warning, differenceView(newer.value, value)], ["Save mine"]);
  return choice ? put(newer.version) : undefined;
}
