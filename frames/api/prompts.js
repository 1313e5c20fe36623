// Adding to the prompt, and asking a model directly.

/** @typedef {import("./host.js").Dict} Dict */
/** @typedef {Map<string, {prompt: Dict, script: string | undefined, once: boolean}>} Injections */

/**
 * @param {import("./host.js").Host} host
 * @param {Injections} injections Only the sandbox's copy of a script reaches a turn with these.
 * @param {(event: string, ...args: any[]) => Promise<void>} eventEmit
 */
export function promptFunctions(host, injections, eventEmit) {
  const keyOf = (/** @type {string} */ id) => `${host.identity().script}/${id}`;

  /** @type {(request: Dict, options: Dict) => Promise<string>} */
  async function ask(request, { custom_api: custom, should_stream: streams, generation_id: id }) {
    if (custom?.apiurl) throw new Error("generate cannot use `custom_api`; it always asks the story's own upstream");
    await eventEmit("js_generation_started", id);
    const text = await host.request("generate", request);
    for (const event of streams ? ["js_stream_token_received_incrementally", "js_stream_token_received_fully"] : [])
      await eventEmit(event, text, id);
    await eventEmit("js_generation_ended", text, id);
    return text;
  }

  return {
    uninjectPrompts: (/** @type {string[]} */ ids) => ids.forEach((id) => injections.delete(keyOf(id))),
    getModelList: () => host.request("models", {}),

    /** @type {(prompts: Dict[], options?: Dict) => {uninject: () => void}} */
    injectPrompts(prompts, options) {
      const [{ script }, once] = [host.identity(), Boolean(options?.once)];
      const keys = prompts.map((prompt) => keyOf(prompt.id));
      prompts.forEach((prompt, index) => injections.set(keys[index], { prompt, script, once }));
      return { uninject: () => keys.forEach((key) => injections.delete(key)) };
    },

    /** @type {(options?: Dict) => Promise<string>} */
    async generate(options = {}) {
      if (options.overrides) throw new Error("generate cannot use `overrides`; use generateRaw");
      const input = [...(options.injects ?? []).map((/** @type {Dict} */ inject) => inject.content), options.user_input]
        .filter(Boolean)
        .join("\n\n");
      return ask(
        { input, history: Number.isInteger(options.max_chat_history) ? options.max_chat_history : undefined },
        options,
      );
    },

    /** @type {(options?: Dict) => Promise<string>} */
    generateRaw(options = {}) {
      const {
        user_input: input,
        ordered_prompts: order = ["user_input"],
        overrides = {},
        injects = [],
        max_chat_history: limit,
      } = options;
      const all = host
        .read("messages")
        .filter(Boolean)
        .map(({ role, text }) => ({ role, content: text }));
      const history =
        overrides.chat_history?.prompts ?? (Number.isInteger(limit) ? all.slice(Math.max(0, all.length - limit)) : all);
      /** @type {Dict} */
      const fields = {
        char_description: "{{description}}",
        char_personality: "{{personality}}",
        scenario: "{{scenario}}",
        persona_description: "{{persona}}",
        dialogue_examples: "{{mesExamples}}",
      };
      const expand = (/** @type {string | Dict} */ step) => {
        if (typeof step !== "string") return [step];
        if (step === "chat_history") return history;
        return step === "user_input"
          ? [{ role: "user", content: input }]
          : [{ role: "system", content: overrides[step] ?? fields[step], has_macros: true }];
      };
      const messages = [...order.flatMap(expand), ...injects].filter(({ content }) => content);
      return ask(
        { messages: messages.map(({ role, content, has_macros }) => ({ role, content, has_macros })) },
        options,
      );
    },
  };
}
