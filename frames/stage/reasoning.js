// What a model thought before it wrote, in a fold above its reply.

import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { icon } from "./icons.js";

/** Within so many pixels of its end, the fold follows the thinking. */
const FOLLOW_DISTANCE = 24;

export class ReasoningFold {
  #label = h("span");
  #text = h("div", { class: "thoughts", tabIndex: 0, role: "note" });
  #isPlayersChoice = false;
  element = h(
    "details",
    { class: "reasoning", hidden: true },
    h("summary", { onclick: () => (this.#isPlayersChoice = true) }, icon("next"), this.#label),
    this.#text,
  );

  /** @param {boolean} isThinking While the model thinks the fold is open, unless the player has had a say. */
  setThinking(isThinking) {
    this.element.classList.toggle("thinking", isThinking);
    this.#label.textContent = t(isThinking ? "story-thinking" : "story-reasoning");
    if (!this.#isPlayersChoice) this.element.open = isThinking;
  }

  /** @param {string} more */
  append(more) {
    if (!more) return;
    const box = this.#text;
    const isAtEnd = box.scrollHeight - box.scrollTop - box.clientHeight < FOLLOW_DISTANCE;
    // Only the line that grows has to be laid out again.
    const [rest, ...lines] = (this.element.hidden ? more.trimStart() : more).split("\n");
    (box.lastElementChild ?? box.appendChild(h("div"))).append(rest);
    for (const line of lines) box.append(h("div", {}, line));
    this.element.hidden = false;
    if (isAtEnd) box.scrollTop = box.scrollHeight;
  }

  /** @param {string} whole A stored reply's reasoning, which may be empty. */
  show(whole) {
    if (this.#text.textContent !== whole) this.#text.textContent = whole;
    this.element.hidden = !whole;
    this.setThinking(false);
  }
}
