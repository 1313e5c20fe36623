// The card API's host in a frame: it reads a snapshot, and asks the page for everything else.

import { get, merged } from "../api/paths.js";
import { currentCause } from "./cause.js";

/** @typedef {import("../api/host.js").Dict} Dict */
/** @typedef {import("../api/host.js").Scope} Scope */
/**
 * @typedef {object} Snapshot
 * @property {import("../api/host.js").Host["setting"]} setting
 * @property {Record<string, Dict>} variables
 * @property {Dict[]} messages A frontend gets only its own, and the greetings.
 * @property {Record<string, any[]>} [content]
 */

/** What the sandbox's copy of a script can do too. */
const WRITES = ["variables", "edit"];

/**
 * An error as the player is shown it: never a URL, or any source.
 * @param {any} error
 * @returns {{message: string, line?: string}}
 */
export function describeError(error) {
  const line = /(?:blob:|card-script)\S*?:(\d+):\d+/.exec(error?.stack ?? "")?.[1];
  const message = String(error?.message ?? error).replace(/\b(blob|https?):\S+/g, "…");
  return { message: message.slice(0, 300), line };
}

/** See `Host` in `api/host.js`. */
export class FrameHost {
  /** @type {(name: string) => void} Told of each global that a script initializes. */
  onGlobal = () => {};

  /**
   * @param {import("./main.js").Start} start
   * @param {import("./channel.js").Channel} channel
   */
  constructor({ snapshot, identity }, channel) {
    this.snapshot = snapshot;
    this.setting = snapshot.setting;
    this.channel = channel;
    this.identity = () => identity;
  }

  /** Whether the sandbox's copy of this script does what it is doing now. */
  get #isRepeating() {
    return Boolean(this.identity().script) && currentCause().kind === "sandbox";
  }

  /** @type {(error: unknown) => void} */
  report = (error) =>
    this.channel.tell("lifecycle", { state: "error", ...describeError(error), cause: currentCause().kind });

  /** @type {(topic: string) => any[]} */
  read = (topic) => (topic === "messages" ? this.snapshot.messages : (this.snapshot.content?.[topic] ?? []));

  /** @type {(name: string, args: unknown[]) => void} */
  broadcast = (name, args) => {
    const global = /^global_(.+)_initialized$/.exec(name)?.[1];
    if (global) this.onGlobal(global);
    // Each frame finds out for itself that a book has changed, once it has the new one.
    else if (name !== "worldinfo_updated") this.channel.tell("emit", { name, args, cause: currentCause().kind });
  };

  /**
   * Takes a newer snapshot.
   * @param {Snapshot} snapshot
   * @returns {string[]} The names of the books that it changes.
   */
  update(snapshot) {
    const known = new Map(this.read("books").map((book) => [book.name, JSON.stringify(book.entries)]));
    this.snapshot = { ...this.snapshot, ...snapshot };
    this.channel.handlers.updated?.(null);
    if (!snapshot.content) return [];
    const changed = this.read("books").filter((book) => known.get(book.name) !== JSON.stringify(book.entries));
    return changed.map((book) => book.name);
  }

  /** @type {(action: string, details: Dict) => Promise<any>} */
  request = async (action, details) =>
    WRITES.includes(action) && this.#isRepeating ? null : this.channel.request(action, details);

  /** @type {(scope: Scope, messageId?: number) => messageId is number} */
  #isOlderMessage = (scope, messageId) =>
    scope === "message" && messageId !== undefined && messageId !== this.snapshot.messages.length - 1;

  /** @type {(scope: Scope, messageId?: number) => Dict} */
  variables = (scope, messageId) =>
    this.#isOlderMessage(scope, messageId)
      ? (this.snapshot.messages[messageId]?.variables ?? {})
      : this.snapshot.variables[scope];

  /** @type {(scope: Scope, after: Dict, messageId?: number) => void} */
  setVariables = (scope, after, messageId) => {
    const { variables, messages } = this.snapshot;
    const before = this.variables(scope, messageId);
    // The snapshot already has the sandbox's write. Made again here, it would be carried into the next real one.
    const kept = this.#isRepeating ? merged(after, before) : after;
    if (!this.#isOlderMessage(scope, messageId)) variables[scope] = kept;
    else if (messages[messageId]?.variables) messages[messageId].variables = kept;
    else throw new Error(`the variables of message ${messageId} cannot be written from here`);
    if (JSON.stringify(before) !== JSON.stringify(after))
      this.request("variables", { scope, messageId, before, after }).catch(this.report);
  };

  /** @type {(text: string) => string} A frame cannot wait for the proxy, so it knows only the macros that read. */
  macros = (text) => {
    const { setting, messages, variables } = this.snapshot;
    /** @type {Dict} */
    const known = { char: setting.character, user: setting.user, lastmessageid: messages.length - 1, newline: "\n" };
    return text.replace(/\{\{(\w+)(?:::([^{}]*))?\}\}/g, (whole, name, path) => {
      const scope =
        { getvar: "chat", getglobalvar: "global" }[String(name).toLowerCase()] ??
        /^get_(\w+)_variable$/.exec(name)?.[1];
      const value = scope ? (get(variables[scope], path ?? "") ?? "") : (known[name.toLowerCase()] ?? whole);
      return typeof value === "object" ? JSON.stringify(value) : String(value);
    });
  };
}
