// Setting off what characters say from the narration around it.

import { h } from "../common/dom.js";

/** Each opening quotation mark, with those that close it. Models mix straight and curly ones. */
const CLOSERS = new Map([
  ['"', '"”'],
  ["“", '”"'],
  ["「", "」"],
  ["『", "』"],
]);
const MARKS = /["“”「」『』]/g;
/** Speech ends with its block, whether or not it was closed. */
const BLOCKS = "p, li, td, th, h1, h2, h3, h4, h5, h6, blockquote, pre";

/** @typedef {{closers: string, previous: string}} Reading What would end the open speech, and the last character read. */

/** @type {(mark: string, before: string, after: string) => boolean} A straight mark after a digit is inches. */
const opens = (mark, before, after) => CLOSERS.has(mark) && !(mark === '"' && (/\d/.test(before) || /\s/.test(after)));

/**
 * Returns a text's stretches of narration and of speech.
 * @param {string} text
 * @param {Reading} reading Moved on to the text's end.
 */
function stretchesOf(text, reading) {
  const stretches = [];
  let start = 0;
  for (const { 0: mark, index } of text.matchAll(MARKS)) {
    if (reading.closers.includes(mark)) {
      stretches.push({ isSpeech: true, words: text.slice(start, index + 1) });
      start = index + 1;
      reading.closers = "";
    } else if (!reading.closers && opens(mark, text[index - 1] ?? reading.previous, text[index + 1] ?? "")) {
      stretches.push({ isSpeech: false, words: text.slice(start, index) });
      start = index;
      reading.closers = CLOSERS.get(mark) ?? "";
    }
  }
  stretches.push({ isSpeech: reading.closers !== "", words: text.slice(start) });
  reading.previous = text.at(-1) ?? reading.previous;
  return stretches.filter(({ words }) => words);
}

/** @type {(parent: Node, reading: Reading) => void} */
function markWithin(parent, reading) {
  for (const child of [...parent.childNodes]) {
    if (child instanceof Text) {
      const stretches = stretchesOf(child.data, reading);
      if (!stretches.some(({ isSpeech }) => isSpeech)) continue;
      const marked = new DocumentFragment();
      for (const { isSpeech, words } of stretches)
        marked.append(isSpeech ? h("span", { class: "dialogue" }, words) : words);
      child.replaceWith(marked);
    } else if (child instanceof Element && !child.matches("code, pre, style, svg")) {
      markWithin(child, child.matches(BLOCKS) ? { closers: "", previous: "" } : reading);
    }
  }
}

/** @param {Node} prose Its quoted speech is put in elements of the class `dialogue`. */
export function markDialogue(prose) {
  markWithin(prose, { closers: "", previous: "" });
}
