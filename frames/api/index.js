// The API that cards know from Tavern Helper, defined once for frontends, stage scripts and headless scripts.

import { unsupported } from "./errors.js";
import { eventFunctions } from "./events.js";
import { loreFunctions } from "./lore.js";
import { ScriptMacros, macroFunctions } from "./macros.js";
import { messageFunctions } from "./messages.js";
import { createMvu } from "./mvu.js";
import { promptFunctions } from "./prompts.js";
import { ruleFunctions } from "./rules.js";
import { scriptFunctions } from "./scripts.js";
import { slashFunctions } from "./slash.js";
import { templateFunctions } from "./templates.js";
import { variableFunctions } from "./variables.js";

/** @typedef {import("./host.js").Dict} Dict */

/**
 * @param {string} owner
 * @param {Dict} members
 * @returns {Dict} The members, and for any other function one that fails with its name.
 */
function failingByName(owner, members) {
  const missing = (/** @type {string} */ name) => () => {
    throw unsupported(`${owner}.${name}`);
  };
  const looksLikeFunction =
    /^(get|set|add|create|delete|update|replace|remove|save|load|open|import|generate|register|execute|reload|trigger)[A-Z]/;
  return new Proxy(members, {
    get: (_, name) =>
      Reflect.get(members, name) ?? (looksLikeFunction.test(String(name)) ? missing(String(name)) : undefined),
  });
}

/**
 * @param {import("./host.js").Host} host
 * @param {import("./events.js").Bus} bus
 * @param {import("./prompts.js").Injections} injections
 * @param {ScriptMacros} [macros] Where `registerMacroLike` keeps its macros.
 * @returns {Dict} The globals.
 */
export function createApi(host, bus, injections, macros = new ScriptMacros()) {
  const events = eventFunctions(host, bus);
  const variables = variableFunctions(host);
  const slash = slashFunctions(host);
  const functions = {
    ...events,
    ...variables,
    ...slash,
    ...messageFunctions(host),
    ...macroFunctions(host, macros),
    ...loreFunctions(host, events.eventEmit),
    ...ruleFunctions(host),
    ...scriptFunctions(host, events.eventOn),
    ...promptFunctions(host, injections, events.eventEmit),
    getTavernHelperVersion: () => "4.9.3",

    /** @type {(work: Function) => (...args: any[]) => any} */
    errorCatched:
      (work) =>
      (...args) => {
        try {
          const result = work(...args);
          return result instanceof Promise ? result.catch(host.report) : result;
        } catch (error) {
          return host.report(error);
        }
      },
  };
  const POPUP_TYPE = { TEXT: 1, CONFIRM: 2, INPUT: 3, DISPLAY: 4 };
  const sillyTavern = failingByName("SillyTavern", {
    getContext: () => sillyTavern,
    name1: host.setting.user,
    name2: host.setting.character,
    characterId: "0",
    chatId: "chat",
    getCurrentChatId: () => "chat",
    get chat() {
      return host
        .read("messages")
        .filter(Boolean)
        .map(({ role, text }) => ({
          name: role === "user" ? host.setting.user : host.setting.character,
          is_user: role === "user",
          is_system: false,
          mes: text,
        }));
    },
    get extensionSettings() {
      return Reflect.get(globalThis, "extension_settings");
    },
    saveSettingsDebounced: () =>
      host.request("saveSettings", { settings: Reflect.get(globalThis, "extension_settings") }),
    eventSource: {
      on: events.eventOn,
      once: events.eventOnce,
      emit: events.eventEmit,
      removeListener: events.eventRemoveListener,
    },
    eventTypes: events.tavern_events,
    event_types: events.tavern_events,
    substituteParams: functions.substitudeMacros,
    POPUP_TYPE,
    POPUP_RESULT: { AFFIRMATIVE: 1, NEGATIVE: 0, CANCELLED: null },
    executeSlashCommandsWithOptions: slash.triggerSlash,

    /** @type {(content: any, type?: number, input?: string, options?: Dict) => Promise<string | number | null>} */
    async callGenericPopup(content, type = POPUP_TYPE.TEXT, input = "", { okButton, cancelButton } = {}) {
      const label = (/** @type {unknown} */ own) => (typeof own === "string" ? own : null);
      const buttons = [label(okButton), ...(type === POPUP_TYPE.CONFIRM ? [label(cancelButton)] : [])];
      const text = typeof content === "string" ? content : String((content[0] ?? content).outerHTML);
      const answer = await host.request("popup", {
        text,
        buttons,
        input: type === POPUP_TYPE.INPUT ? input : undefined,
      });
      if (answer === null) return null;
      return answer.text ?? Number(answer.button === 0);
    },
  });
  const toast = (/** @type {unknown} */ text, /** @type {unknown} */ title) =>
    void host.request("toast", { text: [title, text].filter(Boolean).join(": ") });
  return {
    ...functions,
    TavernHelper: failingByName("TavernHelper", functions),
    SillyTavern: sillyTavern,
    saveSettingsDebounced: sillyTavern.saveSettingsDebounced,
    EjsTemplate: failingByName("EjsTemplate", templateFunctions(host)),
    Mvu: createMvu(host, variables),
    toastr: { success: toast, info: toast, warning: toast, error: toast, clear() {}, remove() {}, options: {} },
    __VUE_OPTIONS_API__: true,
    __VUE_PROD_DEVTOOLS__: false,
    __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: false,
  };
}
