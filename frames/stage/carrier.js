// A frame for a script that may embed other sites.
//
// Sandbox flags are inherited, so under the usual ones an embedded site would lose its origin and its storage. A `data:`
// document has no origin even with `allow-same-origin`. But it inherits its parent's policy, and the stage's would stop
// it, so an empty page of ours carries it.

import { h } from "../common/dom.js";

const SHELL = `<!doctype html><script type="module" src="${new URL("../frame/main.js", import.meta.url)}"></script>`;

/**
 * @param {HTMLIFrameElement} element
 * @param {string} sites The CSP sources that the script may embed. It can navigate to no others.
 */
export function makeCarrier(element, sites) {
  element.src = new URL("../../carrier", import.meta.url).href;
  element.onload = () => {
    const { head, body } = /** @type {Document} */ (element.contentDocument);
    head.append(h("meta", { httpEquiv: "Content-Security-Policy", content: `frame-src data: ${sites}` }));
    const sandbox = "allow-scripts allow-same-origin allow-forms";
    body.append(h("iframe", { title: element.title, sandbox, src: `data:text/html,${encodeURIComponent(SHELL)}` }));
  };
}
