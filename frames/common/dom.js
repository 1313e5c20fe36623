// Building DOM without ever parsing text as HTML.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [properties] `aria-*`, `data-*`, `role` and `list` are attributes; the rest are properties.
 * @param {(Child | Child[])[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  fill(element, ...children);
  for (const [name, value] of Object.entries(properties).filter(([, value]) => value !== undefined)) {
    if (/^(aria-|data-|role$|list$)/.test(name)) element.setAttribute(name, String(value));
    else Reflect.set(element, name === "class" ? "className" : name, value);
  }
  return element;
}

/**
 * @param {Element} element
 * @param {(Child | Child[])[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(
    ...children
      .flat()
      .filter((child) => child || child === 0)
      .map((child) => (child instanceof Node ? child : String(child))),
  );
}

/**
 * @param {string} selector
 * @returns {any} An element that the page's own HTML holds.
 */
export const find = (selector) => document.querySelector(selector);
