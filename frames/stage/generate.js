// A frame's own calls to the model, each of which the player has to allow.

import { request } from "../common/request.js";
import { t } from "../common/words.js";
import { askOnce } from "./asking.js";
import { ExplainedRefusal } from "./problems.js";
import { base, story } from "./story.js";

/** @import { Frame, Handlers } from "./frame.js" */
/** @import { Schemas } from "./schemas.d.ts" */

/** @type {Set<string>} Who may do what without asking again, until the page is closed. */
const standingApprovals = new Set();
/** @type {Set<{frame: Frame, id: unknown, stopper: AbortController}>} */
const underWay = new Set();

/** @type {(frame: Frame, wish: "generate" | "list-models") => Promise<void>} */
async function requireApproval({ plan }, wish) {
  const key = JSON.stringify([plan.script, wish]);
  if (standingApprovals.has(key)) return;
  const standing = t("frames-allow-visit");
  const question = t(`frames-may-${wish}`, { name: plan.name });
  const answer = await askOnce(question, t("frames-may-cost"), [t("frames-allow-once"), standing]);
  if (!answer) throw new ExplainedRefusal(t("frames-not-allowed"));
  if (answer === standing) standingApprovals.add(key);
}

/**
 * The pieces of a reply, as the model writes them. The proxy sends one JSON object to a line.
 * @param {Schemas["ScriptPrompt"]} prompt
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<string>}
 */
async function* pieces(prompt, signal) {
  await story.written();
  const { body } = await request(`${base}/generate`, { json: prompt, signal });
  const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (unfinished + read.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const json of lines) {
      /** @type {Schemas["GeneratedLine"]} */
      const line = JSON.parse(json);
      if ("error" in line) throw new Error(line.error.message);
      yield line.text;
    }
  }
}

/** @type {Handlers} */
export const generationHandlers = {
  async models(frame) {
    await requireApproval(frame, "list-models");
    return (await story.run("models", {})).models;
  },

  async generate(frame, { prompt, id, isStreamed }) {
    await requireApproval(frame, "generate");
    const generation = { frame, id, stopper: new AbortController() };
    /** @type {(name: string, text: string) => void} */
    const emit = (name, text) => frame.tell("event", { name, args: [text, id], cause: "frame" });
    let text = "";
    underWay.add(generation);
    try {
      for await (const piece of pieces(prompt, AbortSignal.any([frame.gone, generation.stopper.signal]))) {
        text += piece;
        if (!isStreamed) continue;
        emit("js_stream_token_received_incrementally", piece);
        emit("js_stream_token_received_fully", text);
      }
    } catch (error) {
      if (!generation.stopper.signal.aborted) throw error;
    } finally {
      underWay.delete(generation);
    }
    return text;
  },

  stopGenerating(frame, { id }) {
    const own = [...underWay].filter((other) => other.frame === frame && (id === undefined || other.id === id));
    for (const { stopper } of own) stopper.abort();
    return own.length > 0;
  },
};
