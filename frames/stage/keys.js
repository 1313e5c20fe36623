// The arrow keys: left and right swipe, and up in an empty input box edits the player's last line.

import { find } from "../common/dom.js";
import { swipeBy } from "./moves.js";
import { isAtEnd } from "./scrolling.js";
import { story } from "./story.js";
import { editLastLine } from "./transcript.js";

/** Where the arrows have work of their own. */
const OWN_ARROWS = "input, textarea, select, dialog, aside, table, .window";
/** @type {HTMLTextAreaElement} */
const input = find("#input");

addEventListener("keydown", (event) => {
  const { key, target, altKey, ctrlKey, metaKey, shiftKey, repeat, isComposing, defaultPrevented } = event;
  if (!story.view || altKey || ctrlKey || metaKey || shiftKey || repeat || isComposing || defaultPrevented) return;
  const isInEmptyBox = target === input && input.value === "";
  if (!isInEmptyBox && target instanceof Element && target.closest(OWN_ARROWS)) return;
  if (key === "ArrowUp" && isInEmptyBox) {
    event.preventDefault();
    editLastLine();
  }
  // A reply that is out of sight must not change unnoticed.
  if (key === "ArrowLeft" && isAtEnd()) swipeBy(-1);
  if (key === "ArrowRight" && isAtEnd()) swipeBy(1);
});
