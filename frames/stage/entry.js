// One message. It shows as plain text until it nears the view, and gives up its frames when it leaves.

import { fill, h } from "../common/dom.js";
import { deleteMessage, editor, hidingControls } from "./editing.js";
import { Frame, frames } from "./frame.js";
import { chooseGreeting } from "./greetings.js";
import { iconButton } from "./icons.js";
import { mountSection, pictureData, wantsPortrait } from "./panel.js";
import { base, call, story } from "./story.js";

/** @typedef {import("./schemas.d.ts").StagedMessage} StagedMessage */
/** @typedef {{html: string, replaces: boolean, frame?: Frame}} Override What a script has drawn on a message. */

const OWN_WRITE_MS = 2000;
/** About how long a frame takes to start and tell its height. */
const MOUNTING_MS = 500;
const PLAIN_LENGTH = 1000;

/** @type {(text: string) => HTMLElement} Text, shown as it is. */
export const plain = (text) => h("div", { class: "plain" }, text);

/** @type {(speaker: {name: string, portrait?: string}) => HTMLElement} A member of a group has a picture of their own. */
export function avatar({ name, portrait }) {
  const picture = portrait ?? story.view.members.find((member) => member.name === name)?.portrait;
  return picture
    ? h("img", { class: "avatar", alt: "", src: `${base}/images/${picture}` })
    : h("span", { class: "avatar", "aria-hidden": "true" }, [...name][0]);
}

/** @type {(speaker: {name: string, portrait?: string}, ...more: import("../common/dom.js").Child[]) => HTMLElement} */
export function byline(speaker, ...more) {
  return h("div", { class: "byline" }, avatar(speaker), h("h2", { class: "grow" }, speaker.name), more);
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

  /**
   * @param {StagedMessage} message
   * @param {number} id Its place in the story.
   */
  constructor(message, id) {
    this.message = message;
    this.id = id;
    this.content = h("div", { class: "content" }, plain(message.text.slice(0, PLAIN_LENGTH)));
    this.editButton = iconButton("edit", "Edit", () => this.#edit());
    this.hiding = h("span", { class: "hiding" }, hidingControls(message));
    const hasChoice = (message.swipes?.length ?? 0) > 1;
    const head = byline(
      message,
      message.isUnfinished &&
        h("span", { class: "badge", title: "It has not changed the game's state." }, "unfinished"),
      hasChoice && h("button", { class: "quiet other-greetings", onclick: chooseGreeting }, "Greetings"),
      this.hiding,
      this.editButton,
      iconButton("delete", "Delete", () => deleteMessage(this.message)),
    );
    this.element = h("article", { class: message.role }, head, this.content);
  }

  /** @type {(message: StagedMessage, id: number) => void} Takes on the message as a new view has it. */
  update(message, id) {
    if (message.isHidden !== this.message.isHidden) {
      const hadFocus = this.hiding.contains(document.activeElement);
      this.hiding.replaceChildren(...hidingControls(message));
      if (hadFocus) this.hiding.querySelector("button")?.focus();
    }
    this.message = message;
    this.id = id;
    if (this.isNear) this.load();
  }

  #edit() {
    if (this.element.querySelector(".editor")) return;
    const box = editor(this.message, () => {
      box.remove();
      this.editButton.focus();
    });
    this.content.before(box);
    box.querySelector("textarea")?.focus();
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
    const { node, portrait: picture } = this.message;
    let answer;
    let portrait;
    try {
      answer = await call(`messages/${node}`);
      if (picture && wantsPortrait(answer.sections)) portrait = await pictureData(`${base}/images/${picture}`);
    } catch {
      // It has left the story or the proxy is away. The next view puts that right.
      return;
    }
    if (load === this.#loads && this.isNear) this.#mount(answer, portrait);
  }

  /** @type {(answer: {sections: import("./panel.js").Section[], modules: object, variables: object}, portrait?: string) => void} */
  #mount({ sections, modules, variables }, portrait) {
    const { title, policy } = story.view;
    const was = this.#mounted;
    this.#mounted = { look: JSON.stringify([sections, policy, this.id]), variables: JSON.stringify(variables) };
    // Most status bars read the state once, so they start again when someone else changes it.
    const isOwnWrite = performance.now() - story.wroteAt < OWN_WRITE_MS;
    if (was.look === this.#mounted.look && (was.variables === this.#mounted.variables || isOwnWrite)) return;

    if (this.#frames.length > 0) this.#holdHeight();
    for (const frame of this.#frames) frame.destroy();
    const plan = { name: title, policy, modules, variables, messageId: this.id, details: { portrait } };
    const mounted = sections.map((section) => mountSection(section, plan));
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
      /** @type {import("./frame.js").Handler} */
      const click = (_, { index }, hasGesture) => {
        if (!hasGesture) return;
        owner.lendClick();
        owner.tell("overrideClick", { messageId: this.id, index });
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
