// Choosing items from a library of thousands.

import { ask } from "../../common/dialogs.js";
import { emptyState, h } from "../../common/dom.js";
import { count } from "../widgets/format.js";
import { searchedList } from "../widgets/searched-list.js";
import { KINDS, subtitleOf } from "./kinds.js";
import { tileFace } from "./listing.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {(item: Dict, properties: Record<string, unknown>) => HTMLElement} A card is offered by its portrait. */
function option(item, properties) {
  if (item.kind === "card") return h("button", { type: "button", class: "tile panel", ...properties }, tileFace(item));
  const subtitle = h("span", { class: "muted" }, subtitleOf(item));
  return h("button", { type: "button", class: "option", ...properties }, item.name, " ", subtitle);
}

/** @type {(kind: string, draw: (item: Dict) => HTMLElement) => Promise<HTMLElement[]>} A search box and its results. */
async function offer(kind, draw) {
  const { search, results } = await searchedList({
    label: "Search",
    route: "library",
    filters: { kind, sort: "name" },
    kind: kind === "card" ? "tiles" : "",
    draw,
    whenEmpty: emptyState(`The library has no ${KINDS[kind].noun}`, "Drop one on any page, or use New in the library."),
    advice: "Try a name, a creator or a tag.",
  });
  results.className = "options";
  // Enter would otherwise answer the dialog.
  search.onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    results.querySelector("button")?.focus();
  };
  return [search, results];
}

/** @type {(kind: string) => Promise<Dict | undefined>} Nothing if the user gives up. */
export async function pickItem(kind) {
  /** @type {Dict | undefined} */
  let picked;
  const draw = (/** @type {Dict} */ item) => {
    const onclick = () => {
      picked = item;
      button.closest("dialog")?.close();
    };
    const button = option(item, { onclick });
    return button;
  };
  await ask(`Choose a ${KINDS[kind].noun}`, await offer(kind, draw), []);
  return picked;
}

/**
 * Lets the user tick any number of cards.
 * @param {string} title
 * @param {string[]} before The ids that are ticked at first.
 * @returns {Promise<string[] | undefined>} The ids in the order that they were ticked, or nothing if the user gives up.
 */
export async function pickCards(title, before) {
  const ticked = new Set(before);
  const tally = h("p", { class: "muted", role: "status" });
  const showTally = () => (tally.textContent = `${count(ticked.size, "card")} chosen`);
  const draw = (/** @type {Dict} */ card) => {
    const onclick = () => {
      if (ticked.has(card.id)) ticked.delete(card.id);
      else ticked.add(card.id);
      button.ariaPressed = String(ticked.has(card.id));
      showTally();
    };
    const button = option(card, { onclick, ariaPressed: String(ticked.has(card.id)) });
    return button;
  };
  showTally();
  const choice = await ask(title, [...(await offer("card", draw)), tally], ["Done"]);
  return choice ? [...ticked] : undefined;
}
