// Adding to the prompt, and asking a model directly.

import { unsupported } from "./errors.js";

/** @import { ScriptPrompt } from "./requests.d.ts" */
/** @typedef {import("./host.js").Dict} Dict */
/** @typedef {Map<string, {prompt: Dict, script: string | undefined, once: boolean}>} Injections */

/** @type {Record<string, string>} The macro that fills each slot of `ordered_prompts`. */
const SLOTS = {
  char_description: "{{description}}",
  char_personality: "{{personality}}",
  scenario: "{{scenario}}",
  persona_description: "{{persona}}",
  dialogue_examples: "{{mesExamples}}",
};

/** @type {(limit: unknown) => number | undefined} `max_chat_history` is a count, or "all". */
const historyLimit = (limit) => (Number.isInteger(limit) ? Math.max(0, Number(limit)) : undefined);

/**
 * @param {import("./host.js").Host} host
 * @param {Injections} injections Only the sandbox's copy of a script reaches a turn with these.
 * @param {(event: string, ...args: any[]) => Promise<void>} eventEmit
 */
export function promptFunctions(host, injections, eventEmit) {
  const keyOf = (/** @type {string} */ id) => `${host.identity().script}/${id}`;
  let generations = 0;

  /** @type {(prompt: ScriptPrompt, options: Dict) => Promise<string>} The stage sends the stream's events as the text comes. */
  async function ask(prompt, { custom_api: custom, should_stream: streams, generation_id: ownId }) {
    if (custom?.apiurl) throw unsupported("generate({ custom_api })");
    generations += 1;
    const id = ownId ?? keyOf(`${host.identity().messageId}/${generations}`);
    await eventEmit("js_generation_started", id);
    const text = await host.request("generate", { prompt, id, isStreamed: Boolean(streams) });
    await eventEmit("js_generation_ended", text, id);
    return text;
  }

  /** @type {(limit: unknown) => Dict[]} */
  function recentMessages(limit) {
    const all = host.read("messages").filter(Boolean);
    const kept = all.slice(Math.max(0, all.length - (historyLimit(limit) ?? all.length)));
    return kept.map(({ role, text }) => ({ role, content: text }));
  }

  return {
    getModelList: () => host.request("models", {}),
    stopGenerationById: (/** @type {string} */ id) => host.request("stopGenerating", { id }),
    stopAllGeneration: () => host.request("stopGenerating", {}),

    /** @param {string[]} ids */
    uninjectPrompts(ids) {
      for (const id of ids) injections.delete(keyOf(id));
    },

    /** @type {(prompts: Dict[], options?: Dict) => {uninject: () => void}} */
    injectPrompts(prompts, options) {
      const { script } = host.identity();
      const once = Boolean(options?.once);
      const keys = prompts.map((prompt) => keyOf(prompt.id));
      for (const [index, prompt] of prompts.entries()) injections.set(keys[index], { prompt, script, once });
      return {
        uninject() {
          for (const key of keys) injections.delete(key);
        },
      };
    },

    /** @type {(options?: Dict) => Promise<string>} */
    async generate(options = {}) {
      const { user_input: line, injects = [], overrides, max_chat_history: limit } = options;
      const parts = [...injects.map((/** @type {Dict} */ inject) => inject.content), line];
      return ask({ input: parts.filter(Boolean).join("\n\n"), history: historyLimit(limit), overrides }, options);
    },

    /** @type {(options?: Dict) => Promise<string>} */
    async generateRaw(options = {}) {
      const { user_input: line, ordered_prompts: order = ["user_input"], overrides = {}, injects = [] } = options;
      /** @type {(step: string | Dict) => Dict[]} */
      function expand(step) {
        if (typeof step !== "string") return [step];
        if (step === "chat_history") return overrides.chat_history?.prompts ?? recentMessages(options.max_chat_history);
        if (step === "user_input") return [{ role: "user", content: line }];
        return [{ role: "system", content: overrides[step] ?? SLOTS[step], has_macros: true }];
      }
      const steps = [...order.flatMap(expand), ...injects].filter(({ content }) => content);
      return ask({ messages: steps.map(({ role, content, has_macros }) => ({ role, content, has_macros })) }, options);
    },
  };
}
