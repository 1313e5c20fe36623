// The frame's private line to the page that holds it.
//
// Card code shares this realm and can replace any prototype, so what the line needs is captured before it runs.

import { currentCause, setCause } from "./cause.js";

/** @typedef {{resolve: (value: any) => void, reject: (error: Error) => void, cause: import("./cause.js").Cause}} Waiter */

const { apply } = Reflect;
const { postMessage } = MessagePort.prototype;
const activation = navigator.userActivation;
const isActive = /** @type {() => boolean} */ (
  Object.getOwnPropertyDescriptor(UserActivation.prototype, "isActive")?.get
);
const dataOf = /** @type {() => any} */ (Object.getOwnPropertyDescriptor(MessageEvent.prototype, "data")?.get);

/** @returns {boolean} Whether the player has just clicked or typed in this very frame. */
const hasGesture = () => apply(isActive, activation, []);

/** Sends to the page, and hands what the page sends to `handlers`. */
export class Channel {
  /** @type {Record<string, (details: any) => unknown>} */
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
      if (message.action) this.handlers[message.action]?.(message.details);
      else this.#settle(message);
    };
  }

  /** @param {{id: number, result?: unknown, error?: string}} answer */
  #settle({ id, result, error }) {
    const waiter = this.#waiting.get(id);
    if (!waiter) return;
    this.#waiting.delete(id);
    setCause(waiter.cause);
    if (error) waiter.reject(new Error(error));
    else waiter.resolve(result);
  }

  /**
   * Sends a message that needs no answer.
   * @param {string} action
   * @param {Record<string, any>} details
   * @param {number} [id]
   */
  tell(action, details, id) {
    apply(postMessage, this.#port, [{ id, action, json: JSON.stringify(details), hasGesture: hasGesture() }]);
  }

  /**
   * Asks the page to do something, and rejects if it refuses.
   * @param {string} action
   * @param {Record<string, any>} details
   * @returns {Promise<any>}
   */
  request(action, details) {
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#lastId, { resolve, reject, cause: currentCause() });
      this.tell(action, details, this.#lastId);
    });
  }
}
