// The `EjsTemplate` global, by which scripts and frontends run templates. They always run in the sandbox.

import { copy } from "./paths.js";

/** @typedef {import("./host.js").Dict} Dict */

/** @param {import("./host.js").Host} host */
export function templateFunctions(host) {
  /** @type {(messageId?: number) => Dict} */
  const allVariables = (messageId = -1) =>
    copy({
      ...host.variables("global"),
      ...host.variables("chat"),
      ...host.variables("message", messageId < 0 ? undefined : messageId),
    });

  /** @type {(text: string, data?: Dict | null) => Promise<string>} */
  const evalTemplate = (text, data) => host.request("evalTemplate", { text: String(text), data: { ...data } });

  return {
    allVariables,
    evalTemplate,
    evaltemplate: evalTemplate,

    /** @type {(more?: Dict) => Promise<Dict>} Every template has the built-in functions, so they need no place here. */
    prepareContext: async (more) => ({
      charName: host.setting.character,
      userName: host.setting.user,
      variables: allVariables(),
      ...more,
    }),

    /** @type {(text: string) => Promise<string>} Empty if the template compiles. Nothing in it runs. */
    getSyntaxErrorInfo: (text) => evalTemplate(`<% return; %>${text}`).then(() => "", String),

    /** A template's writes are stored as it makes them. */
    async saveVariables() {},
    getFeatures: () => ({ enabled: true, generate_enabled: true, render_enabled: false }),
  };
}
