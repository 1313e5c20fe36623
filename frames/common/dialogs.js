// Toasts and modal questions.

import { h } from "./dom.js";
import { t } from "./words.js";

const TOAST_MS = 3500;
const MAX_TOASTS = 3;
const toasts = document.body.appendChild(h("div", { class: "toasts", role: "status" }));

/** @param {unknown} text */
export function toast(text) {
  const isError = text instanceof Error;
  const element = h(
    "p",
    { class: isError ? "toast error" : "toast" },
    (isError ? text.message : String(text)).slice(0, 500),
  );
  toasts.append(element);
  if (toasts.childElementCount > MAX_TOASTS) toasts.firstElementChild?.remove();
  setTimeout(() => element.remove(), isError ? 3 * TOAST_MS : TOAST_MS);
}

/**
 * @param {string} title
 * @param {import("./dom.js").Child | import("./dom.js").Child[]} body
 * @param {string[]} choices The first is the default.
 * @returns {Promise<string | null>} The choice, or null if it was dismissed.
 */
export function ask(title, body, choices) {
  const buttons = choices.map((label, index) =>
    h("button", { value: String(index), class: index === 0 ? "primary" : "" }, label),
  );
  const cancel = h("button", { value: "" }, t("common-cancel"));
  const form = h(
    "form",
    { method: "dialog" },
    h("h2", {}, title),
    h("div", {}, body),
    h("div", { class: "row" }, buttons, cancel),
  );
  const dialog = document.body.appendChild(h("dialog", { "aria-label": title }, form));
  // A chat client's frame may allow no forms, so the buttons close the dialog themselves.
  for (const button of [...buttons, cancel]) {
    button.onclick = (event) => {
      event.preventDefault();
      if (button === cancel || form.reportValidity()) dialog.close(button.value);
    };
  }
  dialog.showModal();
  // A card can open a dialog while the player is typing, and Enter must not answer it.
  (form.querySelector("input") ?? cancel).focus();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue ? choices[Number(dialog.returnValue)] : null);
    };
  });
}
