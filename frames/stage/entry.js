// One message. It is drawn in full only near the view, and gives up its frames when it leaves.

import { fill, h } from "../common/dom.js";
import { RequestError } from "../common/request.js";
import { language, t } from "../common/words.js";
import { MessageByline } from "./byline.js";
import { editorOf } from "./editing.js";
import { Frame, frames } from "./frame.js";
import { proseOf } from "./markdown.js";
import { pictureData, wantsPortrait } from "./panel.js";
import { ReasoningFold } from "./reasoning.js";
import { mountForReading } from "./sections.js";
import { authorOf, portraitUrl } from "./speakers.js";
import { call, story } from "./story.js";

/** @import { DrawnMessage, StagedMessage } from "./schemas.d.ts" */
/** @typedef {{html: string, replaces: boolean, frame?: Frame}} Override What a script has drawn on a message. */

const OWN_WRITE_MS = 2000;
/** About how long a frame takes to start and tell its height. */
const MOUNTING_MS = 500;
const RETRY_MS = 1000;
const STAND_IN_LENGTH = 4000;
/** Only the proxy knows which of a card's tags hide what they hold. */
const FIRST_MARKUP = /<|```/;

/** @type {(text: string, isInSight: boolean) => HTMLElement} Returns what shows of a message until its HTML has come. */
function standIn(text, isInSight) {
  const [words] = text.slice(0, STAND_IN_LENGTH).split(FIRST_MARKUP, 1);
  return isInSight ? proseOf(words) : h("div", { class: "plain" }, words);
}

/** A message on the page. */
export class Entry {
  isNear = false;
  /** What is mounted, to tell whether a new answer differs from it. */
  #mounted = { look: "", variables: "" };
  /** @type {Frame[]} */
  #frames = [];
  /** @type {Map<string, Override>} By script. */
  #overrides = new Map();
  #loads = 0;
  #failure = h("p", { class: "problem error" });
  #byline = new MessageByline(() => this.edit());
  /** @type {ReasoningFold | undefined} */
  #fold;
  /** @type {string | undefined} Known once it has been loaded as it now stands. */
  #editable;

  /**
   * @param {StagedMessage} message
   * @param {number} id Its place in the story.
   * @param {{fold: ReasoningFold, prose: Element[]}} [draft] What the player saw of it while it was written.
   */
  constructor(message, id, draft) {
    this.message = message;
    this.id = id;
    this.#fold = draft?.fold;
    const isAtEnd = id >= story.view.messages.length - 2;
    this.content = h("div", { class: "content" }, draft?.prose ?? standIn(message.text, isAtEnd));
    this.element = h("article", { class: message.role }, this.#byline.element, this.#fold?.element, this.content);
    this.update(message, id);
  }

  /** @type {(message: StagedMessage, id: number) => void} Takes on the message as a new view has it. */
  update(message, id) {
    if (message.text !== this.message.text) this.#editable = undefined;
    this.message = message;
    this.id = id;
    this.element.classList.toggle("is-hidden", message.isHidden);
    this.#byline.update(message);
    if (this.isNear) this.load();
  }

  /** Opens its editor, and gives that the focus. */
  async edit() {
    if (this.#editable === undefined) await this.load();
    const editor = editorOf(this.message, this.#editable ?? this.message.text);
    editor.update();
    this.showEditor(editor);
    editor.box.focus();
  }

  /** @param {ReturnType<typeof editorOf>} editor */
  showEditor(editor) {
    editor.onClose = () => this.#byline.focusEdit();
    if (editor.element.parentElement !== this.element) this.content.before(editor.element);
  }

  /** @param {boolean} isNear Whether it is near enough to the view to have its frames. */
  setNear(isNear) {
    this.isNear = isNear;
    if (isNear) return void this.load();
    if (this.#frames.length + this.#overrides.size === 0) return;
    this.#holdHeight();
    this.unmount();
  }

  /** Keeping the height keeps the scroll position. */
  #holdHeight() {
    this.element.style.minHeight = `${this.element.offsetHeight}px`;
  }

  /** Ends its frames. */
  unmount() {
    for (const frame of this.#frames.splice(0)) frame.destroy();
    for (const override of this.#overrides.values()) {
      override.frame?.destroy();
      delete override.frame;
    }
    this.#mounted = { look: "", variables: "" };
  }

  /** Fetches its HTML, and shows that if it is new. */
  async load() {
    const load = ++this.#loads;
    const picture = portraitUrl(authorOf(this.message));
    const isWanted = () => load === this.#loads && this.isNear;
    let answer;
    let portrait;
    try {
      answer = await call(`messages/${this.message.node}`);
      if (picture && wantsPortrait(answer.sections)) portrait = await pictureData(picture);
    } catch (error) {
      if (isWanted()) this.#showFailure(/** @type {Error} */ (error));
      setTimeout(() => isWanted() && this.load(), RETRY_MS);
      return;
    }
    if (load === this.#loads) this.#editable = answer.editable;
    if (!isWanted()) return;
    this.#failure.remove();
    this.#showReasoning(answer.reasoning ?? "");
    this.#mount(answer, portrait);
  }

  /** @param {Error} error Why its HTML did not come. */
  #showFailure(error) {
    // The header says that the proxy is away, and the next view takes away a message that has left the story.
    if (error instanceof RequestError && (error.status === 0 || error.code === "not_found")) return;
    this.#failure.textContent = t("frames-message-failed", { cause: error.message });
    this.content.after(this.#failure);
  }

  /** @param {string} reasoning */
  #showReasoning(reasoning) {
    if (reasoning && !this.#fold) {
      this.#fold = new ReasoningFold();
      this.#byline.element.after(this.#fold.element);
    }
    this.#fold?.show(reasoning);
  }

  /** @type {(answer: DrawnMessage, portrait?: string) => void} */
  #mount({ sections, modules, variables }, portrait) {
    const { title, policy } = story.view;
    const was = this.#mounted;
    this.#mounted = {
      look: JSON.stringify([sections, policy, this.id, language()]),
      variables: JSON.stringify(variables),
    };
    // Most status bars read the state once, so they start again when someone else changes it.
    const isOwnWrite = performance.now() - story.wroteAt < OWN_WRITE_MS;
    if (was.look === this.#mounted.look && (was.variables === this.#mounted.variables || isOwnWrite)) return;

    if (this.#frames.length > 0) this.#holdHeight();
    for (const frame of this.#frames) frame.destroy();
    const plan = { name: title, policy, modules, variables, messageId: this.id, details: { portrait } };
    const mounted = sections.map((section) => mountForReading(section, plan));
    this.#frames = mounted.flatMap(({ frame }) => frame ?? []);
    fill(
      this.content,
      mounted.map(({ element }) => element),
    );
    for (const [script, override] of this.#overrides) this.showOverride(script, override);
    setTimeout(() => this.isNear && this.element.style.removeProperty("min-height"), MOUNTING_MS);
  }

  /**
   * Shows what a script has drawn on this message, or with no `html` takes it away.
   * @param {string} script
   * @param {Override} override
   */
  showOverride(script, { html, replaces }) {
    const owner = [...frames].find(({ plan, isScript }) => isScript && plan.script === script);
    let frame = this.#overrides.get(script)?.frame;
    if (!html || !owner) {
      frame?.destroy();
      this.#overrides.delete(script);
      return;
    }
    if (frame) {
      frame.plan.html = html;
      frame.tell("replace", { html });
    } else if (this.isNear) {
      /** @type {import("./frame.js").Handler<"click">} */
      const click = (_, { index, clickCount }, hasGesture) => {
        if (!hasGesture) return;
        owner.lendClick();
        owner.tell("overrideClick", { messageId: this.id, index, clickCount });
      };
      const { name, policy } = owner.plan;
      frame = new Frame({ kind: "styled", html, script, name, policy, handlers: { click } });
      this.element.append(frame.element);
    }
    frame?.element.classList.add("override");
    frame?.element.classList.toggle("replaces", replaces);
    this.#overrides.set(script, { html, replaces, frame });
  }
}
