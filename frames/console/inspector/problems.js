// The pieces of a turn that failed.

import { h } from "../../common/dom.js";
import { sentence } from "../widgets/format.js";
import { bullets, panel } from "../widgets/layout.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {Record<string, string>} */
const CATEGORIES = {
  syntax: "has a syntax error",
  exception: "threw an error",
  timeout: "ran too long",
  memory: "used too much memory",
  stack: "called itself too deeply",
  output: "wrote too much",
  killed: "had to be stopped",
  import: "could not load what it imports",
  unavailable: "needs something that is not available",
  rejected: "was refused",
  halted: "was skipped, as it ran away on an earlier turn",
};

/** @type {(problems: Dict[], nameOf: (piece: string) => string) => HTMLElement | false} */
export function problemsPanel(problems, nameOf) {
  const line = (/** @type {Dict} */ { piece, category, detail }) => [
    sentence(`${nameOf(piece)} ${CATEGORIES[category] ?? "failed"}`),
    h("div", { class: "muted" }, detail),
  ];
  return problems.length > 0 && panel("Problems", bullets(problems.map(line)));
}
