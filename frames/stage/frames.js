// Card frames, as the page sees them. Everything that a frame says is untrusted.

import { h } from "../common/dom.js";
import { makeCarrier } from "./carrier.js";
import { story } from "./story.js";

/** @typedef {import("../api/host.js").Dict} Dict */
/** @typedef {(frame: Frame, details: any, hasGesture: boolean) => unknown} Handler */
/**
 * @typedef {object} Plan
 * @property {"frontend" | "styled" | "script"} kind
 * @property {string} html
 * @property {import("./story.js").Policy} policy
 * @property {string} [script] The script that it runs, or that drew it.
 * @property {string} name
 * @property {number} [messageId]
 * @property {Dict} [variables] Those of its message.
 * @property {Dict} [modules]
 * @property {Dict} [details]
 * @property {Record<string, Handler>} [handlers] Tried before the common ones.
 */

const HANDSHAKE_MS = 15_000;
const CLICK_MS = 5000;
const MAX_HEIGHT = 20_000;
const MAX_MESSAGE_LENGTH = 8 << 20;
const FILES = new URL("..", import.meta.url).href;

/** @type {Set<Frame>} */
export const frames = new Set();
/** @type {Record<string, Handler>} What any frame may ask for. Filled in by `abilities.js`. */
export const handlers = Object.create(null);

/** @type {(policy: Plan["policy"], resourceClass: string) => string} */
const sources = ({ isCompatibilityMode, origins }, resourceClass) =>
  isCompatibilityMode ? "https:" : origins[resourceClass].join(" ");

/** @type {(plan: Plan) => string} */
function contentSecurityPolicy({ kind, policy }) {
  const from = (/** @type {string} */ resourceClass) => sources(policy, resourceClass);
  // A script's modules come pinned from the proxy, and it gets no network of its own.
  const outside = kind === "frontend" ? from("script") : "";
  const code =
    kind === "styled" ? "" : `'unsafe-inline' blob: ${outside} ${policy.isCompatibilityMode ? "'unsafe-eval'" : ""}`;
  return `default-src 'none'; base-uri 'none'; form-action 'none'; script-src ${FILES} ${code}; style-src 'unsafe-inline' ${from("style")};
    img-src data: blob: ${from("image")}; font-src data: ${from("font")}; media-src data: blob: ${from("media")};
    frame-src ${from("frame") || "'none'"}; connect-src data: blob: ${kind === "frontend" ? from("connect") : ""}`.replace(
    /\s+/g,
    " ",
  );
}

export class Frame {
  /** @type {MessagePort | undefined} */
  #port;
  #clickedAt = -Infinity;
  #timeout;
  #embeddedSites;
  #cast = "";
  /** Until when it may start the model, having just added a message. */
  mayTriggerUntil = -Infinity;

  /** @param {Plan} plan */
  constructor(plan) {
    this.plan = plan;
    const properties = { class: plan.kind, title: plan.name, referrerPolicy: "no-referrer", "data-state": "booting" };
    this.element = h("iframe", properties);
    this.#embeddedSites = this.isScript ? sources(plan.policy, "frame") : "";
    if (this.#embeddedSites) makeCarrier(this.element, this.#embeddedSites);
    else Object.assign(this.element, { sandbox: "allow-scripts allow-forms", src: new URL("../frame", FILES).href });
    this.#timeout = setTimeout(() => this.#dispatch("lifecycle", { state: "timeout" }, false), HANDSHAKE_MS);
    frames.add(this);
  }

  get isScript() {
    return this.plan.kind === "script";
  }

  /** The window that the card's code runs in. */
  get window() {
    const { contentWindow } = this.element;
    return this.#embeddedSites ? contentWindow?.[0] : contentWindow;
  }

  destroy() {
    clearTimeout(this.#timeout);
    frames.delete(this);
    this.#port?.close();
    this.element.remove();
  }

  /**
   * @param {string} action
   * @param {unknown} details
   */
  tell(action, details) {
    this.#port?.postMessage({ action, details });
  }

  /** Lends the frame a click that the player made on its behalf, such as on one of its buttons. */
  lendClick() {
    this.#clickedAt = performance.now();
    this.tell("clicked", null);
  }

  /** A script gets the transcript. A frontend gets its own message and the greetings. */
  async #snapshot() {
    const { setting, variables, messages, cast } = story.view;
    const { messageId = -1, script = "", kind, html } = this.plan;
    if (kind === "styled") return { setting };
    const shown = messages.map((message, id) => {
      if (this.isScript) return message;
      if (id === messageId) return { variables: this.plan.variables, ...message };
      return (
        message.swipes && {
          role: message.role,
          text: message.swipes[message.swipe ?? 0],
          swipes: message.swipes,
          swipe: message.swipe,
        }
      );
    });
    const snapshot = { setting, messages: shown, variables: { ...variables, script: variables.script[script] ?? {} } };
    const needsContent = this.#cast !== cast && (this.isScript || /Worldbook|Lorebook|TavernRegex/.test(html));
    this.#cast = cast;
    return needsContent ? { ...snapshot, content: await story.content() } : snapshot;
  }

  async update() {
    if (this.#port) this.tell("snapshot", await this.#snapshot());
  }

  /** Only the first hello counts: any later one comes from the card's own code. */
  async begin() {
    this.begin = async () => {};
    const { kind, html, modules = {}, details, script, messageId } = this.plan;
    const identity = this.isScript ? { script } : { messageId };
    const start = {
      kind,
      html,
      modules,
      identity,
      policy: contentSecurityPolicy(this.plan),
      snapshot: await this.#snapshot(),
    };
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    port1.onmessage = ({ data }) => this.#receive(data);
    this.window?.postMessage(
      { ...start, details: { ...details, viewportHeight: Math.round(innerHeight * 0.75) } },
      "*",
      [port2],
    );
  }

  /** @param {any} message */
  async #receive({ id, action, json, hasGesture }) {
    const isReal =
      (hasGesture === true && navigator.userActivation.isActive) || performance.now() - this.#clickedAt < CLICK_MS;
    try {
      if (json.length > MAX_MESSAGE_LENGTH) throw new Error("the request is too large");
      const result = await this.#dispatch(String(action), JSON.parse(json), isReal);
      if (id) this.#port?.postMessage({ id, result });
    } catch (error) {
      if (id) this.#port?.postMessage({ id, error: `${action}: ${/** @type {Error} */ (error).message}` });
    }
  }

  /** @type {(action: string, details: any, hasGesture: boolean) => unknown} */
  #dispatch(action, details, hasGesture) {
    if (action === "size") {
      this.element.dataset.content = details.hasContent ? "visible" : "none";
      if (!this.isScript) this.element.style.height = `${Math.min(MAX_HEIGHT, Number(details.height))}px`;
    } else if (action === "lifecycle" && ["ready", "replaced", "error", "failed", "timeout"].includes(details.state)) {
      clearTimeout(this.#timeout);
      if (details.state === "error") this.element.dataset.failed = "true";
      else this.element.dataset.state = details.state;
    }
    const own = this.plan.handlers ?? {};
    const handler = Object.hasOwn(own, action) ? own[action] : handlers[action];
    if (!handler && !["size", "lifecycle", "click"].includes(action)) throw new Error("it is not available here");
    return handler?.(this, details, hasGesture);
  }
}

addEventListener("message", ({ source, origin }) => {
  if (origin === "null") [...frames].find((frame) => frame.window === source)?.begin();
});
