// The card API's host in a frame: it reads a snapshot, and asks the stage page for everything else.

import { get } from "../api/paths.js";
import { hasGesture } from "./channel.js";

/** @typedef {import("../api/host.js").Dict} Dict */
/** @typedef {import("../api/host.js").Scope} Scope */
/**
 * @typedef {object} Snapshot
 * @property {import("../api/host.js").Host["setting"]} setting
 * @property {Record<string, Dict>} variables
 * @property {Dict[]} messages A frontend gets only its own, and the greetings.
 * @property {Record<string, any[]>} [content]
 */

/** How long after the page passes on a click it still counts as the cause of a write. */
const CLICK_MS = 5000;
/** The sandbox's copy of a script has made these already, unless the player caused them. */
const WRITES = ["variables", "edit"];

export class FrameHost {
  #observers = 0;
  #clickedAt = -Infinity;

  /**
   * @param {import("./main.js").Start} start
   * @param {import("./channel.js").Channel} channel
   */
  constructor({ snapshot, identity }, channel) {
    this.snapshot = snapshot;
    this.setting = snapshot.setting;
    this.channel = channel;
    this.identity = () => identity;
    channel.handlers.clicked = () => (this.#clickedAt = performance.now());
  }

  /**
   * @param {any} error
   * @returns {{message: string, line?: string}} Never a URL or any source.
   */
  static describe(error) {
    const line = /(?:blob:|card-script)\S*?:(\d+):\d+/.exec(error?.stack ?? "")?.[1];
    return {
      message: String(error?.message ?? error)
        .replace(/\b(blob|https?):\S+/g, "…")
        .slice(0, 300),
      line,
    };
  }

  report = (/** @type {unknown} */ error) =>
    this.channel.tell("lifecycle", { state: "error", ...FrameHost.describe(error) });
  read = (/** @type {string} */ topic) =>
    topic === "messages" ? this.snapshot.messages : (this.snapshot.content?.[topic] ?? []);
  broadcast = (/** @type {string} */ name, /** @type {unknown[]} */ args) => this.channel.tell("emit", { name, args });

  /** @param {Snapshot} snapshot */
  update(snapshot) {
    this.snapshot = { ...this.snapshot, ...snapshot };
    this.channel.handlers.updated?.(null);
  }

  /** @param {() => Promise<unknown>} work What the sandbox's copy of the script does too. */
  async observing(work) {
    this.#observers++;
    await work().finally(() => this.#observers--);
  }

  /** @type {(action: string, details: Dict) => Promise<any>} */
  request = async (action, details) => {
    const isPlayers = hasGesture() || performance.now() - this.#clickedAt < CLICK_MS;
    const isTwin = WRITES.includes(action) && this.identity().script && this.#observers > 0 && !isPlayers;
    return isTwin ? null : this.channel.request(action, details);
  };

  /** @type {(scope: Scope, messageId?: number) => Dict} */
  variables = (scope, messageId) => {
    const { variables, messages } = this.snapshot;
    return scope === "message" && messageId !== undefined && messageId !== messages.length - 1
      ? (messages[messageId]?.variables ?? {})
      : variables[scope];
  };

  /** @type {(scope: Scope, after: Dict, messageId?: number) => void} */
  setVariables = (scope, after, messageId) => {
    const [before, { variables, messages }] = [this.variables(scope, messageId), this.snapshot];
    const isOlder = scope === "message" && messageId !== undefined && messageId !== messages.length - 1;
    if (isOlder && !messages[messageId]?.variables)
      throw new Error(`the variables of message ${messageId} cannot be written from here`);
    if (isOlder) messages[messageId].variables = after;
    else variables[scope] = after;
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
