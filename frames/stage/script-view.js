// What the page shows of one script: its row among the details, its buttons and its window.

import { fill, find, h } from "../common/dom.js";
import { t } from "../common/words.js";

/** @typedef {"starting" | "running" | "blocked" | "timed-out" | "failed"} Status */
/** @typedef {{onButton: (name: string, event: MouseEvent) => void, onPhone: () => void}} Listeners */

const MAX_BUTTONS = 32;

/** A script's elements, which are on the page until `remove` is called. */
export class ScriptView {
  #name;
  #listeners;
  #badge = h("span", { class: "badge" });
  #problem = h("p", { class: "error" });
  #bar = h("span", { class: "row" });
  #closer = h("button", { onclick: () => this.setOpen(false) });
  #row;
  /** Shown once the script has drawn something. */
  opener = h("button", { hidden: true, onclick: () => this.setOpen(true) });
  /** Shown for a phone script. */
  phone;
  /** Holds the script's frame. */
  window;

  /**
   * @param {string} name
   * @param {Listeners} listeners
   */
  constructor(name, listeners) {
    this.#name = name;
    this.#listeners = listeners;
    this.phone = h("button", { hidden: true, onclick: listeners.onPhone });
    const summary = h("div", { class: "row" }, h("span", { class: "grow" }, name), this.opener, this.#badge);
    this.#row = h("div", { class: "script", "data-script": name }, summary, this.#problem);
    const title = h("div", { class: "row" }, h("h2", { class: "grow" }, name), this.#closer);
    const onkeydown = (/** @type {KeyboardEvent} */ { key }) => key === "Escape" && this.setOpen(false);
    this.window = h("section", { class: "window panel", inert: true, "aria-label": name, onkeydown }, title);
    find("#scripts").append(this.#row);
    find("#buttons").append(this.#bar, this.phone);
    document.body.append(this.window);
  }

  /** @type {(status: Status, problem?: string) => void} Shows how the script stands, in the page's language. */
  show(status, problem = "") {
    this.#badge.textContent = t(`frames-status-${status}`);
    this.#problem.textContent = problem;
    this.#closer.textContent = t("frames-close");
    this.opener.textContent = t("frames-open");
    this.opener.ariaLabel = t("frames-open-script", { name: this.#name });
    this.phone.textContent = t("frames-phone");
  }

  /** @param {import("./schemas.d.ts").StagedScript["buttons"]} buttons */
  showButtons(buttons) {
    const shown = buttons.filter(({ visible }) => visible).slice(0, MAX_BUTTONS);
    const button = (/** @type {string} */ name) =>
      h("button", { onclick: (/** @type {MouseEvent} */ event) => this.#listeners.onButton(name, event) }, name);
    fill(this.#bar, ...shown.map(({ name }) => button(String(name))));
    this.#bar.hidden = shown.length === 0;
  }

  /** @param {boolean} isOpen */
  setOpen(isOpen) {
    this.window.inert = !isOpen;
    (isOpen ? this.#closer : find("#input")).focus();
  }

  remove() {
    for (const element of [this.#row, this.#bar, this.phone, this.window]) element.remove();
  }
}
