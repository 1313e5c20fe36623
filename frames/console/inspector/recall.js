// The old passages that a turn quoted.

import { h } from "../../common/dom.js";
import { sentence } from "../widgets/format.js";
import { bullets, panel } from "../widgets/layout.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {(turn: Dict) => HTMLElement | false} */
export function recallPanel({ recalled = [] }) {
  const line = (/** @type {Dict} */ { speaker, text, reason }) => [
    h("strong", {}, `${speaker}: `),
    text,
    h("div", { class: "muted" }, sentence(reason)),
  ];
  return (
    recalled.length > 0 && panel("Recalled from earlier", h("div", { class: "scrolls" }, bullets(recalled.map(line))))
  );
}
