// The map of the story's branches and saves, from any of which the player can go on.

import { ask, toast } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { giveCommand } from "./commands.js";
import { settleAllEdits } from "./editing.js";
import { icon } from "./icons.js";
import { play } from "./play.js";
import { goToEnd } from "./scrolling.js";
import { call } from "./story.js";

/** @typedef {import("./schemas.d.ts").Schemas["MapStretch"]} Stretch */
/** @typedef {{option: HTMLInputElement, go: () => Promise<void>}} Stop A point that can be picked. */

/** Deeper branches are set no further in, so that they still fit a phone. */
const MAX_INDENTS = 5;

/** @type {(stops: Stop[], go: Stop["go"], checked?: boolean) => HTMLInputElement} */
function addStop(stops, go, checked = false) {
  const option = h("input", { type: "radio", name: "stop", checked });
  stops.push({ option, go });
  return option;
}

/** @type {(stretch: Stretch, stops: Stop[]) => HTMLElement[]} Returns the row of a stretch, and one for each save. */
function rowsOf({ node, messages, firstLine, lastMessage, saves, isCurrent }, stops) {
  const goOn = async () => (isCurrent ? undefined : play.act("goTo", { node }));
  const words = h(
    "span",
    {},
    firstLine && h("b", {}, firstLine),
    h("span", {}, lastMessage),
    h("small", {}, t("game-map-messages", { count: messages }), isCurrent && h("mark", {}, t("game-map-here"))),
  );
  /** @param {string} name */
  const saveRow = (name) =>
    h(
      "label",
      { class: "map-save" },
      addStop(stops, () => giveCommand(`load ${name}`)),
      icon("save"),
      name,
    );
  return [h("label", {}, addStop(stops, goOn, isCurrent), words), ...saves.map(saveRow)];
}

/** @type {(stretches: Stretch[], stops: Stop[]) => HTMLElement} The story that is played runs straight down. */
function drawMap(stretches, stops) {
  const after = Map.groupBy(stretches.keys(), (place) => stretches[place].parent);
  /** @type {Set<number | null>} */
  const played = new Set();
  /** @type {number | null} */
  let back = stretches.findIndex(({ isCurrent }) => isCurrent);
  for (; back !== null && back >= 0; back = stretches[back].parent) played.add(back);

  /** @type {(first: number[], depth: number) => HTMLElement[]} Returns one line of stretches, with those that leave it. */
  function lineOf(first, depth) {
    const items = [];
    for (let next = first; next.length > 0;) {
      const main = next.find((place) => played.has(place)) ?? next[0];
      for (const other of next.filter((place) => place !== main)) {
        const kind = depth < MAX_INDENTS ? "map-branch" : "map-branch is-deep";
        items.push(h("div", { class: kind }, lineOf([other], depth + 1)));
      }
      items.push(h("div", { class: played.has(main) ? "is-played" : "" }, rowsOf(stretches[main], stops)));
      next = after.get(main) ?? [];
    }
    return items;
  }
  return h(
    "div",
    { class: "map", role: "radiogroup", "aria-label": t("game-map-title") },
    lineOf(after.get(null) ?? [], 0),
  );
}

/** Shows the map, and goes on from the point that the player picks. */
export async function openMap() {
  const stretches = await call("map").catch(toast);
  if (!stretches || document.querySelector("dialog[open]")) return;
  /** @type {Stop[]} */
  const stops = [];
  const picked = () => stops.find(({ option }) => option.checked);
  const body = [h("p", { class: "muted" }, t("game-map-about")), drawMap(stretches, stops)];
  const asking = ask(t("game-map-title"), body, [t("game-map-go")]);
  picked()?.option.focus();
  picked()?.option.scrollIntoView({ block: "center" });
  if (!(await asking) || !(await settleAllEdits())) return;
  goToEnd();
  await picked()?.go();
}
