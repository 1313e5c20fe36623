// The variable functions of EJS templates.

import { copy, get, set, unset } from "../api/paths.js";

/** @typedef {import("../api/host.js").Dict} Dict */

/** @type {Record<string, string>} */
const SCOPES = { global: "global", local: "chat", chat: "chat", message: "message" };

/**
 * @param {Dict | string | undefined} options A bare word stands for a scope or a flag.
 * @returns {Dict}
 */
function normalize(options) {
  return typeof options === "string" ? { [options in SCOPES ? "scope" : "flags"]: options } : (options ?? {});
}

/** @param {import("./link.js").Link} link */
export function variableAccess(link) {
  /** A copy, so that a template which changes what it read changes nothing that is stored. */
  let view = { version: -1, variables: {} };

  /** @returns {Dict} */
  function all() {
    const { global, chat, message } = link.scopes;
    if (view.version !== link.version)
      view = { version: link.version, variables: copy({ ...global, ...chat, ...message }) };
    return view.variables;
  }

  /** @type {(path: string | null, options?: Dict | string) => any} */
  function getvar(path, options) {
    const { scope, defaults } = normalize(options);
    const value = scope in SCOPES ? copy(get(link.scopes[SCOPES[scope]], path ?? "")) : get(all(), path ?? "");
    return value === undefined ? defaults : value;
  }

  /** @type {(path: string, value: any, options?: Dict | string) => any} */
  function setvar(path, value, options) {
    const { scope = "message", flags } = normalize(options);
    const exists = getvar(path) !== undefined;
    if ((flags === "nx" && exists) || (flags === "xx" && !exists)) return undefined;
    const stored = SCOPES[scope] ?? "message";
    if (value === undefined) {
      unset(all(), path);
      unset(link.scopes[stored], path);
    } else {
      set(all(), path, value);
      set(link.scopes[stored], path, copy(value));
    }
    link.touch(stored);
    return value;
  }

  /** @type {(sign: number) => (path: string, step?: number, options?: Dict | string) => any} */
  const stepper =
    (sign) =>
    (path, step = 1, options = {}) => {
      const { min = -Infinity, max = Infinity, defaults = 0, outscope, ...rest } = normalize(options);
      const sum = Number(getvar(path, { scope: rest.inscope ?? rest.scope, defaults })) + sign * step;
      return setvar(path, Math.min(max, Math.max(min, sum)), { scope: outscope, ...rest });
    };

  /** @type {Dict} */
  const functions = {
    getvar,
    setvar,
    incvar: stepper(1),
    decvar: stepper(-1),
    delvar: (/** @type {string} */ path, /** @type {Dict} */ options) => setvar(path, undefined, options),
    get variables() {
      return all();
    },
    get stat_data() {
      return all().stat_data;
    },
  };
  for (const [name, scope] of Object.entries({ Local: "local", Global: "global", Message: "message" })) {
    for (const [verb, optionsAt] of Object.entries({ get: 1, set: 2, inc: 2, dec: 2, del: 1 })) {
      functions[`${verb}${name}Var`] = (/** @type {any[]} */ ...args) => {
        args[optionsAt] = { ...normalize(args[optionsAt]), scope };
        return functions[`${verb}var`](...args);
      };
    }
  }
  return functions;
}
