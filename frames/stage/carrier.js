// A frame for a script that may embed other sites.
//
// Sandbox flags are inherited, so under the usual ones an embedded site would lose its origin and its storage. A `data:`
// document has no origin even with `allow-same-origin`. But it inherits its parent's policy, and the stage's would stop
// it, so an empty page of ours carries it.

import { h } from "../common/dom.js";
import { FILES, confinedAddress, sources } from "./policy.js";

const SHELL = `<!doctype html><script type="module" src="${FILES}frame/main.js"></script>`;

/**
 * @param {HTMLIFrameElement} element
 * @param {import("./schemas.d.ts").Policy} policy The script can navigate to no sites but those that it may embed.
 */
export function makeCarrier(element, policy) {
  const sites = sources("script", policy, "frame").join(" ");
  element.src = confinedAddress(new URL("../carrier", FILES).href, "script", policy);
  element.onload = () => {
    // The page starts it again when the proxy is back.
    if (!element.contentDocument) return;
    const { head, body } = element.contentDocument;
    head.append(h("meta", { httpEquiv: "Content-Security-Policy", content: `frame-src data: ${sites}` }));
    const sandbox = "allow-scripts allow-same-origin allow-forms";
    body.append(h("iframe", { title: element.title, sandbox, src: `data:text/html,${encodeURIComponent(SHELL)}` }));
  };
}
