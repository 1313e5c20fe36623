// The frame's private line to the stage page.
//
// Card code shares this realm and can replace any prototype, so what the line needs is captured before it runs.

const { apply } = Reflect;
const { postMessage } = MessagePort.prototype;
const activation = navigator.userActivation;
const isActive = /** @type {() => boolean} */ (
  Object.getOwnPropertyDescriptor(UserActivation.prototype, "isActive")?.get
);
const dataOf = /** @type {() => any} */ (Object.getOwnPropertyDescriptor(MessageEvent.prototype, "data")?.get);

/** @returns {boolean} Whether the player has just clicked or typed in this very frame. */
export const hasGesture = () => apply(isActive, activation, []);

export class Channel {
  /** @type {Record<string, (details: any) => unknown>} */
  handlers = {};
  /** @type {Map<number, {resolve: (value: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #lastId = 0;
  #port;

  /** @param {MessagePort} port */
  constructor(port) {
    this.#port = port;
    port.onmessage = (event) => {
      const { id, result, error, action, details } = apply(dataOf, event, []);
      if (action) return void this.handlers[action]?.(details);
      this.#waiting.get(id)?.[error ? "reject" : "resolve"](error ? new Error(error) : result);
      this.#waiting.delete(id);
    };
  }

  /**
   * @param {string} action
   * @param {Record<string, any>} details
   * @param {number} [id]
   */
  tell(action, details, id) {
    apply(postMessage, this.#port, [{ id, action, json: JSON.stringify(details), hasGesture: hasGesture() }]);
  }

  /**
   * @param {string} action
   * @param {Record<string, any>} details
   * @returns {Promise<any>}
   */
  request(action, details) {
    return new Promise((resolve, reject) => {
      this.#waiting.set(++this.#lastId, { resolve, reject });
      this.tell(action, details, this.#lastId);
    });
  }
}
