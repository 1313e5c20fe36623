// Labelled controls, each tied to one value.

import { fill, h } from "../../common/dom.js";

/** @typedef {import("../../common/dom.js").Child} Child */
/** @typedef {import("./binding.js").Binding} Binding */
/** @typedef {{hint?: string} & Record<string, unknown>} FieldOptions All but `hint` are the control's properties. */

let lastId = 0;

/** @type {(control: HTMLElement, hint?: string) => Child} */
function describe(control, hint) {
  if (!hint) return undefined;
  const id = `hint-${++lastId}`;
  control.setAttribute("aria-describedby", id);
  return h("small", { class: "muted", id }, hint);
}

/** @type {(label: string, control: HTMLElement, hint?: string) => HTMLElement} */
export function labelled(label, control, hint) {
  control.id = `field-${++lastId}`;
  return h("div", { class: "field" }, h("label", { htmlFor: control.id }, label), control, describe(control, hint));
}

/** @type {(title: string, content: Child | Child[], hint?: string) => HTMLElement} Several controls under one title. */
export function fieldGroup(title, content, hint) {
  const group = h("fieldset", { class: "field" });
  fill(group, h("legend", {}, title), content, describe(group, hint));
  return group;
}

/** @type {(...fields: (Child | Child[])[]) => HTMLElement} Side by side, where there is room. */
export const fields = (...content) => h("div", { class: "fields" }, ...content);

/** @type {(label: string, binding: Binding, options?: FieldOptions) => HTMLElement} */
export function textField(label, binding, { hint, ...properties } = {}) {
  const input = h("input", { value: binding.get() ?? "", ...properties, oninput: () => binding.set(input.value) });
  return labelled(label, input, hint);
}

/** @type {(label: string, binding: Binding, options?: FieldOptions) => HTMLElement} Empty is null. */
export function numberField(label, binding, { hint, ...properties } = {}) {
  const oninput = () => binding.set(input.value === "" ? null : input.valueAsNumber);
  const input = h("input", { type: "number", step: "any", value: binding.get() ?? "", ...properties, oninput });
  return labelled(label, input, hint);
}

/** @type {(text: string) => string[]} A comma inside a /pattern/ or a {{macro}} does not end a word. */
const splitWords = (text) =>
  (text.match(/\s*\/(?:\\.|[^\\/])+\/[a-z]*\s*(?=,|$)|(?:\{\{.*?\}\}|[^,])+/g) ?? [])
    .map((word) => word.trim())
    .filter(Boolean);

/** @type {(label: string, binding: Binding, options?: FieldOptions) => HTMLElement} A list, written with commas. */
export function wordsField(label, binding, options) {
  const get = () => [binding.get() ?? []].flat().join(", ");
  return textField(label, { get, set: (text) => binding.set(splitWords(text)) }, options);
}

/** @type {(label: Child | Child[], binding: Binding, options?: FieldOptions) => HTMLElement} */
export function flagField(label, binding, { hint, ...properties } = {}) {
  const onchange = () => binding.set(input.checked);
  const input = h("input", { type: "checkbox", checked: Boolean(binding.get()), ...properties, onchange });
  return h("div", { class: "field flag" }, h("label", {}, input, h("span", {}, label)), describe(input, hint));
}

/**
 * @param {string} label
 * @param {Binding} binding
 * @param {[value: unknown, words: string][]} choices A stored value that is not among them is offered too.
 * @param {FieldOptions} [options]
 */
export function choiceField(label, binding, choices, { hint, ...properties } = {}) {
  const stored = binding.get() ?? null;
  const all = stored === null || choices.some(([value]) => value === stored) ? choices : [...choices, [stored, stored]];
  const selectedIndex = Math.max(
    0,
    all.findIndex(([value]) => value === stored),
  );
  const onchange = () => binding.set(all[select.selectedIndex][0]);
  const select = h(
    "select",
    { ...properties, selectedIndex, onchange },
    ...all.map(([, text]) => h("option", {}, text)),
  );
  return labelled(label, select, hint);
}

/** @type {(title: string, binding: Binding, choices: [unknown, string][], hint?: string) => HTMLElement} Any of several. */
export function setField(title, binding, choices, hint) {
  const members = () => /** @type {unknown[]} */ (binding.get() ?? []);
  const boxes = choices.map(([value, words]) =>
    flagField(words, {
      get: () => members().includes(value),
      set: (isIn) => binding.set(isIn ? [...members(), value] : members().filter((member) => member !== value)),
    }),
  );
  return fieldGroup(title, h("div", { class: "row flags" }, boxes), hint);
}
