// What a Session or a turn used and cost.

import { h } from "../../common/dom.js";
import { money, percent } from "../widgets/format.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {(label: string, value: string) => HTMLElement} */
const figure = (label, value) => h("div", {}, h("dt", {}, label), h("dd", {}, value));

/** @type {(totals: Dict) => HTMLElement} A figure that the provider did not give is left out. */
export function figures({
  turns,
  prompt_tokens: sent,
  cached_tokens: cached,
  fresh_tokens: fresh,
  completion_tokens: written,
  unreported_tokens: unreported,
  cost,
  saved,
}) {
  const isKnown = (/** @type {unknown} */ value) => typeof value === "number";
  return h(
    "dl",
    { class: "figures" },
    isKnown(turns) && figure("Turns", turns.toLocaleString()),
    sent > 0 && figure("Tokens sent", sent.toLocaleString()),
    sent > 0 && isKnown(cached) && figure("From the cache", percent(Math.min(1, cached / sent))),
    sent > 0 && isKnown(fresh) && figure("Fresh tokens", fresh.toLocaleString()),
    written > 0 && figure("Tokens written", written.toLocaleString()),
    unreported > 0 && figure("Not counted by the provider", `about ${unreported.toLocaleString()} tokens`),
    isKnown(cost) && figure("Cost", money(cost)),
    isKnown(saved) && figure(saved < 0 ? "Paid to fill the cache" : "Saved by the cache", money(Math.abs(saved))),
  );
}
