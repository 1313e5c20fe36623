// One node of a Session: its state, and the prompt that led to it.

import { h, stateView } from "../common/dom.js";
import { api, path } from "./api.js";
import { panel } from "./widgets.js";

/** @typedef {Record<string, any>} Dict */

/** @type {(rows: import("../common/dom.js").Child[][]) => HTMLElement} */
const table = (rows) =>
  h(
    "table",
    {},
    h(
      "tbody",
      {},
      rows.map((cells) =>
        h(
          "tr",
          {},
          cells.map((cell) => h("td", {}, cell)),
        ),
      ),
    ),
  );

/** @type {(node: Dict, state: Dict) => HTMLElement | false} */
function statePanel({ changes, amendments }, { stat_data: data }) {
  const all = [
    ...changes,
    ...amendments.flatMap((/** @type {Dict} */ { by, changes }) =>
      changes.map((/** @type {Dict} */ change) => ({ ...change, by })),
    ),
  ];
  const rows = all.map(({ path, value, by }) => [
    h("code", {}, path.slice(path[1] === "stat_data" && path.length > 2 ? 2 : 0).join(".")),
    value === undefined ? "removed" : JSON.stringify(value).slice(0, 300),
    by && `by ${by}`,
  ]);
  return (
    Boolean(data || rows.length > 0) &&
    panel(
      "State",
      data && h("div", { class: "scrolls" }, stateView(data)),
      rows.length > 0 && [h("h3", {}, "Changed here"), table(rows)],
    )
  );
}

/** @type {(turn: Dict) => HTMLElement} */
function promptPanel({
  number,
  prompt,
  lore,
  usage,
  repeated_share: share,
  broken_by: breaker,
  exact,
  upstream,
  model,
}) {
  const nameOf = (/** @type {string} */ piece) =>
    lore.find((/** @type {Dict} */ entry) => entry.piece === piece)?.title ?? piece;
  const part = (/** @type {Dict} */ { piece, zone, lead, text }) =>
    h(
      "pre",
      { class: `part ${zone} ${piece === breaker ? "breaker" : ""}`, title: `${zone}: ${nameOf(piece)}` },
      lead,
      text,
    );
  const cached =
    usage.cached_tokens === null
      ? "Cached tokens unknown."
      : `${usage.cached_tokens} of ${usage.prompt_tokens} tokens cached.`;
  return panel(
    `Prompt of turn ${number}`,
    h(
      "p",
      {},
      `${cached} ${Math.round(100 * share)}% repeats the request before it`,
      breaker ? ["; the first difference is ", h("strong", {}, nameOf(breaker)), "."] : ".",
    ),
    !exact &&
      h(
        "p",
        { class: "error" },
        "This is rebuilt from the record, and differs from what was sent. The proxy may have been upgraded since.",
      ),
    h(
      "div",
      { class: "row muted" },
      ["prefix", "history", "tail"].map((zone) => h("span", { class: `key ${zone}` }, zone)),
      h("span", {}, `${upstream} / ${model}`),
    ),
    h(
      "div",
      { class: "scrolls" },
      prompt.flatMap((/** @type {Dict} */ { role, parts }) => [h("h3", {}, role), ...parts.map(part)]),
    ),
  );
}

/** @type {(lore: Dict[]) => HTMLElement} */
function lorePanel(lore) {
  const rows = (/** @type {boolean} */ active) =>
    lore
      .filter((entry) => entry.active === active)
      .map(({ title, reason }) => [title, h("span", { class: "muted" }, reason)]);
  return panel(
    `Lore: ${rows(true).length} of ${lore.length} in`,
    table(rows(true)),
    rows(false).length > 0 && h("details", {}, h("summary", {}, "Left out"), table(rows(false))),
  );
}

/**
 * @param {string} session
 * @param {Dict} node
 */
export async function inspect(session, node) {
  const [state, turn] = await Promise.all([
    api(path`sessions/${session}/state?node=${node.id}`),
    node.turn && api(path`sessions/${session}/turns/${node.turn}`),
  ]);
  const problems = node.problems.map((/** @type {Dict} */ { piece, category, detail }) => [
    h("code", {}, piece),
    h("span", { class: "badge" }, category),
    detail,
  ]);
  return [
    node.text && panel(node.role === "user" ? "Message" : "Reply", h("div", { class: "text" }, node.text)),
    problems.length > 0 && panel("Problems", table(problems)),
    statePanel(node, state),
    turn && promptPanel(turn),
    turn?.lore.length > 0 && lorePanel(turn.lore),
  ];
}
