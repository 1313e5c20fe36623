// Portraits. They need the admin token, so an `<img>` cannot load them itself.

import { h } from "../../common/dom.js";
import { path, send } from "../shell/api.js";

/** @type {WeakMap<Element, string>} */
const routes = new WeakMap();

/** @param {Element} element */
async function load(element) {
  const src = URL.createObjectURL(await (await send(routes.get(element) ?? "")).blob());
  element.replaceChildren(h("img", { src, alt: "", onload: () => URL.revokeObjectURL(src) }));
}

const inView = new IntersectionObserver((changes) => {
  for (const { target } of changes.filter(({ isIntersecting }) => isIntersecting)) {
    inView.unobserve(target);
    load(target).catch((error) => target.setAttribute("title", `The portrait did not load: ${error.message}`));
  }
});

/** @type {(item: import("../shell/api.js").Dict, width: number) => HTMLElement} An initial, until a portrait comes into view. */
export function picture({ id, name, saved_ms: saved, has_portrait: hasPortrait }, width) {
  const element = h("div", { class: "picture", "aria-hidden": "true" }, [...name][0]);
  element.style.setProperty("--hue", String([...id].reduce((sum, letter) => sum + letter.charCodeAt(0) * 37, 0) % 360));
  routes.set(element, path`library/${id}/portrait?width=${width}&v=${saved}`);
  element.toggleAttribute("data-has-portrait", Boolean(hasPortrait));
  if (hasPortrait) inView.observe(element);
  return element;
}
