// The card API's host in a frame: it reads a snapshot, and asks the page for everything else.

import { ApiError } from "../api/errors.js";
import { get, isDict, merged } from "../api/paths.js";
import { currentCause } from "./cause.js";
import { ExplainedRefusal } from "./channel.js";
import { isEcho } from "./clicks.js";

/** @import { Requester, Scope, Topics, Variables } from "../api/requests.d.ts" */
/** @import { Lifecycle, Requests, Snapshot, Start } from "./protocol.d.ts" */

/** What the sandbox's copy of a script can do too. */
const WRITES = ["variables", "edit"];
/** What a frame that runs no card code knows. */
const NO_STORY = {
  setting: { character: "", user: "", primaryBook: null },
  variables: { global: {}, preset: {}, character: {}, chat: {}, message: {}, script: {} },
  messages: [],
};

/**
 * Returns an error as the player is shown it: never a URL, or any source.
 * @param {unknown} error
 * @returns {Omit<Lifecycle, "state">}
 */
export function describeError(error) {
  const { stack = "", message = error } = isDict(error) ? error : {};
  const line = /(?:blob:|card-script)\S*?:(\d+):\d+/.exec(stack)?.[1];
  const words = String(message).replace(/\b(blob|https?):\S+/g, "…");
  const known = error instanceof ApiError && { code: error.code, subject: error.subject };
  return { message: words.slice(0, 300), line, ...known };
}

/** See `Host` in `api/host.js`. */
export class FrameHost {
  /** @type {(name: string) => void} Told of each global that a script initializes. */
  onGlobal = () => {};
  /** @type {() => void} Told of each newer snapshot. */
  onUpdate = () => {};
  #isUnloaded = false;

  /**
   * @param {Start} start
   * @param {import("./channel.js").Channel} channel
   */
  constructor({ snapshot = NO_STORY, identity }, channel) {
    /** @type {Snapshot} */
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
  report = (error) => {
    if (error instanceof ExplainedRefusal || this.#isUnloaded) return;
    this.channel.tell("lifecycle", { state: "error", ...describeError(error), cause: currentCause().kind });
  };

  /** Tells the page that a library did not arrive. The errors that follow from that are not the card's. */
  reportUnloaded() {
    this.#isUnloaded = true;
    this.channel.tell("lifecycle", { state: "unloaded" });
  }

  /**
   * @template {keyof Topics} Topic
   * @param {Topic} topic
   */
  read(topic) {
    const { messages, content } = this.snapshot;
    return /** @type {Topics[Topic]} */ ({ messages, ...content }[topic] ?? []);
  }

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
    this.onUpdate();
    if (!snapshot.content) return [];
    const changed = this.read("books").filter((book) => known.get(book.name) !== JSON.stringify(book.entries));
    return changed.map((book) => book.name);
  }

  /** @type {Requester<Requests>} */
  request = async (action, details) => {
    if (WRITES.includes(action) && this.#isRepeating) return /** @type {never} */ (null);
    // Either answer would be untrue, and have the card pay twice or show a failure. So its second run ends here.
    if (isEcho(currentCause().click, action)) return new Promise(() => {});
    return this.channel.request(action, details);
  };

  /** @type {(scope: Scope, messageId?: number) => messageId is number} */
  #isOlderMessage = (scope, messageId) =>
    scope === "message" && messageId !== undefined && messageId !== this.snapshot.messages.length - 1;

  /** @type {(scope: Scope, messageId?: number) => Variables} */
  variables = (scope, messageId) =>
    this.#isOlderMessage(scope, messageId)
      ? (this.snapshot.messages[messageId]?.variables ?? {})
      : this.snapshot.variables[scope];

  /** @type {(scope: Scope, after: Variables, messageId?: number) => void} */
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
    /** @type {Record<string, unknown>} */
    const known = { char: setting.character, user: setting.user, lastmessageid: messages.length - 1, newline: "\n" };
    return text.replace(/\{\{(\w+)(?:::([^{}]*))?\}\}/g, (whole, name, path) => {
      const scope =
        { getvar: "chat", getglobalvar: "global" }[String(name).toLowerCase()] ??
        /^get_(\w+)_variable$/.exec(name)?.[1];
      const value = scope
        ? (get(Reflect.get(variables, scope), path ?? "") ?? "")
        : (known[name.toLowerCase()] ?? whole);
      return typeof value === "object" ? JSON.stringify(value) : String(value);
    });
  };
}
