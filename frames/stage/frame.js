// Card frames, as the page that holds them sees them. Everything that a frame says is untrusted.

import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { makeCarrier } from "./carrier.js";
import { FILES, confinedAddress, contentSecurityPolicy, sources } from "./policy.js";
import { ExplainedRefusal, HANDSHAKE_MS } from "./problems.js";

/** @import { Answer, CauseKind, DetailsOf, Envelope, FrameKind, Lifecycle } from "../frame/protocol.d.ts" */
/** @import { Notifications, Requests, SharedGlobal, Snapshot, Start, StartDetails } from "../frame/protocol.d.ts" */
/** @import { Modules, Policy } from "./schemas.d.ts" */

/**
 * @template {keyof Requests} Name
 * @typedef {(frame: Frame, details: DetailsOf<Name>, hasGesture: boolean) => unknown} Handler
 */
/** @typedef {{[Name in keyof Requests]?: Handler<Name>}} Handlers */
/**
 * @typedef {object} Plan
 * @property {FrameKind} kind
 * @property {string} html
 * @property {Policy} policy
 * @property {string} [script] The script that it runs, or that drew it.
 * @property {string} name
 * @property {number} [messageId]
 * @property {Record<string, unknown>} [variables] Those of its message.
 * @property {Modules} [modules]
 * @property {StartDetails} [details]
 * @property {Handlers} [handlers] Tried before the page's.
 */

const CLICK_MS = 5000;
const MAX_HEIGHT = 20_000;
const MAX_MESSAGE_LENGTH = 8 << 20;
const STATES = ["ready", "replaced", "failed", "timeout"];
/** What a frame reports, which nothing need listen for. */
const REPORTS = ["size", "lifecycle", "click"];

/** @type {Set<Frame>} Every frame on the page. */
export const frames = new Set();

/** What the page does for its frames. The stage and the embed each fill it in. */
export const parentPage = {
  /** The empty document that a frame starts as. */
  address: new URL("../frame", FILES).href,
  /** Returns why a request that has no handler is refused. */
  refusal: () => t("frames-not-available"),
  /** @type {Handlers} */
  handlers: {},
  /** @type {(frame: Frame, occasion: "start" | "change") => Promise<Snapshot | undefined>} */
  snapshot: async () => undefined,
  /** @type {() => SharedGlobal[]} The globals that scripts have shared. */
  globals: () => [],
};

/** One frame, and the line to it. */
export class Frame {
  /** @type {MessagePort | undefined} */
  #port;
  /** @type {"loading" | "begun" | "stalled"} It has stalled if something that it needs of the proxy did not come. */
  #phase = "loading";
  #clickedAt = -Infinity;
  #timeout = 0;
  #isCarried;
  #lifetime = new AbortController();
  /** Aborted once the frame is gone. */
  gone = this.#lifetime.signal;

  /** @param {Plan} plan */
  constructor(plan) {
    const { kind, name, policy } = plan;
    this.plan = plan;
    this.element = h("iframe", { class: kind, title: name, referrerPolicy: "no-referrer" });
    this.#isCarried = this.isScript && sources(kind, policy, "frame").length > 0;
    if (this.#isCarried) {
      makeCarrier(this.element, policy);
    } else {
      this.element.sandbox.add("allow-scripts", "allow-forms");
      this.element.src = confinedAddress(parentPage.address, kind, policy);
    }
    this.#awaitHello();
    frames.add(this);
  }

  get isScript() {
    return this.plan.kind === "script";
  }

  /** Whether it has been given its work, and so can be told things. */
  get hasStarted() {
    return this.#port !== undefined;
  }

  /** The window that the card's code runs in. */
  get window() {
    const { contentWindow } = this.element;
    // A carrier that did not load is the browser's error page, which throws at any question but this.
    if (this.#isCarried) return contentWindow?.length ? contentWindow[0] : null;
    return contentWindow;
  }

  #awaitHello() {
    clearTimeout(this.#timeout);
    this.#phase = "loading";
    this.element.dataset.state = "booting";
    this.#timeout = setTimeout(() => this.#dispatch("lifecycle", { state: "timeout" }, false), HANDSHAKE_MS);
  }

  /** Loads the frame again if it never got all that it needs of the proxy. */
  reviveIfStalled() {
    const { parentNode, nextSibling } = this.element;
    if (this.#phase === "begun" || !parentNode) return;
    this.#port?.close();
    this.#port = undefined;
    delete this.element.dataset.failed;
    this.#awaitHello();
    // Unlike a new address, this ends the old window at once, so that card code cannot say hello in the new one's place.
    this.element.remove();
    parentNode.insertBefore(this.element, nextSibling);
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
   * @template {keyof Notifications} Name
   * @param {Name} action
   * @param {Notifications[Name]} details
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
    const snapshot = this.hasStarted && this.plan.kind !== "styled" && (await parentPage.snapshot(this, "change"));
    if (snapshot) this.tell("snapshot", { snapshot, cause });
  }

  /** Gives the frame its work. Only its first hello counts: any later one comes from the card's own code. */
  async begin() {
    if (this.#phase !== "loading") return;
    this.#phase = "begun";
    const { kind, html, modules = {}, details, script, messageId, policy } = this.plan;
    let snapshot;
    try {
      if (kind !== "styled") snapshot = await parentPage.snapshot(this, "start");
    } catch {
      this.#dispatch("lifecycle", { state: "unloaded" }, false);
      return;
    }
    /** @type {Start} */
    const start = {
      kind,
      html,
      modules,
      snapshot,
      identity: this.isScript ? { script } : { messageId },
      policy: contentSecurityPolicy(kind, policy),
      globals: kind === "styled" ? [] : parentPage.globals(),
      details: { viewportHeight: Math.round(innerHeight * 0.75), ...details },
    };
    const { port1, port2 } = new MessageChannel();
    this.#port = port1;
    port1.onmessage = async ({ data }) => {
      const answer = await this.#answer(data);
      if (data.id) port1.postMessage({ id: data.id, ...answer });
    };
    this.window?.postMessage(start, "*", [port2]);
  }

  /** @type {(request: Envelope) => Promise<Omit<Answer, "id">>} */
  async #answer({ action, json, hasGesture }) {
    const hasOwnClick = hasGesture === true && navigator.userActivation.isActive;
    const hasLentClick = performance.now() - this.#clickedAt < CLICK_MS;
    try {
      if (json.length > MAX_MESSAGE_LENGTH) throw new Error(t("frames-too-large"));
      const name = /** @type {keyof Requests} */ (String(action));
      return { result: await this.#dispatch(name, JSON.parse(json), hasOwnClick || hasLentClick) };
    } catch (error) {
      return { error: /** @type {Error} */ (error).message, isExplained: error instanceof ExplainedRefusal };
    }
  }

  /** @type {<Name extends keyof Requests>(action: Name, details: DetailsOf<Name>, hasGesture: boolean) => unknown} */
  #dispatch(action, details, hasGesture) {
    if (action === "size") this.#resize(/** @type {DetailsOf<"size">} */ (details));
    if (action === "lifecycle") this.#noteState(/** @type {Lifecycle} */ (details));
    const owner = [this.plan.handlers ?? {}, parentPage.handlers].find((handlers) => Object.hasOwn(handlers, action));
    if (!owner && !REPORTS.includes(action)) throw new Error(parentPage.refusal());
    return owner?.[action]?.(this, details, hasGesture);
  }

  /** @param {DetailsOf<"size">} size */
  #resize({ height, hasContent }) {
    this.element.dataset.content = hasContent ? "visible" : "none";
    if (!this.isScript) this.element.style.height = `${Math.min(MAX_HEIGHT, Number(height))}px`;
  }

  /** @param {Lifecycle} report */
  #noteState({ state }) {
    clearTimeout(this.#timeout);
    if (state === "unloaded") this.#phase = "stalled";
    if (state === "error" || state === "unloaded") this.element.dataset.failed = "true";
    else if (STATES.includes(state)) this.element.dataset.state = state;
  }
}

addEventListener("message", ({ source, origin }) => {
  if (origin === "null" && source) [...frames].find((frame) => frame.window === source)?.begin();
});
