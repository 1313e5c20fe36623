// The frame's private line to the page that holds it.
//
// Card code shares this realm and can replace any prototype, so what the line needs is captured before it runs.

import { currentCause, setCause } from "./cause.js";

/** @import { Requester } from "../api/requests.d.ts" */
/** @import { Cause } from "./cause.js" */
/** @import { Answer, DetailsOf, Envelope, Notifications, Requests } from "./protocol.d.ts" */
/** @typedef {{resolve: (result: never) => void, reject: (error: Error) => void, cause: Cause}} Waiter */

const { apply } = Reflect;
const { postMessage } = MessagePort.prototype;
const activation = navigator.userActivation;
const isActive = /** @type {() => boolean} */ (
  Object.getOwnPropertyDescriptor(UserActivation.prototype, "isActive")?.get
);
const dataOf = /** @type {() => Answer | {action: keyof Notifications, details: never}} */ (
  Object.getOwnPropertyDescriptor(MessageEvent.prototype, "data")?.get
);

/** @returns {boolean} Whether the player has just clicked or typed in this very frame. */
const hasGesture = () => apply(isActive, activation, []);

/** A refusal that the player knows the reason for, and that is no failure of the card's. */
export class ExplainedRefusal extends Error {}

/** Sends to the page, and hands what the page sends to `handlers`. */
export class Channel {
  /** @type {{[Name in keyof Notifications]?: (details: Notifications[Name]) => unknown}} */
  handlers = {};
  /** @type {Map<number, Waiter>} */
  #waiting = new Map();
  #lastId = 0;
  #port;

  /** @param {MessagePort} port */
  constructor(port) {
    this.#port = port;
    port.onmessage = (event) => {
      const message = apply(dataOf, event, []);
      if ("action" in message) this.handlers[message.action]?.(message.details);
      else this.#settle(message);
    };
  }

  /** @param {Answer} answer */
  #settle({ id, result, error, isExplained }) {
    const waiter = this.#waiting.get(id);
    if (!waiter) return;
    this.#waiting.delete(id);
    setCause(waiter.cause);
    if (error === undefined) waiter.resolve(/** @type {never} */ (result));
    else waiter.reject(isExplained ? new ExplainedRefusal(error) : new Error(error));
  }

  /**
   * Sends a message, which needs no answer unless it has an `id`.
   * @template {keyof Requests} Name
   * @param {Name} action
   * @param {DetailsOf<Name>} details
   * @param {number} [id]
   */
  tell(action, details, id) {
    /** @type {Envelope} */
    const envelope = { id, action, json: JSON.stringify(details), hasGesture: hasGesture() };
    apply(postMessage, this.#port, [envelope]);
  }

  /** @type {Requester<Requests>} Asks the page to do something, and rejects if it refuses. */
  request = (action, details) =>
    new Promise((resolve, reject) => {
      this.#waiting.set(++this.#lastId, { resolve, reject, cause: currentCause() });
      this.tell(action, details, this.#lastId);
    });
}
