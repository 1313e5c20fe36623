// A list that the proxy searches and pages.

import { emptyState, fill, h } from "../../common/dom.js";
import { listOf } from "../shell/api.js";
import { whenSettled } from "./latest.js";
import { pagedList, searchBox } from "./long-list.js";

const PAUSE_MS = 200;

/**
 * @param {object} options
 * @param {string} options.label The search box's.
 * @param {string} options.route One that takes `q`, `offset` and `limit`.
 * @param {Record<string, string>} [options.filters] Its other parameters.
 * @param {(found: import("../shell/api.js").Dict) => HTMLElement} options.draw
 * @param {HTMLElement} options.whenEmpty What stands in for a list that has nothing, even with no search.
 * @param {string} options.advice What to try when nothing matches.
 * @param {string} [options.kind] The list's class.
 */
export async function searchedList({ label, route, filters, draw, whenEmpty, advice, kind = "lines" }) {
  const results = h("div");
  const load = () => {
    const query = new URLSearchParams({ ...filters, q: search.value.trim() });
    return pagedList(kind, async (offset, limit) =>
      (await listOf(`${route}?${query}&offset=${offset}&limit=${limit}`)).map((found) => draw(found)),
    );
  };
  const show = (/** @type {HTMLElement | undefined} */ list) =>
    fill(results, list ?? (search.value.trim() ? emptyState("Nothing matches", advice) : whenEmpty));
  const fail = (/** @type {Error} */ error) => fill(results, emptyState("The search failed", error.message));
  const search = searchBox(label, whenSettled(load, { show, fail, pauseMs: PAUSE_MS }));
  show(await load());
  return { search, results };
}
