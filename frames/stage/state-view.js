// The game's state in the drawer.

import { h } from "../common/dom.js";
import { t } from "../common/words.js";

/**
 * Game state as nested lists. Keys that begin with `$` are the card's own bookkeeping.
 * @param {unknown} value
 * @returns {HTMLElement}
 */
export function stateView(value) {
  if (typeof value !== "object" || value === null) return h("span", {}, String(value));
  const members = Object.entries(value).filter(([key]) => !key.startsWith("$"));
  if (members.length === 0) return h("span", { class: "muted" }, t("common-none"));
  if (Array.isArray(value))
    return h(
      "ul",
      { class: "state" },
      value.map((item) => h("li", {}, stateView(item))),
    );
  return h(
    "dl",
    { class: "state" },
    members.map(([key, member]) => h("div", {}, h("dt", {}, key), h("dd", {}, stateView(member)))),
  );
}
