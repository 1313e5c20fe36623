// The `Mvu` global. The updates themselves are the proxy's work.

import { get, set } from "./paths.js";
import { withDisplayData, withoutDisplayData } from "./variables.js";

/** @typedef {import("./host.js").Dict} Dict */

/** @param {any} value */
const isPair = (value) => Array.isArray(value) && value.length === 2 && typeof value[1] === "string";

/**
 * @param {import("./host.js").Host} host
 * @param {ReturnType<typeof import("./variables.js").variableFunctions>} variables
 */
export function createMvu(host, { getVariables, replaceVariables }) {
  const current = () => /** @type {const} */ ({ type: "message", message_id: host.identity().messageId });
  return {
    events: {
      VARIABLE_INITIALIZED: "mag_variable_initialized",
      VARIABLE_UPDATE_STARTED: "mag_variable_update_started",
      COMMAND_PARSED: "mag_command_parsed",
      SINGLE_VARIABLE_UPDATED: "mag_variable_updated",
      VARIABLE_UPDATE_ENDED: "mag_variable_update_ended",
      BEFORE_MESSAGE_UPDATE: "mag_before_message_update",
    },
    getMvuData: getVariables,
    getCurrentMvuData: () => getVariables(current()),
    isDuringExtraAnalysis: () => false,

    /** @type {(data: Dict, where?: import("./variables.js").Where) => Promise<void>} */
    replaceMvuData: async (data, where) => void replaceVariables(data, where),

    /** @type {(data: Dict) => Promise<void>} */
    replaceCurrentMvuData: async (data) => void replaceVariables(data, current()),

    /** @type {(text: string, data: Dict) => Promise<Dict>} */
    parseMessage: async (text, data) =>
      withDisplayData(await host.request("parseMessage", { text, variables: withoutDisplayData(data) })),

    /** @type {(data: Dict, path: string, options?: {category?: string, default_value?: any}) => any} */
    getMvuVariable(data, path, { category = "stat", default_value: fallback } = {}) {
      const value = get(data[`${category}_data`], path) ?? fallback;
      return isPair(value) ? value[0] : value;
    },

    /** @type {(data: Dict, path: string, value: any) => Promise<boolean>} */
    async setMvuVariable(data, path, value) {
      const old = get(data.stat_data, path);
      if (old !== undefined) set(data.stat_data, path, isPair(old) ? [value, old[1]] : value);
      return old !== undefined;
    },
  };
}
