// An item as it stands in a list.

import { h } from "../../common/dom.js";
import { path } from "../shell/api.js";
import { when } from "../widgets/format.js";
import { row } from "../widgets/layout.js";
import { sizeOf, subtitleOf } from "./kinds.js";
import { picture } from "./picture.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

const TILE_WIDTH = 320;

/** @type {(card: Dict) => HTMLElement[]} What a card's tile holds: its portrait and its caption. */
export const tileFace = (card) => [
  picture(card, TILE_WIDTH),
  h(
    "div",
    {},
    h("div", { class: "clip" }, card.name),
    h("div", { class: "muted clip", title: subtitleOf(card) }, subtitleOf(card)),
  ),
];

/** @type {(card: Dict) => HTMLElement} A tile that leads to the card's page. */
export const cardTile = (card) => h("a", { class: "tile panel", href: path`#/library/${card.id}` }, tileFace(card));

/** @type {(item: Dict) => HTMLElement} A line that leads to the item's page. */
export const itemLine = (item) =>
  h(
    "a",
    { class: "line", href: path`#/library/${item.id}` },
    row(h("strong", { class: "grow clip" }, item.name), h("span", { class: "muted" }, sizeOf(item))),
    h("div", { class: "muted clip" }, `${subtitleOf(item)} · ${when(item.saved_ms)}`),
  );
