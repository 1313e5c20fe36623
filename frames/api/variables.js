// Reading and writing variables.

import { copy, isDict, merged, unset } from "./paths.js";

/** @typedef {import("./host.js").Host} Host */
/** @typedef {import("./host.js").Dict} Dict */
/** @typedef {{type?: import("./requests.d.ts").Scope, message_id?: number | "latest"}} Where */

const SCOPES = ["global", "preset", "character", "chat", "message", "script"];

/**
 * MVU's `display_data` is not stored, since it is the state with the last changes written over it.
 * @param {Dict} variables
 * @returns {Dict}
 */
export function withDisplayData(variables) {
  return variables.stat_data && variables.$shape
    ? { ...variables, display_data: merged(variables.stat_data, variables.delta_data) }
    : variables;
}

/**
 * @param {Dict} variables
 * @returns {Dict}
 */
export function withoutDisplayData(variables) {
  return Object.fromEntries(Object.entries(variables).filter(([name]) => name !== "display_data"));
}

/** @param {Host} host */
export function variableFunctions(host) {
  /** @type {(where?: Where) => [import("./requests.d.ts").Scope, number | undefined]} */
  function resolve({ type = "chat", message_id: id = "latest" } = {}) {
    if (!SCOPES.includes(type)) throw new Error(`there are no variables of the type "${type}"`);
    if (type !== "message" || id === "latest" || Number(id) === -1) return [type, undefined];
    return [type, id < 0 ? host.read("messages").length + Number(id) : Number(id)];
  }

  /** @type {(where?: Where) => Dict} */
  const getVariables = (where) => copy(withDisplayData(host.variables(...resolve(where))));

  /** @type {(variables: Dict, where?: Where) => Dict} */
  function replaceVariables(variables, where) {
    if (!isDict(variables)) throw new TypeError("variables must be an object");
    const [scope, messageId] = resolve(where);
    host.setVariables(scope, copy(scope === "message" ? withoutDisplayData(variables) : variables), messageId);
    return variables;
  }

  return {
    getVariables,
    replaceVariables,

    /** @type {(update: (variables: Dict) => Dict | Promise<Dict>, where?: Where) => Dict | Promise<Dict>} */
    updateVariablesWith(update, where) {
      const variables = getVariables(where);
      const result = update(variables);
      const store = (/** @type {Dict | undefined} */ updated) => replaceVariables(updated ?? variables, where);
      return result instanceof Promise ? result.then(store) : store(result);
    },

    /** @type {(variables: Dict, where?: Where) => Dict} */
    insertOrAssignVariables: (variables, where) => replaceVariables(merged(getVariables(where), variables), where),

    /** @type {(variables: Dict, where?: Where) => Dict} */
    insertVariables(variables, where) {
      const existing = getVariables(where);
      return replaceVariables(merged(merged(existing, variables), existing), where);
    },

    /** @type {(path: string, where?: Where) => {variables: Dict, delete_occurred: boolean}} */
    deleteVariable(path, where) {
      const variables = getVariables(where);
      const occurred = unset(variables, path);
      return { variables: replaceVariables(variables, where), delete_occurred: occurred };
    },

    /** @returns {Dict} */
    getAllVariables() {
      const { script, messageId } = host.identity();
      /** @type {Where[]} */
      const layers = script
        ? [{ type: "global" }, { type: "character" }, { type: "script" }, { type: "chat" }]
        : [{ type: "global" }, { type: "character" }, { type: "chat" }, { type: "message", message_id: messageId }];
      return Object.assign({}, ...layers.map(getVariables));
    },

    /** In Tavern Helper this only feeds its variable editor. It never checks a write. */
    registerVariableSchema() {},
  };
}
