// Card frames, as the page that holds them sees them. Everything that a frame says is untrusted.

import { h } from "../common/dom.js";
import { makeCarrier } from "./carrier.js";
import { FILES, contentSecurityPolicy, sources } from "./policy.js";

/** @typedef {import("../api/host.js").Dict} Dict */
/** @typedef {import("../frame/cause.js").Cause["kind"]} CauseKind */
/** @typedef {(frame: Frame, details: any, hasGesture: boolean) => unknown} Handler */
/**
 * @typedef {object} Plan
 * @property {"frontend" | "styled" | "script"} kind
 * @property {string} html
 * @property {import("./policy.js").Policy} policy
 * @property {string} [script] The script that it runs, or that drew it.
 * @property {string} name
 * @property {number} [messageId]
 * @property {Dict} [variables] Those of its message.
 * @property {Dict} [modules]
 * @property {Dict} [details]
 * @property {Record<string, Handler>} [handlers] Tried before the page's.
 */

const HANDSHAKE_MS = 15_000;
const CLICK_MS = 5000;
const MAX_HEIGHT = 20_000;
const MAX_MESSAGE_LENGTH = 8 << 20;
const STATES = ["ready", "replaced", "failed", "timeout"];
/** What a frame reports, which nothing need listen for. */
const REPORTS = ["size", "lifecycle", "click"];

/** @type {Set<Frame>} Every frame on the page. */
export const frames = new Set();

/** What the page does for its frames. The stage and the embed each fill it in. */
export const venue = {
  /** The empty document that a frame starts as. */
  address: new URL("../frame", FILES).href,
  /** Why a request that has no handler is refused. */
  refusal: "it is not available here",
  /** @type {Record<string, Handler>} */
  handlers: {},
  /** @type {(frame: Frame) => Promise<unknown>} What the frame may know of the story. */
  snapshot: async () => ({}),
  /** @type {() => unknown[]} The globals that scripts have shared. */
  globals: () => [],
};

/** One frame, and the line to it. */
export class Frame {
  /** @type {MessagePort | undefined} */
  #port;
  #hasBegun = false;
  #clickedAt = -Infinity;
  #timeout;
  #embeddedSites;
  #lifetime = new AbortController();
  /** Aborted once the frame is gone. */
  gone = this.#lifetime.signal;

  /** @param {Plan} plan */
  constructor(plan) {
    this.plan = plan;
    const properties = { class: plan.kind, title: plan.name, referrerPolicy: "no-referrer", "data-state": "booting" };
    this.element = h("iframe", properties);
    this.#embeddedSites = this.isScript ? sources(plan.policy, "frame") : "";
    if (this.#embeddedSites) makeCarrier(this.element, this.#embeddedSites);
    else Object.assign(this.element, { sandbox: "allow-scripts allow-forms", src: venue.address });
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

  /** Takes the frame off the page, which ends its code. */
  destroy() {
    clearTimeout(this.#timeout);
    frames.delete(this);
    this.#lifetime.abort();
    this.#port?.close();
    this.element.remove();
  }

  /**
   * Sends the frame a message, unless it has yet to start.
   * @param {string} action
   * @param {unknown} details
   */
  tell(action, details) {
    this.#port?.postMessage({ action, details });
  }

  /** Lends the frame a click that the player made on its behalf, such as on one of its buttons. */
  lendClick() {
    this.#clickedAt = performance.now();
  }

  /** @param {CauseKind} cause What changed the story. The frame is sent it as it is now. */
  async update(cause) {
    if (this.#port && this.plan.kind !== "styled")
      this.tell("snapshot", { snapshot: await venue.snapshot(this), cause });
  }

  /** Gives the frame its work. Only its first hello counts: any later one comes from the card's own code. */
  async begin() {
    if (this.#hasBegun) return;
    this.#hasBegun = true;
    const snapshot = this.plan.kind === "styled" ? {} : await venue.snapshot(this);
    const { kind, html, modules = {}, details, script, messageId, policy } = this.plan;
    const start = {
      kind,
      html,
      modules,
      snapshot,
      identity: this.isScript ? { script } : { messageId },
      policy: contentSecurityPolicy(kind, policy),
      globals: kind === "styled" ? [] : venue.globals(),
      details: { viewportHeight: Math.round(innerHeight * 0.75), ...details },
    };
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    port1.onmessage = ({ data }) => this.#receive(data);
    this.window?.postMessage(start, "*", [port2]);
  }

  /** @param {any} message */
  async #receive({ id, action, json, hasGesture }) {
    const hasOwnClick = hasGesture === true && navigator.userActivation.isActive;
    const hasLentClick = performance.now() - this.#clickedAt < CLICK_MS;
    try {
      if (json.length > MAX_MESSAGE_LENGTH) throw new Error("the request is too large");
      const result = await this.#dispatch(String(action), JSON.parse(json), hasOwnClick || hasLentClick);
      if (id) this.#port?.postMessage({ id, result });
    } catch (error) {
      if (id) this.#port?.postMessage({ id, error: `${action}: ${/** @type {Error} */ (error).message}` });
    }
  }

  /** @type {(action: string, details: any, hasGesture: boolean) => unknown} */
  #dispatch(action, details, hasGesture) {
    if (action === "size") this.#resize(details);
    if (action === "lifecycle") this.#noteState(details.state);
    const owner = [this.plan.handlers ?? {}, venue.handlers].find((handlers) => Object.hasOwn(handlers, action));
    if (!owner && !REPORTS.includes(action)) throw new Error(venue.refusal);
    return owner?.[action](this, details, hasGesture);
  }

  /** @param {{height: unknown, hasContent: unknown}} size */
  #resize({ height, hasContent }) {
    this.element.dataset.content = hasContent ? "visible" : "none";
    if (!this.isScript) this.element.style.height = `${Math.min(MAX_HEIGHT, Number(height))}px`;
  }

  /** @param {string} state */
  #noteState(state) {
    clearTimeout(this.#timeout);
    if (state === "error") this.element.dataset.failed = "true";
    else if (STATES.includes(state)) this.element.dataset.state = state;
  }
}

/**
 * What a frame's report of its state means, in the player's words.
 * @param {{state: string, message?: unknown, line?: unknown}} report
 * @returns {string | undefined} Undefined if nothing went wrong.
 */
export function problemOf({ state, message, line }) {
  if (state === "timeout") return `It did not start within ${HANDSHAKE_MS / 1000} seconds.`;
  if (state !== "error" && state !== "failed") return undefined;
  return `${line ? `Line ${Number(line)}: ` : ""}${String(message).slice(0, 300)}`;
}

addEventListener("message", ({ source, origin }) => {
  if (origin === "null") [...frames].find((frame) => frame.window === source)?.begin();
});
