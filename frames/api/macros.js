// The macros that scripts define with `registerMacroLike`.

/** @typedef {import("./host.js").Dict} Dict */

/**
 * @typedef {object} ScriptMacro
 * @property {RegExp} pattern
 * @property {(context: Dict, match: string, ...groups: any[]) => unknown} replace
 * @property {string | undefined} script
 */

export class ScriptMacros {
  /** @type {ScriptMacro[]} */
  #macros = [];

  get isEmpty() {
    return this.#macros.length === 0;
  }

  /** @param {ScriptMacro} macro It takes the place of any other with the same pattern. */
  add(macro) {
    this.remove(({ pattern }) => pattern.source === macro.pattern.source);
    this.#macros.push(macro);
  }

  /** @param {(macro: ScriptMacro) => boolean} isUnwanted */
  remove(isUnwanted) {
    this.#macros = this.#macros.filter((macro) => !isUnwanted(macro));
  }

  /**
   * @param {string} text
   * @param {Dict} [context] What each macro is told of the text: its `message_id` and `role`, if it is a message.
   * @param {(script: string | undefined) => void} [switchTo] Told whose macro is about to run.
   * @returns {string}
   */
  expand(text, context = {}, switchTo = () => {}) {
    let expanded = text;
    for (const { pattern, replace, script } of this.#macros) {
      switchTo(script);
      expanded = expanded.replace(pattern, (match, ...groups) => String(replace(context, match, ...groups) ?? ""));
    }
    return expanded;
  }
}

/**
 * @param {import("./host.js").Host} host
 * @param {ScriptMacros} macros
 */
export function macroFunctions(host, macros) {
  const unregisterMacroLike = (/** @type {RegExp} */ { source }) =>
    macros.remove(({ pattern }) => pattern.source === source);

  return {
    unregisterMacroLike,
    substitudeMacros: (/** @type {string} */ text) => macros.expand(host.macros(String(text))),

    /** @type {(pattern: RegExp, replace: ScriptMacro["replace"]) => {unregister: () => void}} */
    registerMacroLike(pattern, replace) {
      if (typeof pattern?.source !== "string" || typeof replace !== "function")
        throw new TypeError("registerMacroLike takes a regular expression and a function");
      macros.add({ pattern, replace, script: host.identity().script });
      return { unregister: () => unregisterMacroLike(pattern) };
    },
  };
}
