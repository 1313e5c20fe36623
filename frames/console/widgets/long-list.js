// Lists of thousands, drawn as far as they are read, and the box that searches them.

import { h } from "../../common/dom.js";
import { action } from "./buttons.js";

const STEP = 60;

/**
 * A list that asks for more when its end comes into view.
 * @param {string} kind The list's class.
 * @param {(offset: number, limit: number) => HTMLElement[] | Promise<HTMLElement[]>} next
 * @param {HTMLElement[]} first What `next` gives for the offset 0.
 */
function growingList(kind, next, first) {
  const list = h("div", { class: kind }, first);
  const more = action("Show more", async () => {
    const added = await next(list.childElementCount, STEP);
    list.append(...added);
    if (document.activeElement === more) added[0]?.focus();
    more.hidden = added.length < STEP;
  });
  more.hidden = first.length < STEP;
  const onView = (/** @type {IntersectionObserverEntry[]} */ [{ isIntersecting }]) => isIntersecting && more.click();
  new IntersectionObserver(onView, { rootMargin: "400px" }).observe(more);
  return h("div", { class: "stack" }, list, more);
}

/**
 * @template Item
 * @param {string} kind The list's class.
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} draw
 * @param {number} [atLeast] How many to draw at once.
 */
export function longList(kind, items, draw, atLeast = 0) {
  const next = (/** @type {number} */ offset, /** @type {number} */ limit) =>
    items.slice(offset, offset + limit).map((item) => draw(item));
  return growingList(kind, next, next(0, Math.max(STEP, atLeast)));
}

/**
 * Like `longList`, for what the proxy gives a page at a time.
 * @param {string} kind
 * @param {(offset: number, limit: number) => Promise<HTMLElement[]>} next
 * @returns {Promise<HTMLElement | undefined>} Nothing if the list is empty.
 */
export async function pagedList(kind, next) {
  const first = await next(0, STEP);
  return first.length > 0 ? growingList(kind, next, first) : undefined;
}

/** @type {(label: string, onSearch: (query: string) => void, value?: string) => HTMLInputElement} */
export function searchBox(label, onSearch, value = "") {
  const input = h("input", { type: "search", class: "search", placeholder: label, ariaLabel: label, value });
  input.oninput = () => onSearch(input.value);
  return input;
}

/** @type {(query: string, texts: unknown[]) => boolean} Whether every word of the query is in one of the texts. */
export function matches(query, texts) {
  const all = texts.join(" ").toLowerCase();
  const words = query.toLowerCase().split(/\s+/);
  return words.every((word) => all.includes(word));
}
