// The proxy's own panel and its suggested lines, as the stage and an embed draw them. Every value is text.

import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { once } from "./icons.js";

/** @typedef {import("./schemas.d.ts").Schemas["PanelRow"]} Row */
/** @typedef {(row: Row) => HTMLElement | null} RowButton */

/**
 * @param {import("./schemas.d.ts").Schemas["GamePanel"]} panel
 * @param {RowButton} [buttonOf] Returns the button that ends a row, if it has one.
 */
export function gamePanel({ rows, changes }, buttonOf = () => null) {
  const headings = rows.filter(({ form }) => form === "heading");
  const others = rows.filter(({ form }) => form !== "heading");
  return h(
    "section",
    { class: "game-panel", "aria-label": t("game-panel") },
    headings.length > 0 &&
      h(
        "div",
        { class: "game-scene" },
        headings.map((row) => h("span", { class: mark(row), title: row.label }, row.text, buttonOf(row))),
      ),
    others.length > 0 &&
      h(
        "dl",
        {},
        others.map((row) => h("div", {}, h("dt", {}, row.label), h("dd", {}, valueOf(row), buttonOf(row)))),
      ),
    changes.length > 0 && h("p", { class: "game-changes" }, changes.join(" · ")),
  );
}

/**
 * @param {string[]} lines
 * @param {(line: string) => unknown} pick
 */
export function choiceButtons(lines, pick) {
  const buttons = lines.map((line, index) =>
    h("button", { onclick: once(() => pick(line)) }, h("b", {}, index + 1), h("span", {}, line)),
  );
  return h("div", { class: "game-choices", role: "group", "aria-label": t("game-choices") }, buttons);
}

/** @param {{isChanged: boolean}} shown */
const mark = ({ isChanged }) => (isChanged ? "is-changed" : "");

/** @param {Row} row */
function valueOf(row) {
  const text = h("span", { class: mark(row) }, row.text);
  if (row.form === "list") return h("ul", {}, row.items.map(chip));
  if (row.form !== "bar") return text;
  return h("span", { class: "game-bar" }, h("progress", { value: row.level, "aria-label": row.label }), text);
}

/** @param {Row["items"][number]} item */
function chip(item) {
  const { name, note, isFinished } = item;
  return h("li", { class: mark(item) }, isFinished ? h("s", {}, name) : name, note ? [" ", h("i", {}, note)] : null);
}
