// The Session as the proxy last described it, and the calls that change it.

import { request } from "../common/request.js";

/** @typedef {import("../api/host.js").Dict} Dict */
/** @typedef {{isCompatibilityMode: boolean, origins: Record<string, string[]>}} Policy */
/**
 * @typedef {object} View
 * @property {string} title
 * @property {import("../api/host.js").Host["setting"]} setting
 * @property {string} cast
 * @property {boolean} hasPortrait
 * @property {{kind: string, name: string}[]} assets
 * @property {Policy} policy
 * @property {Record<string, Dict>} variables
 * @property {(import("../api/host.js").Message & {node: number, variables?: Dict})[]} messages
 * @property {{key: string, name: string, buttons: Dict[], policy: Policy, version: string}[]} scripts
 */

export const base = location.pathname;

/** @type {(path: string, options?: Parameters<typeof request>[1]) => Promise<any>} */
export const call = async (path, options) => (await request(`${base}/${path}`, options)).json();

class Story {
  /** @type {View} Set by the first refresh, before anything reads it. */
  view = /** @type {any} */ (undefined);
  /** @type {(earlier: View | undefined) => void} */
  onChange = () => {};
  /** When this page last wrote variables. A frame need not be restarted for its own write. */
  wroteAt = -Infinity;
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
    this.#queue = result.then(
      () => {},
      () => {},
    );
    return result;
  }

  refresh() {
    return this.#inOrder(async () => {
      const earlier = this.view;
      this.view = await call("view");
      this.onChange(earlier);
    });
  }

  /**
   * @param {string} action
   * @param {Dict} details
   */
  write(action, details) {
    if (action === "variables") this.wroteAt = performance.now();
    return this.#inOrder(() => call("actions", { json: { [action]: details } }));
  }

  /**
   * For what takes long, such as a reply. It starts after the writes so far, and holds up none.
   * @param {string} action
   * @param {Dict} details
   * @param {AbortSignal} [signal]
   */
  async run(action, details, signal) {
    await this.#queue;
    return call("actions", { json: { [action]: details }, signal });
  }

  /** @returns {Promise<Record<string, any[]>>} The books, rules and scripts. */
  content() {
    if (this.#content.cast !== this.view.cast) this.#content = { cast: this.view.cast, loading: call("content") };
    return this.#content.loading;
  }
}

export const story = new Story();
