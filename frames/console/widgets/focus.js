// Keeping the keyboard's place when part of a page is drawn again.

import { fill } from "../../common/dom.js";

const CONTROLS = "a, button, input, select, textarea, summary";

/** @type {(control: Element) => string} */
const nameOf = (control) =>
  `${control.tagName} ${control.ariaLabel ?? (control.closest("label") ?? control).textContent}`;

/**
 * Like `fill`, but the focus moves to the control of the same name, or else to the one in the same place.
 * @type {typeof fill}
 */
export function refill(element, ...children) {
  const focused = document.activeElement;
  const controls = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll(CONTROLS)]);
  const place = controls().findIndex((control) => control === focused);
  fill(element, ...children);
  if (!focused || place < 0) return;
  const shown = controls().filter((control) => control.checkVisibility());
  const next = shown.find((control) => nameOf(control) === nameOf(focused)) ?? shown[place] ?? shown.at(-1);
  (next ?? document.querySelector("main"))?.focus({ preventScroll: true });
}
