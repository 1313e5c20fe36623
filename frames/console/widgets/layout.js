// The boxes that pages are made of.

import { h } from "../../common/dom.js";

/** @typedef {import("../../common/dom.js").Child} Child */

/** @type {(title: string, ...content: (Child | Child[])[]) => HTMLElement} */
export const panel = (title, ...content) => h("section", { class: "panel" }, h("h2", {}, title), ...content);

/** @type {(title: string, ...actions: (Child | Child[])[]) => HTMLElement} */
export const heading = (title, ...actions) => h("div", { class: "row heading" }, h("h1", {}, title), ...actions);

/** @type {(...content: (Child | Child[])[]) => HTMLElement} */
export const stack = (...content) => h("div", { class: "stack" }, ...content);

/** @type {(...content: (Child | Child[])[]) => HTMLElement} */
export const row = (...content) => h("div", { class: "row" }, ...content);

/** @type {(...content: (Child | Child[])[]) => HTMLElement} A quiet paragraph that explains. */
export const note = (...content) => h("p", { class: "muted" }, ...content);

/** @type {(text: string, kind?: string) => HTMLElement} */
export const badge = (text, kind = "") => h("span", { class: `badge ${kind}` }, text);

/** @type {(items: (Child | Child[])[]) => HTMLElement} */
export function bullets(items) {
  const lines = items.map((item) => h("li", {}, item));
  return h("ul", { class: "bullets" }, lines);
}

/** @type {(rows: Child[][]) => HTMLElement} */
export function table(rows) {
  const line = (/** @type {Child[]} */ cells) => h("tr", {}, ...cells.map((cell) => h("td", {}, cell)));
  return h("table", {}, h("tbody", {}, rows.map(line)));
}

/**
 * A section that is drawn when it is first opened.
 * @param {Child | Child[]} summary
 * @param {() => Child | Child[] | Promise<Child | Child[]>} draw
 */
export function folded(summary, draw) {
  const details = h("details", {}, h("summary", {}, summary));
  const failed = (/** @type {Error} */ error) => h("p", { class: "error" }, error.message);
  const open = async () => details.append(stack(await Promise.resolve(draw()).catch(failed)));
  details.addEventListener("toggle", open, { once: true });
  return details;
}
