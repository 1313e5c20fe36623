// A prompt, piece by piece.

import { h } from "../../common/dom.js";
import { longList } from "../widgets/long-list.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

const ZONES = { prefix: "the same on every turn", history: "the story so far", tail: "new on every turn" };

/** @type {Record<string, string>} */
const ROLES = { system: "System", user: "User", assistant: "Assistant", tool: "Tool" };

/**
 * @param {Dict[]} messages
 * @param {(piece: string) => string} nameOf
 * @param {string} [breaker] The piece to mark as the first that the cache did not hold.
 */
export function promptView(messages, nameOf, breaker) {
  /** @type {(part: Dict, index: number, parts: Dict[]) => HTMLElement} */
  const partView = ({ piece, zone, text }, index, parts) =>
    h(
      "div",
      { class: `part ${zone} ${piece === breaker ? "breaker" : ""}` },
      !piece.startsWith("message:") && piece !== parts[index - 1]?.piece && h("small", {}, nameOf(piece)),
      h("pre", {}, text),
    );
  const messageView = (/** @type {Dict} */ { role, parts }) =>
    h("div", {}, h("h3", {}, ROLES[role] ?? role), parts.map(partView));
  const keys = Object.entries(ZONES).map(([zone, words]) => h("span", { class: `key ${zone}` }, words));
  return [
    h("div", { class: "row muted" }, keys),
    h(
      "div",
      { class: "scrolls", tabIndex: 0, role: "region", ariaLabel: "Prompt" },
      longList("", messages, messageView),
    ),
  ];
}
