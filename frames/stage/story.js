// The Session as the proxy last described it, and the calls that change it.

import { request } from "../common/request.js";

/** @typedef {import("../api/host.js").Dict} Dict */
/** @typedef {import("./policy.js").Policy} Policy */
/** @typedef {import("./frame.js").CauseKind} CauseKind */
/**
 * @typedef {object} Staged What the stage knows of a message besides its text.
 * @property {number} node
 * @property {string} name Who says it.
 * @property {string} [portrait] Which of the `images` shows them.
 * @property {boolean} [isUnfinished]
 * @property {boolean} isHidden Whether the model does not read it.
 * @property {boolean} canUnhide Whether it was the player who hid it.
 * @property {number[]} [versions] For the last reply: its swipes, oldest first.
 * @property {number} [version] Which of those it is.
 * @property {Dict} [variables]
 */
/** @typedef {import("../api/host.js").Message & Staged} StagedMessage */
/**
 * @typedef {object} View
 * @property {string} title
 * @property {import("../api/host.js").Host["setting"]} setting
 * @property {string} cast
 * @property {boolean} hasPortrait
 * @property {{kind: string, name: string}[]} assets
 * @property {import("./members.js").Member[]} members Empty unless it is a group.
 * @property {Policy} policy
 * @property {Record<string, Dict>} variables
 * @property {StagedMessage[]} messages
 * @property {{key: string, name: string, buttons: Dict[], policy: Policy, version: string}[]} scripts
 */

/** The stage's own address, which its routes begin with. */
export const base = location.pathname;

/** @type {(path: string, options?: Parameters<typeof request>[1]) => Promise<any>} Calls one of the stage's routes. */
export const call = async (path, options) => (await request(`${base}/${path}`, options)).json();

class Story {
  /** @type {View} Set by the first refresh, before anything reads it. */
  view = /** @type {any} */ (undefined);
  /** @type {(earlier: View | undefined, cause: CauseKind) => Promise<void>} */
  onChange = async () => {};
  /** When this page last wrote variables. A frame need not be restarted for its own write. */
  wroteAt = -Infinity;
  /** @type {CauseKind} What the next change will have come from. */
  #cause = "sandbox";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #content = { cast: "", loading: Promise.resolve({}) };

  /**
   * Reads and writes go in order, so that a view never lacks a write that was made before it was asked for.
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  #inOrder(work) {
    const result = this.#queue.then(work);
    this.#queue = Promise.allSettled([result]);
    return result;
  }

  /** Loads the view, and waits until the page and its frames have it. */
  refresh() {
    return this.#inOrder(async () => {
      const earlier = this.view;
      const cause = this.#cause;
      this.view = await call("view");
      this.#cause = "sandbox";
      await this.onChange(earlier, cause);
    });
  }

  /**
   * Takes an action that is over at once.
   * @param {string} action
   * @param {Dict} details
   */
  write(action, details) {
    if (action === "variables") this.wroteAt = performance.now();
    return this.#inOrder(() => {
      if (action === "edit") this.#cause = "frame";
      return call("actions", { json: { [action]: details } });
    });
  }

  /**
   * Takes an action that may wait for a model. It starts after the writes so far, and holds up none.
   * @param {string} action
   * @param {Dict} details
   * @param {AbortSignal} [signal]
   */
  async run(action, details, signal) {
    await this.written();
    return call("actions", { json: { [action]: details }, signal });
  }

  /** Waits for the writes so far. */
  written() {
    return this.#queue;
  }

  /** @returns {Promise<Record<string, any[]>>} The books, rules and scripts. */
  content() {
    if (this.#content.cast === this.view.cast) return this.#content.loading;
    const loading = call("content").catch((error) => {
      this.#content.cast = "";
      throw error;
    });
    this.#content = { cast: this.view.cast, loading };
    return loading;
  }
}

export const story = new Story();
