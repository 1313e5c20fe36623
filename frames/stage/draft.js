// The reply that is being written.

import { find, h } from "../common/dom.js";
import { t } from "../common/words.js";
import { byline } from "./byline.js";
import { GrowingProse } from "./markdown.js";
import { play } from "./play.js";
import { ReasoningFold } from "./reasoning.js";
import { speakerOf } from "./speakers.js";

/** @typedef {import("./schemas.d.ts").Draft} Draft */

/** Where the story's messages end. */
export const draftPlace = find("#story").appendChild(h("div", { "aria-busy": "true" }));
/** @type {DraftView | undefined} */
let shown;

class DraftView {
  prose = new GrowingProse();
  fold = new ReasoningFold();
  #dots = h("span", { class: "dots", role: "img", "aria-label": t("story-writing") }, h("i"), h("i"), h("i"));
  #drawn = { reply: 0, reasoning: 0 };

  /** @param {Draft} draft */
  constructor({ node, speaker, isContinuation }) {
    this.node = node;
    this.isContinuation = isContinuation;
    const head = !isContinuation && byline(speakerOf(speaker));
    const content = h("div", { class: "content" }, this.prose.element);
    this.element = h("article", { class: "assistant draft" }, head, this.fold.element, content, this.#dots);
  }

  /** @param {Draft} draft The same reply, further on. */
  update({ reply, reasoning }) {
    const isThinking = !/\S/.test(reply);
    this.fold.setThinking(isThinking);
    this.fold.append(reasoning.slice(this.#drawn.reasoning));
    this.prose.append(reply.slice(this.#drawn.reply));
    this.#dots.hidden = !isThinking || reasoning !== "";
    this.#drawn.reply = Math.max(this.#drawn.reply, reply.length);
    this.#drawn.reasoning = Math.max(this.#drawn.reasoning, reasoning.length);
  }
}

/**
 * Takes a draft off the page now that it is stored, and returns it so that its message can begin as it left off.
 * @param {number} node
 */
export function takeDraft(node) {
  if (shown?.node !== node) return undefined;
  const taken = shown;
  shown = undefined;
  taken.element.remove();
  taken.prose.flush();
  taken.fold.setThinking(false);
  return taken;
}

function showDraft() {
  const draft = play.unstoredDraft;
  if (draft?.node !== shown?.node) {
    shown?.element.remove();
    shown = draft ? new DraftView(draft) : undefined;
    if (shown) draftPlace.append(shown.element);
  }
  if (draft) shown?.update(draft);
}

play.addEventListener("change", showDraft);
