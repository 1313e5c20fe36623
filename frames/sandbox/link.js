// The sandbox's side of its conversation with the proxy, and its copy of the variables.

/** @typedef {import("../api/host.js").Dict} Dict */

export class Link {
  /** @type {import("../api/host.js").Host["setting"]} */
  setting = { character: "", user: "", primaryBook: null };
  /** @type {Record<string, Dict>} */
  scopes = {};
  /** Goes up whenever a scope is replaced, so that views of the variables know to rebuild. */
  version = 0;
  /** @type {Set<string>} */
  #changed = new Set();
  /** @type {Map<string, any>} */
  #topics = new Map();
  #ask;

  /** @param {(json: string) => string} ask */
  constructor(ask) {
    this.#ask = ask;
  }

  /** @param {Record<string, Dict>} scopes */
  receive(scopes = {}) {
    Object.assign(this.scopes, scopes);
    this.version += Object.keys(scopes).length;
    this.#changed.clear();
  }

  /** @param {string} scope */
  touch(scope) {
    this.#changed.add(scope);
  }

  /**
   * @param {Dict} message
   * @returns {string} The message as JSON, with the scopes that have changed since the last one.
   */
  envelope(message) {
    const variables = Object.fromEntries([...this.#changed].map((scope) => [scope, this.scopes[scope]]));
    this.#changed.clear();
    // Half of a surrogate pair has no UTF-8 form.
    return JSON.stringify({ ...message, variables }).replace(/\\\\|\\ud[89a-f][0-9a-f]{2}/g, (escape) =>
      escape.length === 2 ? escape : "\uFFFD",
    );
  }

  /**
   * @param {string} method
   * @param {unknown[]} args
   * @returns {any}
   */
  ask(method, ...args) {
    const { result, variables, error } = JSON.parse(this.#ask(this.envelope({ method, args })));
    if (error) throw new Error(error);
    this.receive(variables);
    return result;
  }

  /**
   * @param {string} topic
   * @returns {any[]} Asked for once, and only if it is needed.
   */
  read(topic) {
    if (!this.#topics.has(topic)) this.#topics.set(topic, this.ask(topic));
    return this.#topics.get(topic);
  }

  /** @param {string} topic */
  forget(topic) {
    this.#topics.delete(topic);
  }
}
