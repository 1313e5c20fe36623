// Changing a document in place to match new markup.
//
// Replacing it whole would lose a click: the browser fires one only if the element that was pressed is still there when
// it is let go, and a drawing that moves is replaced many times in between.

/** @type {(element: Element, model: Element) => void} */
function matchAttributes(element, model) {
  for (const { name } of [...element.attributes]) {
    if (!model.hasAttribute(name)) element.removeAttribute(name);
  }
  for (const attribute of model.attributes) {
    if (element.getAttribute(attribute.name) === attribute.value) continue;
    element.setAttributeNode(/** @type {Attr} */ (attribute.cloneNode()));
  }
}

/** @type {(parent: Node, model: Node) => void} */
function matchChildren(parent, model) {
  const wanted = [...model.childNodes];
  for (const spare of [...parent.childNodes].slice(wanted.length)) spare.remove();
  for (const [index, next] of wanted.entries()) {
    const node = parent.childNodes[index];
    if (!node) {
      parent.appendChild(next);
    } else if (node.nodeName !== next.nodeName) {
      node.replaceWith(next);
    } else if (node instanceof Element && next instanceof Element) {
      matchAttributes(node, next);
      matchChildren(node, next);
    } else if (node.nodeValue !== next.nodeValue) {
      node.nodeValue = next.nodeValue;
    }
  }
}

/**
 * Gives `element` the content `html`, keeping every node that can be kept.
 * @param {Element} element
 * @param {string} html
 */
export function morph(element, html) {
  const model = Object.assign(document.createElement("template"), { innerHTML: html });
  matchChildren(element, model.content);
}
