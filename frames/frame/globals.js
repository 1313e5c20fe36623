// Globals that a script shares with the other frames, by `initializeGlobal` or by setting them on `parent`.
//
// Frames have no objects in common. So the others get a copy of the data, and for each function a stand-in that calls the
// original and gives a promise.

import { get } from "../api/paths.js";
import { currentCause, setCause } from "./cause.js";

/** @import { Notifications, SharedGlobal } from "./protocol.d.ts" */

const MAX_DEPTH = 8;
const MAX_VALUES = 20_000;
/** Stands for a function in a copy. Its value is the way to that function. */
const CALLS = "$calls";

/** @type {(value: object) => string[]} Its own members, and its methods if it is of a card's own class. */
function memberNames(value) {
  const prototype = Object.getPrototypeOf(value);
  const methods = prototype && !isNative(prototype.constructor) ? Object.getOwnPropertyNames(prototype) : [];
  return [...Object.keys(value), ...methods.filter((name) => name !== "constructor")];
}

/** @type {(value: unknown) => boolean} */
const isNative = (value) =>
  typeof value === "function" && Function.prototype.toString.call(value).includes("[native code]");

/** @type {(root: unknown) => unknown} As much of a value as can be sent. */
function describe(root) {
  let room = MAX_VALUES;
  /** @type {(value: unknown, path: string[], above: unknown[]) => unknown} */
  function visit(value, path, above) {
    room -= 1;
    if (typeof value === "function") return { [CALLS]: path };
    if (typeof value !== "object" || value === null) return typeof value === "bigint" ? String(value) : value;
    if (value instanceof EventTarget || above.includes(value) || path.length >= MAX_DEPTH || room < 0) return undefined;
    const member = (/** @type {string} */ name) => visit(Reflect.get(value, name), [...path, name], [...above, value]);
    if (Array.isArray(value)) return value.map((_, index) => member(String(index)));
    return Object.fromEntries(memberNames(value).map((name) => [name, member(name)]));
  }
  return visit(root, [], []);
}

/** Keeps this frame's globals in step with those of the others. */
export class SharedGlobals {
  /** @type {Map<string, string>} What this frame last sent of each of its own. */
  #published = new Map();
  /** @type {Map<string, unknown>} */
  #received = new Map();
  /** The browser's globals and the card API, which no other frame may replace. */
  #reserved;
  #channel;
  #bus;

  /**
   * @param {import("./channel.js").Channel} channel
   * @param {import("../api/events.js").Bus} bus
   */
  constructor(channel, bus) {
    this.#channel = channel;
    this.#bus = bus;
    this.#reserved = new Set(Object.getOwnPropertyNames(window));
    channel.handlers.global = (shared) => this.receive(shared);
    channel.handlers.callGlobal = (call) => this.#answer(call);
  }

  /** @param {string} name Sent a little later, since a script often fills an object in after it has set it. */
  publish(name) {
    if (this.#reserved.has(name) || /^jQuery\d/.test(name)) return;
    this.#published.set(name, "");
    setTimeout(() => this.#sendChanges());
  }

  #sendChanges() {
    for (const [name, sent] of this.#published) {
      const value = describe(Reflect.get(window, name));
      const json = JSON.stringify(value) ?? "";
      if (json === sent) continue;
      this.#published.set(name, json);
      this.#channel.tell("shareGlobal", { name, value, cause: currentCause().kind });
    }
  }

  /** @param {SharedGlobal} shared */
  receive({ name, value, cause = "sandbox" }) {
    const isNew = !this.#received.has(name);
    const isTaken = name in window && (isNew || Reflect.get(window, name) !== this.#received.get(name));
    if (isTaken) return;
    /** @type {(path: string[]) => (...args: unknown[]) => Promise<unknown>} */
    const standIn =
      (path) =>
      (...args) =>
        this.#channel.request("callGlobal", { name, path, args, cause: currentCause().kind });
    const revived = JSON.parse(JSON.stringify(value) ?? "null", (_, own) => (own?.[CALLS] ? standIn(own[CALLS]) : own));
    Reflect.set(window, name, revived);
    this.#received.set(name, revived);
    setCause({ kind: cause });
    if (isNew) this.#bus.dispatch(`global_${name}_initialized`, [revived]);
  }

  /** @param {Notifications["callGlobal"]} asked */
  async #answer({ call, name, path, args, cause }) {
    setCause({ kind: cause });
    try {
      const way = [name, ...path];
      const result = await Reflect.apply(get(window, way), get(window, way.slice(0, -1)), args);
      this.#sendChanges();
      this.#channel.tell("globalResult", { call, result });
    } catch (error) {
      this.#channel.tell("globalResult", { call, error: String(/** @type {Error} */ (error)?.message ?? error) });
    }
  }

  /** @returns {Window} What cards take for SillyTavern's page: this window, except that what is set on it is shared. */
  asParent() {
    /** @type {Window} */
    const parent = new Proxy(/** @type {Window} */ ({}), {
      has: (_, name) => name in window,
      deleteProperty: (_, name) => Reflect.deleteProperty(window, name),
      get(_, name) {
        if (["window", "self", "top"].includes(String(name))) return parent;
        const value = Reflect.get(window, name);
        // The browser's own methods refuse to run on a proxy.
        return isNative(value) && !value.prototype ? value.bind(window) : value;
      },
      set: (_, name, value) => {
        if (typeof name === "string") this.publish(name);
        return Reflect.set(window, name, value);
      },
    });
    return parent;
  }
}
