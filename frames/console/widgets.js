// Pieces that several of the console's pages use.

import { ask, toast } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { path, send } from "./api.js";

/** @typedef {import("../common/dom.js").Child} Child */

/** @type {(title: string, ...content: (Child | Child[])[]) => HTMLElement} */
export const panel = (title, ...content) => h("section", { class: "panel" }, h("h2", {}, title), ...content);

/** @type {(title: string, ...actions: (Child | Child[])[]) => HTMLElement} */
export const heading = (title, ...actions) => h("div", { class: "row heading" }, h("h1", {}, title), ...actions);

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);

/** @type {(label: Child | Child[], properties: Record<string, unknown>) => HTMLElement} */
export const checkbox = (label, properties) =>
  h("label", { class: "row" }, h("input", { type: "checkbox", ...properties }), h("span", {}, label));

/** @type {(milliseconds: number) => string} */
export const when = (milliseconds) =>
  new Date(milliseconds).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {(label: string, work: () => Promise<unknown>, kind?: string) => HTMLButtonElement} Shows a failure as a toast. */
export function action(label, work, kind = "") {
  const button = h("button", { type: "button", class: kind }, label);
  button.onclick = async () => {
    button.disabled = true;
    await work().catch(toast);
    button.disabled = false;
  };
  return button;
}

/** @type {(name: string, consequence: string, route: string, next: string) => HTMLElement} */
export function deleteButton(name, consequence, route, next) {
  const remove = async () => {
    if (!(await ask(`Delete ${name}?`, consequence, ["Delete"]))) return;
    await send(route, { method: "DELETE" });
    location.hash = next;
  };
  return action("Delete", remove, "danger");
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
  return h(
    "div",
    { class: "row copy" },
    h("span", { class: "muted" }, label),
    text,
    Object.assign(action("Copy", copy), { ariaLabel: `Copy ${label}` }),
  );
}

/** @type {(profile: string) => HTMLElement[]} */
export const connection = (profile) => [copyable("Base URL", `${location.origin}/v1`), copyable("Model", profile)];

/** @type {WeakMap<Element, string>} */
const portraitRoutes = new WeakMap();
const inView = new IntersectionObserver((changes) => {
  for (const { target } of changes.filter(({ isIntersecting }) => isIntersecting)) {
    inView.unobserve(target);
    send(portraitRoutes.get(target) ?? "").then(
      async (response) => {
        const src = URL.createObjectURL(await response.blob());
        target.replaceChildren(h("img", { src, alt: "", onload: () => URL.revokeObjectURL(src) }));
      },
      () => {},
    );
  }
});

/** @type {(item: Record<string, any>) => HTMLElement} An initial, until the portrait has come into view and loaded. */
export function picture({ id, name, container }) {
  const element = h("div", { class: "picture", "aria-hidden": "true" }, [...name][0]);
  element.style.setProperty("--hue", String([...id].reduce((sum, letter) => sum + letter.charCodeAt(0) * 7, 0) % 360));
  if (container !== "json") inView.observe(element);
  portraitRoutes.set(element, path`library/${id}/portrait`);
  return element;
}
