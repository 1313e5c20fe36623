// The inspector: what went into one reply, and what it changed.

import { fill, h } from "../../common/dom.js";
import { choiceField } from "../forms/fields.js";
import { lorePanel } from "../inspector/lore.js";
import { pieceNamer } from "../inspector/pieces.js";
import { problemsPanel } from "../inspector/problems.js";
import { promptView } from "../inspector/prompt.js";
import { recallPanel } from "../inspector/recall.js";
import { api, path } from "../shell/api.js";
import { refill } from "../widgets/focus.js";
import { percent, sentence } from "../widgets/format.js";
import { whenSettled } from "../widgets/latest.js";
import { bullets, note, panel, stack, table } from "../widgets/layout.js";
import { chart } from "./chart.js";
import { figures } from "./totals.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {(piece: string) => string} Namer */

const MOST_VALUE_LENGTH = 300;

/** @type {(node: Dict) => HTMLElement | false} */
function changesPanel({ changes, amendments }) {
  const later = amendments.flatMap((/** @type {Dict} */ { by, changes }) =>
    changes.map((/** @type {Dict} */ change) => ({ ...change, by })),
  );
  const rows = [...changes, ...later].map(({ path, value, by }) => [
    h("code", {}, path.slice(path[1] === "stat_data" && path.length > 2 ? 2 : 0).join(".")),
    value === undefined ? "removed" : JSON.stringify(value).slice(0, MOST_VALUE_LENGTH),
    by && `afterwards, by ${by}`,
  ]);
  return rows.length > 0 && panel("Changes to the state", table(rows));
}

/** @type {(turn: Dict, nameOf: Namer) => HTMLElement} */
function summaryPanel(turn, nameOf) {
  const { number, upstream, model, usage, repeated_share: share, broken_by: breaker, adjustments = [] } = turn;
  const cause = breaker
    ? [" The cache ends at ", h("strong", {}, nameOf(breaker)), ", the first thing that differs."]
    : [];
  return panel(
    `Turn ${number}`,
    note(`${model}, through ${upstream}`),
    figures({ ...turn, ...usage }),
    share > 0 && h("p", {}, `${percent(share)} of this prompt repeats the one before.`, cause),
    adjustments.length > 0 && [h("h3", {}, "Changed to suit this model"), bullets(adjustments.map(sentence))],
  );
}

/** @type {(session: Dict, node: Dict) => Promise<HTMLElement>} */
async function details(session, node) {
  const turn = node.turn && (await api(path`sessions/${session.id}/turns/${node.turn}`));
  const nameOf = pieceNamer({ nodes: session.nodes, lore: turn?.lore });
  const facts = stack(
    turn ? summaryPanel(turn, nameOf) : note("No model was called for this message, so it has no prompt."),
    problemsPanel(node.problems, nameOf),
    changesPanel(node),
    turn && [lorePanel(turn), recallPanel(turn)],
    panel("As the model wrote it", h("div", { class: "text" }, node.text)),
  );
  if (!turn) return facts;
  const caveat =
    !turn.exact &&
    h(
      "p",
      { class: "error" },
      "This was rebuilt, and differs from what was sent. The proxy may have been upgraded since.",
    );
  return h(
    "div",
    { class: "columns" },
    facts,
    panel("Prompt", caveat, promptView(turn.prompt, nameOf, turn.broken_by)),
  );
}

/**
 * @param {Dict} session
 * @param {import("./branches.js").Branches} branches
 * @param {number | undefined} first The node to show first. Unset is the last turn.
 */
export function turnsView(session, branches, first) {
  let chosen = first ?? session.turns.at(-1)?.node;
  if (chosen === undefined) return note("No model has been called in this Session yet.");
  const menu = h("div", { class: "narrow" });
  const shown = h("div");
  const load = whenSettled(() => details(session, branches.byId.get(chosen) ?? {}), {
    show: (content) => fill(shown, content),
    fail: (error) => fill(shown, h("p", { class: "error" }, sentence(error.message))),
    pauseMs: 0,
  });
  /** @type {[number, string][]} */
  const choices = session.turns.map((/** @type {Dict} */ { number, node }) => [
    node,
    `${number}. ${branches.byId.get(node)?.text.slice(0, 60)}`,
  ]);
  if (!choices.some(([node]) => node === chosen)) choices.unshift([chosen, "A message with no turn"]);

  /** @param {number} node */
  function choose(node) {
    chosen = node;
    refill(menu, choiceField("Turn", { get: () => chosen, set: choose }, choices));
    load();
  }

  choose(chosen);
  return stack(session.turns.length > 1 && chart(session.turns, choose), menu, shown);
}
