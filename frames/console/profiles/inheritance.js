// Settings that are inherited until they are set: a profile's from the defaults, and those from the built-in values.

import { h } from "../../common/dom.js";
import { setAt, valueAt } from "../forms/binding.js";
import { action } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {import("../forms/binding.js").Binding} Binding */
/** @typedef {import("../../common/dom.js").Child} Child */

/** A profile's or the defaults' fields while they are edited, with which of them are set here. */
export class Settings {
  /**
   * @param {Dict} resolved As the API gives a profile or the defaults.
   * @param {Dict | undefined} inherited The defaults, if these are a profile's settings.
   */
  constructor(resolved, inherited) {
    this.values = structuredClone(resolved);
    this.inherited = inherited;
    /** @type {Set<string>} */
    this.own = new Set(resolved.own);
    /** @type {Set<string>} The inherited library ids that are left out. */
    this.without = new Set(resolved.without);
    this.onChange = () => {};
  }

  /** @type {(path: string) => Binding} */
  at(path) {
    const set = (/** @type {unknown} */ value) => {
      const inheritedIds = [valueAt(this.inherited ?? {}, path === "persona" ? "persona_id" : path)].flat();
      if (["books", "regex", "scripts", "preset"].includes(path)) this.#leaveOut(inheritedIds, [value].flat());
      setAt(this.values, path, value);
      this.own.add(path);
      this.onChange();
    };
    return { get: () => valueAt(this.values, path), set };
  }

  /** @type {(inheritedIds: string[], keptIds: unknown[]) => void} */
  #leaveOut(inheritedIds, keptIds) {
    for (const id of inheritedIds.filter(Boolean)) {
      if (keptIds.includes(id)) this.without.delete(id);
      else this.without.add(id);
    }
  }

  /** @param {string} path */
  #inherit(path) {
    const value = structuredClone(valueAt(this.inherited ?? {}, path));
    if (path === "persona") this.values.persona_id = this.inherited?.persona_id;
    for (const id of [path === "persona" ? this.values.persona_id : value].flat()) this.without.delete(id);
    setAt(this.values, path, value);
    this.own.delete(path);
    this.onChange();
  }

  /** @type {(path: string) => boolean} */
  #isOverridden(path) {
    const inheritedIds = [this.inherited?.[path === "persona" ? "persona_id" : path]].flat();
    return this.own.has(path) || inheritedIds.some((id) => this.without.has(id));
  }

  /**
   * A control with, once it has been set here, a button that undoes that.
   * @type {(path: string, draw: (binding: Binding) => Child | Child[]) => HTMLElement}
   */
  field(path, draw) {
    const box = h("div", { class: "setting" });
    const undo = () => {
      this.#inherit(path);
      // What the defaults themselves fall back on is known only to the proxy.
      if (this.inherited) show();
      else refill(box, h("p", { class: "muted" }, "Save, and the built-in value is back."));
    };
    const reset = action(this.inherited ? "Use the default" : "Reset", undo, { class: "link reset" });
    const { get, set } = this.at(path);
    const setHere = (/** @type {unknown} */ value) => {
      set(value);
      reset.hidden = false;
    };
    const show = () => {
      reset.hidden = !this.#isOverridden(path);
      refill(box, draw({ get, set: setHere }), reset);
    };
    show();
    return box;
  }

  /** Only what is set here, so that a default that changed meanwhile is not copied into the profile. */
  toBody() {
    /** @type {Dict} */
    const body = {};
    for (const path of this.own) setAt(body, path, valueAt(this.values, path));
    if (body.persona && this.values.persona_id) body.persona = this.values.persona_id;
    delete body.persona_id;
    return { ...body, own: [...this.own].sort(), without: [...this.without].sort() };
  }
}
