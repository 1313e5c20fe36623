// Buttons that do work, and links that look like them.

import { toast } from "../../common/dialogs.js";
import { h } from "../../common/dom.js";

/**
 * A button that ignores clicks while it works, and shows a failure as a toast.
 * It is never `disabled`, which would take the focus from it.
 * @param {string} label
 * @param {() => unknown} work
 * @param {Record<string, unknown>} [properties]
 */
export function action(label, work, properties = {}) {
  const button = h("button", { type: "button", ...properties }, label);
  button.onclick = async () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    try {
      await work();
    } catch (error) {
      toast(error);
    }
    button.ariaBusy = null;
  };
  return button;
}

/** @type {(label: string, href: string, kind?: string) => HTMLElement} */
export const linkButton = (label, href, kind = "") => h("a", { class: `button ${kind}`, href }, label);

/** @type {(label: string, properties: Record<string, unknown>, use: (files: File[]) => unknown) => HTMLElement[]} */
export function fileButton(label, { class: kind, ...properties }, use) {
  const input = h("input", { type: "file", hidden: true, ...properties });
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    // Otherwise the same file could not be chosen twice.
    input.value = "";
    if (files.length > 0) Promise.resolve(use(files)).catch(toast);
  };
  return [input, action(label, () => input.click(), { class: kind })];
}

/** @type {(label: string, value: string) => HTMLElement} */
export function copyable(label, value) {
  const text = h("code", { class: "grow" }, value);
  const copy = async () => {
    getSelection()?.selectAllChildren(text);
    // The clipboard API is missing on plain HTTP, other than on localhost.
    await (navigator.clipboard?.writeText(value) ?? document.execCommand("copy"));
    toast(`${label} copied`);
  };
  const button = action("Copy", copy, { ariaLabel: `Copy ${label}` });
  return h("div", { class: "row copy" }, h("span", { class: "muted" }, label), text, button);
}
