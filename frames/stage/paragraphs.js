// Making paragraphs of the text that Markdown leaves bare, as it does right under a made-up tag such as <story>.

import { h } from "../common/dom.js";

const BLOCKS = "p, ul, ol, dl, table, pre, blockquote, hr, h1, h2, h3, h4, h5, h6";

/** @type {(node: ChildNode) => Node[]} Returns a node with an element in place of each line break in its text. */
function withBreaks(node) {
  if (!(node instanceof Text)) return [node];
  return node.data.split("\n").flatMap((line, index) => (index === 0 ? [new Text(line)] : [h("br"), new Text(line)]));
}

/** @param {Element | DocumentFragment} prose What lies between its blocks becomes paragraphs, without empty lines. */
export function gatherParagraphs(prose) {
  const gathered = new DocumentFragment();
  /** @type {HTMLElement | undefined} */
  let paragraph;
  let isLineOpen = false;
  for (const node of [...prose.childNodes].flatMap(withBreaks)) {
    if (node instanceof Element && node.matches(BLOCKS)) {
      gathered.append(node);
      paragraph = undefined;
      isLineOpen = false;
    } else if (node instanceof HTMLBRElement) {
      isLineOpen = false;
    } else if (isLineOpen || node.textContent?.trim()) {
      if (paragraph && !isLineOpen) paragraph.append(h("br"));
      paragraph ??= gathered.appendChild(h("p"));
      paragraph.append(node);
      isLineOpen = true;
    }
  }
  prose.replaceChildren(gathered);
}
