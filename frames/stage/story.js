// The Session as the proxy last described it, and the calls that change it.

import { request } from "../common/request.js";

/** @import { ActionResult, Actions, Answers, View } from "./schemas.d.ts" */
/** @import { CauseKind } from "../frame/protocol.d.ts" */

/** The stage's own address, which its routes begin with. */
export const base = location.pathname;

/**
 * Calls one of the stage's routes.
 * @template {keyof Answers} Path
 * @param {Path} path
 * @param {Parameters<typeof request>[1]} [options]
 * @returns {Promise<Answers[Path]>}
 */
export async function call(path, options) {
  return (await request(`${base}/${path}`, options)).json();
}

class Story {
  /** @type {View} Set by the first refresh, before anything reads it. */
  view = /** @type {never} */ (undefined);
  /** @type {(earlier: View | undefined, cause: CauseKind) => Promise<void>} */
  onChange = async () => {};
  /** When this page last wrote variables. A frame need not be restarted for its own write. */
  wroteAt = -Infinity;
  /** @type {CauseKind} What the next change will have come from. */
  #cause = "sandbox";
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {{cast: string, loading: Promise<Answers["content"]>} | undefined} */
  #content;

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
   * @template {keyof Actions} Name
   * @param {Name} action
   * @param {Actions[Name]} details
   * @returns {Promise<ActionResult>}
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
   * @template {keyof Actions} Name
   * @param {Name} action
   * @param {Actions[Name]} details
   * @param {AbortSignal} [signal]
   * @param {number} [number] What a move can be rejoined by.
   * @returns {Promise<ActionResult>}
   */
  async run(action, details, signal, number) {
    await this.written();
    return call(number === undefined ? "actions" : `actions?number=${number}`, { json: { [action]: details }, signal });
  }

  /** Waits for the writes so far. */
  written() {
    return this.#queue;
  }

  /** Returns the books, rules and scripts. */
  content() {
    if (this.#content?.cast === this.view.cast) return this.#content.loading;
    const loading = call("content").catch((error) => {
      this.#content = undefined;
      throw error;
    });
    this.#content = { cast: this.view.cast, loading };
    return loading;
  }
}

export const story = new Story();
