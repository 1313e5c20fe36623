// Which lore is in a prompt, and why.

import { h } from "../../common/dom.js";
import { folded, note, panel, table } from "../widgets/layout.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/**
 * An active entry may still have no text of its own in the prompt.
 * @type {(entry: Dict, isPresent: boolean) => string}
 */
function reasonOf({ active, reason }, isPresent) {
  if (isPresent === active) return reason;
  return `${reason}, but it has no text of its own here: it came out empty, or is shown by an outlet`;
}

/** @type {(turn: Dict) => HTMLElement | false} */
export function lorePanel({ lore, prompt }) {
  const parts = prompt.flatMap((/** @type {Dict} */ message) => message.parts);
  const present = new Set(parts.map((/** @type {Dict} */ part) => part.piece));
  /** @type {Partial<Record<string, Dict[]>>} */
  const {
    sent = [],
    woken = [],
    out = [],
  } = Object.groupBy(lore, ({ piece, active }) => {
    if (present.has(piece)) return "sent";
    return active ? "woken" : "out";
  });
  const rows = (/** @type {Dict[]} */ entries) =>
    table(
      entries.map((entry) => [entry.title, h("span", { class: "muted" }, reasonOf(entry, present.has(entry.piece)))]),
    );
  return (
    lore.length > 0 &&
    panel(
      `Lore: ${sent.length} of ${lore.length} in the prompt`,
      sent.length > 0 ? rows(sent) : note("No entry is in this prompt."),
      woken.length > 0 && [h("h3", {}, "Woken, but not in the prompt"), rows(woken)],
      out.length > 0 && folded(`Left out (${out.length})`, () => rows(out)),
    )
  );
}
