// Buttons with a small picture.

import { h } from "../common/dom.js";

const SVG = "http://www.w3.org/2000/svg";
/** Lines on a grid of 24 by 24. */
const PATHS = {
  previous: "M14.5 6l-6 6 6 6",
  next: "M9.5 6l6 6-6 6",
  regenerate: "M19 12a7 7 0 1 1-2.5-5.4M17.5 3v4.5H13",
  continue: "M4 12h15M13.5 6.5L19 12l-5.5 5.5",
  edit: "M5 19l1-4.5L16 4.5 19.5 8l-10 10zM13.5 7l3.5 3.5",
  delete: "M5 7h14M9.5 7V4.5h5V7M7 7l1 12.5h8L17 7",
  hide: "M3 12q9-11 18 0q-9 11-18 0zM5 5l14 14",
  unhide: "M3 12q9-11 18 0q-9 11-18 0zM12 9.5a2.5 2.5 0 1 0 .01 0",
  close: "M6.5 6.5l11 11M17.5 6.5l-11 11",
};

/** @type {(name: keyof typeof PATHS) => SVGElement} */
export function icon(name) {
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.setAttribute("aria-hidden", "true");
  picture.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", PATHS[name]);
  return picture;
}

/** @type {(name: keyof typeof PATHS, label: string, onclick: () => unknown) => HTMLButtonElement} */
export const iconButton = (name, label, onclick) =>
  h("button", { class: "quiet", title: label, "aria-label": label, onclick }, icon(name));
