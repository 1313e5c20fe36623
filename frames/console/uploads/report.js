// An import's progress and outcome. They stay above every page until they are closed.

import { fill, find, h } from "../../common/dom.js";
import { findingsList, otherWarnings } from "../library/findings.js";
import { KINDS } from "../library/kinds.js";
import { path } from "../shell/api.js";
import { action } from "../widgets/buttons.js";
import { count, sentence } from "../widgets/format.js";
import { badge, bullets, folded, note, row } from "../widgets/layout.js";
import { longList } from "../widgets/long-list.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {{items: Dict[], skipped: Dict[], notes: string[], groups: string[], totals?: Dict}} Report */

const OPEN_UP_TO = 5;

/** @type {Record<string, string>} */
const OUTCOMES = { added: "added", revised: "updated", known: "already in the library" };

const label = h("span", { class: "grow clip" });
const bar = h("progress", { ariaLabel: "Import progress" });
const progress = h("div", { class: "panel" }, row(label), bar);

/** @type {() => Report} */
export const emptyReport = () => ({ items: [], skipped: [], notes: [], groups: [] });

/** @type {(text: string, share: number) => void} */
export function showProgress(text, share) {
  label.textContent = text;
  bar.value = share || 0;
  if (progress.isConnected) return;
  fill(find("#uploads"), progress);
  scrollTo(0, 0);
}

/** @type {(items: Dict[], member: string) => Dict} */
const countBy = (items, member) =>
  Object.fromEntries([...Map.groupBy(items, (item) => item[member])].map(([value, group]) => [value, group.length]));

/** @type {(item: Dict) => HTMLElement} */
const itemLine = ({ id, name, kind, outcome }) =>
  row(
    h("a", { href: path`#/library/${id}` }, name),
    h("span", { class: "muted" }, id),
    badge(`${KINDS[kind].noun} ${OUTCOMES[outcome]}`),
  );

/** @type {(item: Dict) => HTMLElement} */
const notedLine = (item) =>
  h(
    "div",
    {},
    itemLine(item),
    item.findings?.length > 0 && findingsList(item.findings),
    bullets(otherWarnings(item).map(sentence)),
  );

/** @type {(skip: Dict) => HTMLElement} */
const skippedLine = ({ path, reason }) => h("p", { class: "error" }, `${path}: ${reason}`);

/** @type {(title: string, things: Dict[], draw: (thing: Dict) => HTMLElement, isOpen?: boolean) => HTMLElement | false} */
function section(title, things, draw, isOpen = things.length <= OPEN_UP_TO) {
  const details = folded(`${title} (${things.length.toLocaleString()})`, () =>
    h("div", { class: "scrolls" }, longList("indented", things, draw)),
  );
  details.open = isOpen;
  return things.length > 0 && details;
}

/** @param {Report} report */
export function showReport({
  items,
  skipped,
  notes,
  groups,
  totals = { ...countBy(items, "outcome"), kinds: countBy(items, "kind") },
}) {
  const outcomes = Object.entries(OUTCOMES).filter(([outcome]) => totals[outcome] > 0);
  const summary = outcomes.map(([outcome, words]) => `${totals[outcome].toLocaleString()} ${words}`);
  if (skipped.length > 0) summary.push(`${skipped.length.toLocaleString()} skipped`);
  const kinds = Object.keys(KINDS).filter((kind) => totals.kinds?.[kind] > 0);
  const contents = kinds.map((kind) => count(totals.kinds[kind], KINDS[kind].noun));
  if (groups.length > 0) contents.push(count(groups.length, "group"));
  const close = () => {
    fill(find("#uploads"));
    find("main").focus();
  };
  const noted = items.filter(({ warnings }) => warnings?.length > 0);
  fill(
    find("#uploads"),
    h(
      "div",
      { class: "panel" },
      row(
        h("strong", { class: "grow", role: "status" }, summary.join(", ") || "There was nothing to import"),
        action("Close", close),
      ),
      contents.length > 0 && note(contents.join(", ")),
      notes.length > 0 && bullets(notes.map(sentence)),
      section("Skipped, and why", skipped, skippedLine),
      section("Imported", items, itemLine),
      section("Worth knowing", noted, notedLine, false),
    ),
  );
}
