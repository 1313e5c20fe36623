// The messages. Each shows as plain text until it nears the view, and gives up its frames when it leaves.

import { emptyState, fill, find, h } from "../common/dom.js";
import { Frame, frames } from "./frames.js";
import { portraitData } from "./side.js";
import { call, story } from "./story.js";

/** @typedef {{asked: string | null, after: number, reply: string}} Draft */
/** @typedef {{html: string, replaces: boolean, frame?: Frame}} Override */

const OWN_WRITE_MS = 2000;
const FOLLOW_DISTANCE = 120;
/** @type {[HTMLElement, HTMLElement]} */
const [scroller, list] = [find("#scroller"), find("#story")];
/** @type {Map<number, Entry>} By node. */
const entries = new Map();
/** @type {WeakMap<Element, Entry>} */
const entryOf = new WeakMap();
const draftView = h("div");

const nearView = new IntersectionObserver(
  (changes) => changes.forEach(({ target, isIntersecting }) => entryOf.get(target)?.setNear(isIntersecting)),
  { root: scroller, rootMargin: "100% 0px" },
);

/** @type {(role: string, content: HTMLElement) => HTMLElement} */
function article(role, content) {
  const { character, user } = story.view.setting;
  return h("article", { class: role }, h("h2", {}, { user, assistant: character }[role] ?? role), content);
}

/** @type {(text: string) => HTMLElement} */
const plain = (text) => h("div", { class: "plain" }, text);

class Entry {
  isNear = false;
  /** What is mounted, to tell whether a new answer differs from it. */
  shown = "";
  /** @type {Frame[]} */
  frames = [];
  /** @type {Map<string, Override>} By script. */
  overrides = new Map();
  loads = 0;

  /**
   * @param {import("./story.js").View["messages"][number]} message
   * @param {number} id
   */
  constructor({ node, role, text }, id) {
    this.node = node;
    this.id = id;
    this.content = h("div", { class: "content" }, plain(text.slice(0, 1000)));
    this.element = article(role, this.content);
    entryOf.set(this.element, this);
    nearView.observe(this.element);
  }

  /** @param {boolean} isNear */
  setNear(isNear) {
    this.isNear = isNear;
    if (isNear) return void this.load();
    if (this.frames.length + this.overrides.size === 0) return;
    // Keeping the height keeps the scroll position.
    this.element.style.minHeight = `${this.element.offsetHeight}px`;
    this.unmount();
  }

  unmount() {
    [...this.frames, ...[...this.overrides.values()].map(({ frame }) => frame)].forEach((frame) => frame?.destroy());
    this.overrides.forEach((override) => delete override.frame);
    [this.frames, this.shown] = [[], ""];
  }

  async load() {
    const load = ++this.loads;
    const answer = await call(`messages/${this.node}`).catch(() => null);
    const portrait = JSON.stringify(answer).includes("char_avatar") ? await portraitData() : undefined;
    if (!answer || load !== this.loads || !this.isNear) return;
    const { sections, modules, variables } = answer;
    const [look, wasShown] = [JSON.stringify([sections, story.view.policy, this.id]), this.shown];
    this.shown = look + JSON.stringify(variables);
    // Most status bars read the state once, so they start again when it changes under them.
    const isOwnChange = performance.now() - story.wroteAt < OWN_WRITE_MS && wasShown.startsWith(look);
    if (wasShown === this.shown || isOwnChange) return;
    this.frames.splice(0).forEach((frame) => frame.destroy());
    /** @type {(section: {kind: "prose" | "styled" | "frontend", html: string}) => HTMLElement} */
    const mount = ({ kind, html }) => {
      // The proxy has sanitised prose, and the page's own policy allows no inline code.
      if (kind === "prose") return h("div", { innerHTML: html });
      this.frames.push(
        new Frame({
          kind,
          html,
          modules,
          variables,
          name: story.view.title,
          policy: story.view.policy,
          messageId: this.id,
          details: { portrait },
        }),
      );
      return this.frames[this.frames.length - 1].element;
    };
    fill(this.content, sections.map(mount));
    this.content.querySelectorAll("a").forEach((link) => (link.target = "_blank"));
    this.overrides.forEach((override, script) => this.showOverride(script, override));
    setTimeout(() => (this.element.style.minHeight = ""), 500);
  }

  /**
   * @param {string} script
   * @param {Override} override
   */
  showOverride(script, { html, replaces }) {
    const owner = [...frames].find(({ plan, isScript }) => isScript && plan.script === script);
    let { frame } = this.overrides.get(script) ?? {};
    if (!html || !owner) {
      frame?.destroy();
      return void this.overrides.delete(script);
    }
    if (frame) {
      frame.plan.html = html;
      frame.tell("replace", { html });
    } else if (this.isNear) {
      /** @type {import("./frames.js").Handler} */
      const click = (_, { index }, hasGesture) =>
        hasGesture && (owner.lendClick(), owner.tell("overrideClick", { messageId: this.id, index }));
      frame = new Frame({
        kind: "styled",
        html,
        script,
        name: owner.plan.name,
        policy: owner.plan.policy,
        handlers: { click },
      });
      this.element.append(frame.element);
    }
    frame?.element.classList.add("override");
    frame?.element.classList.toggle("replaces", replaces);
    this.overrides.set(script, { html, replaces, frame });
  }
}

export function updateTranscript() {
  const { messages } = story.view;
  const nodes = new Set(messages.map(({ node }) => node));
  for (const entry of [...entries.values()].filter(({ node }) => !nodes.has(node))) {
    entry.unmount();
    entry.element.remove();
    nearView.unobserve(entry.element);
    entries.delete(entry.node);
  }
  list.querySelector(".empty")?.remove();
  // Moving a frame would reload it, so only new messages are placed.
  messages.reduceRight((/** @type {HTMLElement} */ next, message, id) => {
    const entry = entries.get(message.node) ?? new Entry(message, id);
    entries.set(message.node, Object.assign(entry, { id }));
    if (!entry.element.isConnected) next.before(entry.element);
    else if (entry.isNear) entry.load();
    return entry.element;
  }, draftView);
  if (messages.length === 0)
    list.prepend(emptyState("The story has not begun", "Write the first message here, or in your chat client."));
}

/** @param {Draft | null} draft While a reply is written, what it replaces is hidden. */
export function showDraft(draft) {
  const last = draft ? (entries.get(draft.after)?.id ?? -1) : Infinity;
  entries.forEach(({ element, id }) => (element.hidden = id > last));
  fill(
    draftView,
    draft && [
      draft.asked !== null && article("user", plain(draft.asked)),
      article("assistant draft", plain(draft.reply || "…")),
    ],
  );
}

/** @type {(script: string, messageId: number | null, override: Override) => void} With null, for every message. */
export function setOverride(script, messageId, override) {
  entries.forEach((entry) => (messageId === null || entry.id === messageId) && entry.showOverride(script, override));
}

list.append(draftView);
let [follows, lastTop] = [true, 0];
scroller.onscroll = () => {
  const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < FOLLOW_DISTANCE;
  [follows, lastTop] = [isAtEnd || (follows && scroller.scrollTop >= lastTop), scroller.scrollTop];
};
new ResizeObserver(() => follows && (scroller.scrollTop = scroller.scrollHeight)).observe(list);
