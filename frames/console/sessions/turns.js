// The inspector: what went into one reply, and what it changed.

import { fill, h } from "../../common/dom.js";
import { choiceField } from "../forms/fields.js";
import { lorePanel } from "../inspector/lore.js";
import { pieceNamer } from "../inspector/pieces.js";
import { problemsPanel } from "../inspector/problems.js";
import { promptView } from "../inspector/prompt.js";
import { recallPanel } from "../inspector/recall.js";
import { api, listOf, path } from "../shell/api.js";
import { action } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";
import { percent, sentence } from "../widgets/format.js";
import { whenSettled } from "../widgets/latest.js";
import { bullets, note, panel, row, stack, table } from "../widgets/layout.js";
import { chart } from "./chart.js";
import { figures } from "./totals.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {(piece: string) => string} Namer */

const MOST_VALUE_LENGTH = 300;
const TURNS_PER_PAGE = 200;

/** @type {(session: Dict, node: number) => Promise<Dict>} Fetches one node. */
const nodeOf = ({ id }, node) => api(path`sessions/${id}/nodes/${node}`);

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
  const nameOf = pieceNamer({ prompt: turn?.prompt, lore: turn?.lore });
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
 * @param {number | undefined} first The node to show first. Unset is the last turn.
 */
export async function turnsView(session, first) {
  const { id, turn_count: turnCount } = session;
  if (first === undefined && turnCount === 0) return note("No model has been called in this Session yet.");
  const overview = stack();
  const shown = h("div");
  /** @type {Dict[]} The page that is drawn. */
  let turns = [];
  /** @type {number} */
  let chosen;
  const load = whenSettled(async () => details(session, await nodeOf(session, chosen)), {
    show: (content) => fill(shown, content),
    fail: (error) => fill(shown, h("p", { class: "error" }, sentence(error.message))),
    pauseMs: 0,
  });

  /** @param {number} number Fetches this turn's page, and returns its node. Pages are counted back from the last turn. */
  async function turnTo(number) {
    const last = turnCount - Math.floor((turnCount - number) / TURNS_PER_PAGE) * TURNS_PER_PAGE;
    const offset = Math.max(0, last - TURNS_PER_PAGE);
    turns = await listOf(path`sessions/${id}/turns?offset=${offset}&limit=${last - offset}`);
    return turns.find((turn) => turn.number === number)?.node;
  }

  /** @type {(label: string, number: number) => HTMLElement | false} Returns a button to a turn, if there is such a one. */
  const pageButton = (label, number) =>
    number >= 1 && number <= turnCount && action(label, async () => choose(await turnTo(number)));

  /** @param {number} node */
  function choose(node) {
    chosen = node;
    /** @type {[number, string][]} */
    const choices = turns.map((turn) => [turn.node, `${turn.number}. ${turn.preview}`]);
    if (!turns.some((turn) => turn.node === node)) choices.unshift([node, "The message being inspected"]);
    refill(
      overview,
      turns.length > 1 && chart(turns, turnCount, choose),
      h("div", { class: "narrow" }, choiceField("Turn", { get: () => chosen, set: choose }, choices)),
      turns.length < turnCount &&
        row(pageButton("Earlier turns", turns[0].number - 1), pageButton("Later turns", turns.at(-1)?.number + 1)),
    );
    load();
  }

  const number = first === undefined ? turnCount : (await nodeOf(session, first)).turn;
  const reply = await turnTo(number ?? turnCount);
  choose(first ?? reply);
  return stack(overview, shown);
}
