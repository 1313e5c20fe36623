// Sessions: the list, and one Session's tree and chart.

import { toast } from "../common/dialogs.js";
import { emptyState, fill, h } from "../common/dom.js";
import { api, download, path } from "./api.js";
import { inspect } from "./inspector.js";
import { action, deleteButton, heading, panel, when } from "./widgets.js";

/** @typedef {Record<string, any>} Dict */

const PAGE_SIZE = 50;

export async function sessionsPage() {
  const list = h("div", { class: "lines" });
  const line = (/** @type {Dict} */ { id, profile, used_ms, preview }) =>
    h(
      "a",
      { class: "line panel", href: path`#/sessions/${id}` },
      h("div", { class: "row" }, h("span", { class: "grow" }, profile), h("span", { class: "muted" }, when(used_ms))),
      h("div", { class: "muted clip" }, preview),
    );
  const load = async () => {
    const { data } = await api(path`sessions?offset=${list.childElementCount}&limit=${PAGE_SIZE}`);
    list.append(...data.map(line));
    more.hidden = data.length < PAGE_SIZE;
  };
  const more = action("Show more", load);
  await load();
  return [
    heading("Sessions"),
    list.childElementCount > 0
      ? list
      : emptyState("No Sessions yet", "Pick a profile as the model in your chat client, and say hello."),
    more,
  ];
}

/**
 * The newest line of play runs straight down, and the branches that were left are indented.
 * @param {Dict[]} nodes
 * @param {(node: Dict) => HTMLElement} button
 */
function tree(nodes, button) {
  const children = Map.groupBy(nodes, ({ parent }) => parent);
  /** @type {Map<number, number>} For each node, the position of the newest one at or below it. */
  const recency = new Map();
  nodes.reduceRight((_, { id, parent }, position) => {
    recency.set(id, recency.get(id) ?? position);
    return recency.set(parent, Math.max(recency.get(parent) ?? 0, recency.get(id) ?? 0));
  }, {});
  /** @type {(first: Dict) => HTMLElement} */
  function branch(first) {
    const list = h("ol", { class: "tree" });
    for (let /** @type {Dict | undefined} */ node = first; node;) {
      /** @type {Dict[]} */
      const below = (children.get(node.id) ?? []).toSorted(
        (a, b) => Number(recency.get(a.id)) - Number(recency.get(b.id)),
      );
      const next = below.pop();
      list.append(h("li", {}, button(node), below.map(branch)));
      node = next;
    }
    return list;
  }
  return branch(nodes[0]);
}

/**
 * Where the provider reports no cached tokens, the share that repeats the last request stands in.
 * @param {Dict[]} turns
 * @param {(node: number) => void} choose
 */
function chart(turns, choose) {
  const sizes = turns.map(({ usage, prompt_bytes }) => usage.prompt_tokens ?? Math.round(prompt_bytes / 4));
  const tallest = sizes.reduce((a, b) => Math.max(a, b), 1);
  const bars = turns.map(({ number, node, usage, repeated_share }, index) => {
    const [isEstimated, size] = [usage.cached_tokens === null, sizes[index]];
    const cached = usage.cached_tokens ?? Math.round(size * repeated_share);
    const title = `Turn ${number}: ${isEstimated ? "about " : ""}${cached} tokens cached, ${size - cached} fresh`;
    const bar = h("button", {
      title,
      "aria-label": title,
      class: isEstimated ? "estimated" : "",
      onclick: () => choose(node),
    });
    bar.style.height = `${(100 * size) / tallest}%`;
    bar.style.setProperty("--cached", `${(100 * cached) / size}%`);
    return bar;
  });
  const caveat =
    turns.some(({ usage }) => usage.cached_tokens === null) &&
    h("span", {}, "Pale bars are estimates: the provider gave no figure.");
  return panel(
    "Tokens per turn",
    h(
      "div",
      { class: "row muted" },
      h("span", { class: "key cached" }, "cached"),
      h("span", { class: "key fresh" }, "fresh"),
      caveat,
    ),
    h("div", { class: "chart" }, bars),
  );
}

/** @param {string} id */
export async function sessionPage(id) {
  const session = await api(path`sessions/${id}`);
  const [details, buttons] = [h("div", { class: "stack" }), new Map()];
  let chosen = session.newest;
  const choose = async (/** @type {number} */ node) => {
    chosen = node;
    buttons.forEach((button, own) => (button.ariaCurrent = own === node ? "true" : null));
    const content = await inspect(
      id,
      session.nodes.find((/** @type {Dict} */ own) => own.id === node),
    ).catch(toast);
    if (chosen === node && content) fill(details, content);
  };
  const button = (/** @type {Dict} */ { id, parent, role, text, turn, origin, unseen, problems }) => {
    const badges = [
      unseen && "stage",
      ["edited", "unfinished"].includes(origin) && origin,
      problems.length > 0 && "problem",
      turn && `turn ${turn}`,
    ];
    const label = h("span", { class: "grow clip" }, parent === null ? "Start" : text.slice(0, 120) || "(no text)");
    buttons.set(
      id,
      h(
        "button",
        { class: role, onclick: () => choose(id) },
        label,
        badges.map((badge) => badge && h("span", { class: "badge" }, badge)),
      ),
    );
    return buttons.get(id);
  };
  const outline = h("div", { class: "scrolls" }, tree(session.nodes, button));
  await choose(chosen);
  requestAnimationFrame(() => (outline.scrollTop = outline.scrollHeight));
  return [
    heading(
      session.profile,
      h("a", { class: "button", href: session.stage_url, target: "_blank", rel: "noreferrer" }, "Open the stage"),
      action("Export JSONL", () => download(path`sessions/${id}/export?node=${chosen}`)),
      deleteButton(
        "this Session",
        "Its history and state are lost. A client that goes on begins a new Session from its own copy.",
        path`sessions/${id}`,
        "#/sessions",
      ),
    ),
    session.turns.length > 0 && chart(session.turns, choose),
    h(
      "div",
      { class: "columns" },
      panel(
        "Tree",
        h("p", { class: "muted" }, "To go on in another chat: ", h("code", {}, `/rp resume ${id}`)),
        outline,
      ),
      details,
    ),
  ];
}
