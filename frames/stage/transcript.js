// The list of messages, the reply that is being written, and keeping the end in sight.

import { emptyState, fill, find, h } from "../common/dom.js";
import { Entry, byline, plain } from "./entry.js";
import { play } from "./play.js";
import { story } from "./story.js";

/** Within so many pixels of the end, the view follows the story. */
const FOLLOW_DISTANCE = 120;
/** @type {HTMLElement} */
const scroller = find("#scroller");
/** @type {HTMLElement} */
const list = find("#story");
/** @type {Map<number, Entry>} By node. */
const entries = new Map();
/** @type {WeakMap<Element, Entry>} */
const entryOf = new WeakMap();
const draftView = list.appendChild(h("div", { "aria-busy": "true" }));
const draftText = plain("");
/** @type {string | null} */
let draftSpeaker = null;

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
  entries.delete(entry.message.node);
}

/** @type {(message: import("./schemas.d.ts").StagedMessage, id: number, next: Element) => Entry} */
function place(message, id, next) {
  const known = entries.get(message.node);
  if (known) {
    known.update(message, id);
    return known;
  }
  const entry = new Entry(message, id);
  entries.set(message.node, entry);
  entryOf.set(entry.element, entry);
  next.before(entry.element);
  nearView.observe(entry.element);
  return entry;
}

/** Shows the view's messages. Moving a frame would reload it, so only new ones are placed. */
export function updateTranscript() {
  const { messages } = story.view;
  const nodes = new Set(messages.map(({ node }) => node));
  for (const [node, entry] of entries) {
    if (!nodes.has(node)) remove(entry);
  }
  list.querySelector(".empty")?.remove();
  /** @type {Element} */
  let next = draftView;
  for (const [id, message] of [...messages.entries()].reverse()) next = place(message, id, next).element;
  if (messages.length === 0)
    list.prepend(emptyState("The story has not begun", "Write the first message here, or in your chat client."));
}

/** @type {(script: string, messageId: number | null, override: import("./entry.js").Override) => void} With null, for every message. */
export function setOverride(script, messageId, override) {
  for (const entry of entries.values()) {
    if (messageId === null || entry.id === messageId) entry.showOverride(script, override);
  }
}

function showDraft() {
  const { draft } = play;
  if (!draft) return fill(draftView);
  draftText.textContent = draft.reply || "…";
  if (draftText.isConnected && draft.speaker === draftSpeaker) return;
  draftSpeaker = draft.speaker;
  const { setting, hasPortrait } = story.view;
  const speaker = { name: setting.character, portrait: hasPortrait ? "portrait" : undefined };
  const head = !draft.isContinuation && byline(draft.speaker ? { name: draft.speaker } : speaker);
  fill(draftView, h("article", { class: "assistant draft" }, head, draftText));
}

let isFollowing = true;
let lastTop = 0;

function keepEndInSight() {
  if (isFollowing) scroller.scrollTop = scroller.scrollHeight;
}

scroller.onscroll = () => {
  const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < FOLLOW_DISTANCE;
  isFollowing = isAtEnd || (isFollowing && scroller.scrollTop >= lastTop);
  lastTop = scroller.scrollTop;
};
const sizes = new ResizeObserver(keepEndInSight);
sizes.observe(find("#column"));
sizes.observe(scroller);
play.addEventListener("change", showDraft);

/** Scrolls to the end of the story, and stays there as it grows. */
export function goToEnd() {
  isFollowing = true;
  keepEndInSight();
}
