// A frame's own calls to the model, each of which the player has to allow.

import { request } from "../common/request.js";
import { askOnce } from "./asking.js";
import { base, story } from "./story.js";

/** @typedef {import("./frame.js").Frame} Frame */

/** @type {Set<string>} Who may do what without asking again, until the page is closed. */
const standingApprovals = new Set();
/** @type {Set<{frame: Frame, id: unknown, stopper: AbortController}>} */
const underWay = new Set();

/** @type {(frame: Frame, wish: string) => Promise<void>} */
async function requireApproval({ plan }, wish) {
  const key = JSON.stringify([plan.script, wish]);
  if (standingApprovals.has(key)) return;
  const choices = ["Allow once", "Allow on this visit"];
  const answer = await askOnce(`Let “${plan.name}” ${wish}?`, "This uses your provider, and may cost money.", choices);
  if (!answer) throw new Error("the player did not allow it");
  if (answer === "Allow on this visit") standingApprovals.add(key);
}

/**
 * The pieces of a reply, as the model writes them. The proxy sends one JSON object to a line.
 * @param {unknown} prompt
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
    for (const { text, error } of lines.map((line) => JSON.parse(line))) {
      if (error) throw new Error(error.message);
      yield text;
    }
  }
}

/** @type {Record<string, import("./frame.js").Handler>} */
export const generationHandlers = {
  async models(frame) {
    await requireApproval(frame, "list the models");
    return (await story.run("models", {})).models;
  },

  async generate(frame, { prompt, id, isStreamed }) {
    await requireApproval(frame, "ask the model");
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
