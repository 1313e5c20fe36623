// A hidden copy of the messages for scripts to draw on. What they draw is shown on the stage, without its code.

import { runForPlayer } from "./cause.js";

const MIRRORED_MESSAGES = 40;

/**
 * Gives the functions by which a script reaches the messages.
 * @param {import("./host.js").FrameHost} host
 * @param {import("./channel.js").Channel} channel
 * @param {string} source
 */
export function createMirror(host, channel, source) {
  const chat = /** @type {HTMLElement} */ (document.getElementById("chat"));
  /** @type {Map<number, {element: HTMLElement, text: string, own?: Node[]}>} By message id. `own` is set once it has text. */
  const mirrors = new Map();

  /** @type {(text: string) => string} */
  const formatAsDisplayedMessage = (text) =>
    new (Reflect.get(window, "showdown").Converter)({ simpleLineBreaks: true }).makeHtml(host.macros(text));

  /** The frames of the messages, which scripts loop over. They stay empty until one is asked for. */
  function outline() {
    const messages = host.read("messages");
    for (const [id, { element, text }] of mirrors) {
      if (messages[id]?.text === text) continue;
      element.parentElement?.remove();
      mirrors.delete(id);
      report(id);
    }
    for (let id = Math.max(0, messages.length - MIRRORED_MESSAGES); id < messages.length; id++) {
      if (mirrors.has(id)) continue;
      const message = Object.assign(document.createElement("div"), { className: "mes" });
      const attributes = { mesid: id, is_user: messages[id].role === "user", is_system: false };
      for (const [name, value] of Object.entries(attributes)) message.setAttribute(name, String(value));
      mirrors.set(id, {
        element: message.appendChild(Object.assign(document.createElement("div"), { className: "mes_text" })),
        text: messages[id].text,
      });
      chat.append(message);
    }
  }

  /** @type {(id: number) => {replaces: boolean, nodes: Node[]}} If the message's own text is intact, only what was added. */
  function drawn(id) {
    const { element, own = [] } = mirrors.get(id) ?? {};
    const nodes = [...(element?.childNodes ?? [])];
    const replaces = own.some((node) => !nodes.includes(/** @type {ChildNode} */ (node)));
    return { replaces, nodes: nodes.filter((node) => replaces || !own.includes(node)) };
  }

  /** @type {(id: number) => void} */
  function report(id) {
    const { replaces, nodes } = drawn(id);
    const holder = document.createElement("template").content.ownerDocument.createElement("div");
    const styles = nodes.length > 0 ? [...document.querySelectorAll("head style, body > style")].slice(1) : [];
    holder.append(...[...nodes, ...styles].map((node) => holder.ownerDocument.importNode(node, true)));
    channel.tell("override", { messageId: id, html: holder.innerHTML, replaces });
  }

  /** @type {(id: number) => unknown} */
  function retrieveDisplayedMessage(id) {
    outline();
    const mirror = mirrors.get(Number(id));
    if (mirror && !mirror.own) {
      // Inside a template nothing loads or runs, and only the text is taken from it.
      const template = Object.assign(document.createElement("template"), {
        innerHTML: formatAsDisplayedMessage(mirror.text),
      });
      mirror.own = [...template.content.childNodes].map((node) =>
        Object.assign(document.createElement("p"), { textContent: node.textContent }),
      );
      mirror.element.append(...mirror.own);
      new MutationObserver(() => report(Number(id))).observe(mirror.element, {
        childList: true,
        subtree: true,
        attributes: true,
        characterData: true,
      });
    }
    return Reflect.get(window, "jQuery")(mirror?.element);
  }

  channel.handlers.overrideClick = ({ messageId, index, clickCount }) => {
    const elements = drawn(messageId).nodes.flatMap((node) =>
      node instanceof Element ? [node, ...node.querySelectorAll("*")] : [],
    );
    const click = () => elements[index]?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    runForPlayer(click, clickCount);
  };
  if (source.includes("retrieveDisplayedMessage")) {
    host.onUpdate = outline;
    outline();
  }

  return {
    formatAsDisplayedMessage,
    retrieveDisplayedMessage,
    async refreshOneMessage(/** @type {number} */ id) {
      mirrors.get(id)?.element.parentElement?.remove();
      mirrors.delete(id);
      report(id);
    },
  };
}
