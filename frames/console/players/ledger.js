// The last thirty days of the ledger, as a chart and as sums.

import { fill, h } from "../../common/dom.js";
import { choiceField } from "../forms/fields.js";
import { download, listOf, path } from "../shell/api.js";
import { action } from "../widgets/buttons.js";
import { count, money } from "../widgets/format.js";
import { note, panel, row, table } from "../widgets/layout.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

const DAYS = 30;
const DAY_MS = 24 * 60 * 60 * 1000;

/** @type {(lines: Dict[]) => {tokens: number, cached: number, cost: number}} */
function sumOf(lines) {
  const sum = (/** @type {string} */ name) => lines.reduce((total, line) => total + line[name], 0);
  return { tokens: sum("prompt_tokens") + sum("completion_tokens"), cached: sum("cached_tokens"), cost: sum("cost") };
}

/** @type {(lines: Dict[]) => HTMLElement[]} */
function dailyChart(lines) {
  const days = Array.from({ length: DAYS }, (_, index) =>
    new Date(Date.now() - (DAYS - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
  const byDay = Map.groupBy(lines, ({ day }) => day);
  const sums = days.map((day) => sumOf(byDay.get(day) ?? []));
  const tallest = Math.max(1, ...sums.map(({ tokens }) => tokens));
  const bars = sums.map(({ tokens, cached, cost }, index) => {
    const title = `${days[index]}: ${count(tokens, "token")}, costing ${money(cost)}`;
    const bar = h("span", { title, role: "img", ariaLabel: title });
    bar.style.height = `${(100 * tokens) / tallest}%`;
    bar.style.setProperty("--cached", `${(100 * cached) / Math.max(1, tokens)}%`);
    return bar;
  });
  return [
    h(
      "div",
      { class: "row muted" },
      h("span", { class: "key cached" }, "from the cache"),
      h("span", { class: "key fresh" }, "at full price"),
      `The tallest day has ${count(tallest, "token")}.`,
    ),
    h("div", { class: "chart days" }, bars),
    h("div", { class: "row muted" }, h("span", { class: "grow" }, days[0]), h("span", {}, "today")),
  ];
}

/** @type {(lines: Dict[], column: string) => HTMLElement} */
function sumsBy(lines, column) {
  const nameOf = (/** @type {Dict} */ line) => (line[column] || "no card") + (line.own_key ? " (own key)" : "");
  const sums = [...Map.groupBy(lines, nameOf)].map(([name, own]) => ({ name, ...sumOf(own) }));
  sums.sort((left, right) => right.tokens - left.tokens);
  return table(sums.map(({ name, tokens, cost }) => [name, count(tokens, "token"), money(cost)]));
}

/**
 * @param {string[]} columns What the sums can be listed by.
 * @param {string} [player] Whose lines the admin wants.
 */
export async function ledgerPanel(columns, player) {
  const whose = player ? path`player=${player}` : "";
  const lines = await listOf(`ledger?${whose}`);
  if (lines.length === 0) return panel("The last 30 days", note("No model has been called."));
  const sums = h("div", {}, sumsBy(lines, columns[0]));
  const choices = columns.map((column) => /** @type {[unknown, string]} */ ([column, column]));
  const chooser = choiceField(
    "Sums by",
    { get: () => columns[0], set: (column) => fill(sums, sumsBy(lines, column)) },
    choices,
  );
  const save = action("Download all days as CSV", () => download(`ledger?format=csv&from=1970-01-01&${whose}`));
  return panel("The last 30 days", h("div", { class: "stack" }, dailyChart(lines), chooser, sums, row(save)));
}
