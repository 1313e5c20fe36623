// The list of messages.

import { find, h } from "../common/dom.js";
import { t } from "../common/words.js";
import { draftPlace, takeDraft } from "./draft.js";
import { editors } from "./editing.js";
import { Entry } from "./entry.js";
import { scroller } from "./scrolling.js";
import { story } from "./story.js";

/** @typedef {import("./schemas.d.ts").StagedMessage} StagedMessage */

/** @type {HTMLElement} */
const list = find("#story");
/** @type {Map<number, Entry>} By node. */
const entries = new Map();
/** @type {WeakMap<Element, Entry>} */
const entryOf = new WeakMap();

const nearView = new IntersectionObserver(
  (changes) => {
    for (const { target, isIntersecting } of changes) entryOf.get(target)?.setNear(isIntersecting);
  },
  { root: scroller, rootMargin: "100% 0px" },
);

/** @param {Entry} entry */
function remove(entry) {
  entry.setNear(false);
  entry.element.remove();
  nearView.unobserve(entry.element);
  entryOf.delete(entry.element);
  entries.delete(entry.message.node);
}

/** @type {(message: StagedMessage, id: number, next: Element, replaced?: Entry) => Entry} */
function place(message, id, next, replaced) {
  const known = entries.get(message.node);
  if (known) {
    known.update(message, id);
    return known;
  }
  const draft = takeDraft(message.node);
  const firstHalf = draft?.isContinuation && replaced ? replaced.content.querySelectorAll(":scope > .prose") : [];
  const entry = new Entry(message, id, draft && { fold: draft.fold, prose: [...firstHalf, draft.prose.element] });
  entries.set(message.node, entry);
  entryOf.set(entry.element, entry);
  next.before(entry.element);
  nearView.observe(entry.element);
  return entry;
}

/** Puts each editor on its message or, if that has left the story with words unsaved, below the story. */
function placeEditors() {
  for (const [node, editor] of editors) {
    const entry = entries.get(node);
    const hadFocus = document.activeElement === editor.box;
    if (entry) entry.showEditor(editor);
    else if (!editor.isChanged) editor.close();
    else if (editor.element.parentElement?.id !== "stranded") find("#stranded").append(editor.element);
    editor.update();
    if (hadFocus) editor.box.focus({ preventScroll: true });
  }
}

const emptyStory = () =>
  h("div", { class: "empty" }, h("h2", {}, t("story-not-begun")), h("p", {}, t("story-not-begun-advice")));

/** Shows the view's messages. Moving a frame would reload it, so only new ones are placed. */
export function updateTranscript() {
  const { messages } = story.view;
  const nodes = new Set(messages.map(({ node }) => node));
  const gone = new Map(
    [...entries.values()].filter(({ message }) => !nodes.has(message.node)).map((each) => [each.id, each]),
  );
  /** @type {Element} */
  let next = draftPlace;
  for (const [id, message] of [...messages.entries()].reverse()) next = place(message, id, next, gone.get(id)).element;
  for (const entry of gone.values()) entries.delete(entry.message.node);
  placeEditors();
  for (const entry of gone.values()) remove(entry);
  list.querySelector(":scope > .empty")?.remove();
  if (messages.length === 0) list.prepend(emptyStory());
}

/** Opens the editor of the player's last line, if they have written one. */
export function editLastLine() {
  const line = story.view.messages.findLast(({ role }) => role === "user");
  if (line) entries.get(line.node)?.edit();
}

/** @type {(script: string, messageId: number | null, override: import("./entry.js").Override) => void} With null, for every message. */
export function setOverride(script, messageId, override) {
  for (const entry of entries.values()) {
    if (messageId === null || entry.id === messageId) entry.showOverride(script, override);
  }
}
