// The note on the player's last move: a command's answer, notices, or a failure with its remedy.

import { fill, find, h } from "../common/dom.js";
import { language, t } from "../common/words.js";
import { iconButton, once } from "./icons.js";
import { play } from "./play.js";

/** @type {HTMLElement} */
const view = find("#note");
let shown = { note: play.note, language: language() };

function showNote() {
  const { note } = play;
  if (note === shown.note && language() === shown.language) return;
  shown = { note, language: language() };
  view.hidden = !note;
  if (!note) return fill(view);
  view.classList.toggle("failure", Boolean(note.retry));
  // The proxy has sanitised it, and the page's own policy allows no inline code.
  const words = h(
    "div",
    { class: "grow prose", tabIndex: 0, ...(note.html ? { innerHTML: note.html } : {}) },
    note.text,
  );
  // Following a link in this tab would leave the story.
  for (const link of words.querySelectorAll("a")) link.target = "_blank";
  if (note.isNotice) for (const notice of words.children) notice.prepend(h("b", {}, t("story-notice")), " ");
  const retry = note.retry && h("button", { onclick: once(note.retry) }, t("story-try-again"));
  const dismiss = iconButton("close", t("story-dismiss"), () => play.setNote(null));
  fill(view, words, retry, dismiss);
}

play.addEventListener("change", showNote);
