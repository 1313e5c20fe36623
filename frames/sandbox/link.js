// The sandbox's side of its conversation with the proxy, and its copy of the variables.
//
// Scripts may be started before there is a Session, and that runtime is then saved for every Session. So all that
// belongs to one is reached through this class, which tells the proxy if it is wanted too early.

/** @typedef {import("../api/host.js").Dict} Dict */
/** @typedef {{now: number, seed: number}} Moment */

const MESSAGES_PER_PAGE = 16;

export class Link {
  /** @type {import("../api/host.js").Host["setting"]} */
  setting = { character: "", user: "", primaryBook: null };
  /** Goes up whenever a scope is replaced, so that views of the variables know to rebuild. */
  version = 0;
  /** @type {Moment | undefined} */
  #moment;
  /** @type {Record<string, Dict>} */
  #scopes = {};
  /** @type {Set<string>} */
  #changed = new Set();
  /** @type {Map<string, any>} */
  #topics = new Map();
  #ask;

  /** @param {(json: string) => string} ask */
  constructor(ask) {
    this.#ask = ask;
  }

  /** @param {Moment} moment */
  begin(moment) {
    this.#moment = moment;
  }

  /** @returns {Moment} */
  get moment() {
    return this.#moment ?? this.ask("session");
  }

  /** @returns {Record<string, Dict>} */
  get scopes() {
    return this.#moment ? this.#scopes : this.ask("session");
  }

  /** @param {Record<string, Dict>} scopes */
  receive(scopes = {}) {
    Object.assign(this.#scopes, scopes);
    this.version += Object.keys(scopes).length;
    this.#changed.clear();
  }

  /** @param {string} scope One that has been written to. */
  touch(scope) {
    this.#changed.add(scope);
  }

  /**
   * @param {unknown} content
   * @returns {string} A message as JSON, with the scopes that have changed since the last one.
   */
  envelope(content) {
    const variables = Object.fromEntries([...this.#changed].map((scope) => [scope, this.#scopes[scope]]));
    this.#changed.clear();
    const json = JSON.stringify({ content, variables });
    if (!json.includes("\\ud")) return json;
    // Half of a surrogate pair has no UTF-8 form.
    return json.replace(/\\\\|\\ud[89a-f][0-9a-f]{2}/g, (escape) => (escape.length === 2 ? escape : "\uFFFD"));
  }

  /**
   * @param {string} method
   * @param {unknown} [args]
   * @returns {any}
   */
  ask(method, args) {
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
    if (!this.#topics.has(topic)) this.#topics.set(topic, topic === "messages" ? this.#messages() : this.ask(topic));
    return this.#topics.get(topic);
  }

  /** @param {string} topic */
  forget(topic) {
    this.#topics.delete(topic);
  }

  /** @returns {any[]} A list that asks for a page of messages when one of them is read, as most code reads few. */
  #messages() {
    const messages = new Array(this.ask("messageCount"));
    const isIndex = (/** @type {string | symbol} */ key) =>
      typeof key === "string" && /^\d+$/.test(key) && Number(key) < messages.length;
    return new Proxy(messages, {
      has: (_, key) => isIndex(key) || key in messages,
      get: (_, key) => {
        if (!(key in messages) && isIndex(key)) {
          const from = Number(key) - (Number(key) % MESSAGES_PER_PAGE);
          const page = this.ask("messages", { from, count: MESSAGES_PER_PAGE });
          for (const [offset, message] of page.entries()) messages[from + offset] = message;
        }
        return Reflect.get(messages, key);
      },
    });
  }
}
