// One of several views at a time.

import { fill, h } from "../../common/dom.js";
import { sentence } from "./format.js";

/** @typedef {import("../../common/dom.js").Child} Child */

/**
 * A view is drawn each time that it is chosen, so it never shows what another has changed since.
 * @param {Record<string, () => Child | Child[] | Promise<Child | Child[]>>} views By title.
 * @param {{mayLeave?: () => Promise<boolean>}} [options] For views that hold unsaved changes of their own.
 */
export function tabs(views, { mayLeave } = {}) {
  const body = h("div", { class: "stack", role: "tabpanel" });
  const buttons = Object.keys(views).map((title) => {
    const onclick = async () => (!mayLeave || (await mayLeave())) && choose(title);
    return h("button", { type: "button", role: "tab", onclick }, title);
  });
  let chosen = Object.keys(views)[0];

  /** With no title, it draws the current view again. */
  async function choose(title = chosen) {
    chosen = title;
    for (const button of buttons) button.ariaSelected = String(button.textContent === title);
    const failed = (/** @type {Error} */ error) => h("p", { class: "error", role: "alert" }, sentence(error.message));
    const content = await (async () => views[title]())().catch(failed);
    if (chosen !== title) return;
    const hadFocus = body.contains(document.activeElement);
    fill(body, content);
    if (hadFocus) buttons.find((button) => button.textContent === title)?.focus();
  }

  choose();
  return { element: h("div", { class: "stack" }, h("div", { class: "tabs", role: "tablist" }, buttons), body), choose };
}
