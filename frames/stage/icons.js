// Buttons with a small picture.

import { h } from "../common/dom.js";

const SVG = "http://www.w3.org/2000/svg";
/** Lines on a grid of 24 by 24. */
const PATHS = {
  previous: "M14.5 6l-6 6 6 6",
  next: "M9.5 6l6 6-6 6",
  latest: "M12 5v14M6 13l6 6 6-6",
  regenerate: "M19 12a7 7 0 1 1-2.5-5.4M17.5 3v4.5H13",
  continue: "M4 12h15M13.5 6.5L19 12l-5.5 5.5",
  edit: "M5 19l1-4.5L16 4.5 19.5 8l-10 10zM13.5 7l3.5 3.5",
  delete: "M5 7h14M9.5 7V4.5h5V7M7 7l1 12.5h8L17 7",
  hide: "M3 12q9-11 18 0q-9 11-18 0zM5 5l14 14",
  unhide: "M3 12q9-11 18 0q-9 11-18 0zM12 9.5a2.5 2.5 0 1 0 .01 0",
  close: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  greetings: "M12 7q-3-3-8.5-2v13q5.5-1 8.5 2q3-3 8.5-2V5Q15 4 12 7v13",
  group: "M9 5a3 3 0 1 0 .01 0M3 19q1-5 6-5t6 5M15.5 5.5a3 3 0 0 1 0 5.5M17.5 14.5q3 1 3.5 4.5",
  speaking: "M4 9.5v5h3.5l4.5 4v-13l-4.5 4zM15.5 9q2 3 0 6M18.5 6.5q4 5.5 0 11",
  muted: "M4 9.5v5h3.5l4.5 4v-13l-4.5 4zM16 9.5l5 5M21 9.5l-5 5",
  roll: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM12 7.5l4.5 8h-9zM12 3v4.5M20 16.5l-3.5-1M4 16.5l3.5-1",
  undo: "M8.5 5L4 9.5 8.5 14M4 9.5h10.5a5 5 0 0 1 0 10H11",
  redo: "M15.5 5L20 9.5 15.5 14M20 9.5H9.5a5 5 0 0 0 0 10H13",
  save: "M6.5 4h11v16L12 16l-5.5 4z",
  map: "M7 8.5v7M7 3.5a2.5 2.5 0 1 0 .01 0M7 15.5a2.5 2.5 0 1 0 .01 0M17 5.5a2.5 2.5 0 1 0 .01 0M17 10.5q-1 3.5-10 3.5",
  locked: "M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11",
  unlocked: "M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 0 1 6.6-1.6",
  details: "M4 5h16v14H4zM14.5 5v14",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @type {(name: IconName) => SVGElement} */
export function icon(name) {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("class", "icon");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return picture;
}

/** @type {(act: () => unknown) => (click: MouseEvent) => unknown} Passes over the second half of a double click. */
export const once = (act) => (click) => click.detail <= 1 && act();

/** @type {(name: IconName, label: string, onclick: () => unknown) => HTMLButtonElement} */
export const iconButton = (name, label, onclick) =>
  h("button", { class: "quiet", title: label, "aria-label": label, onclick }, icon(name));

/** @type {(name: IconName, act: () => unknown) => HTMLButtonElement} Returns a button whose words `relabel` gives it. */
export const labelledButton = (name, act) => h("button", { class: "quiet", onclick: once(act) }, icon(name), h("span"));

/** @type {(button: HTMLElement, label: string) => void} Gives a button of either kind other words. */
export function relabel(button, label) {
  const words = button.querySelector("span");
  if (!words) Object.assign(button, { title: label, ariaLabel: label });
  // New text under a press would lose it.
  else if (words.textContent !== label) words.textContent = label;
}
