// What a frame may do to the story, and on what conditions.

import { t } from "../common/words.js";
import { requireClick, requirePlayersLine } from "./asking.js";
import { composer } from "./composer.js";
import { mayBeginAgain } from "./greetings.js";
import { play } from "./play.js";
import { refuseForNow } from "./problems.js";
import { goToEnd } from "./scrolling.js";
import { story } from "./story.js";

/** @typedef {import("./frame.js").Frame} Frame */

const TRIGGER_MS = 10_000;
/** @type {WeakMap<Frame, number>} Until when each may start the model, having just added a message. */
const mayTriggerUntil = new WeakMap();
let isAdding = false;

/** @type {(frame: Frame) => string} Returns the key of the script that a frame runs, and throws for any other. */
function requireScript({ isScript, plan }) {
  if (!isScript || !plan.script) throw new Error(t("frames-only-scripts"));
  return plan.script;
}

/** @type {(messageId: unknown) => number} */
function nodeOf(messageId) {
  const message = story.view.messages[Number(messageId)];
  if (!message) throw new Error(t("frames-no-such-message"));
  return message.node;
}

function requireQuiet() {
  if (play.isBusy || isAdding) refuseForNow(t("frames-busy"));
}

/** @type {import("./frame.js").Handlers} */
export const storyHandlers = {
  setInput: (_, { text }) => composer.fill(String(text)),
  parseMessage: async (_, details) => (await story.run("parseMessage", details)).variables,

  send(_, __, hasGesture) {
    requireClick(hasGesture);
    requireQuiet();
    return composer.send();
  },

  async store(frame, { before, after }) {
    await story.write("store", { script: requireScript(frame), shared: false, before, after });
  },

  async rewrite(frame, { messageId, text }) {
    requireScript(frame);
    await story.write("rewrite", { node: nodeOf(messageId), text, by: "script" });
    await story.refresh();
  },

  async evalTemplate(_, { text, data }) {
    const result = await story.write("evalTemplate", { text, data });
    story.wroteAt = performance.now();
    await story.refresh();
    return result.text;
  },

  async variables({ plan, isScript }, { scope, messageId, before, after }) {
    const isLatest = messageId === undefined || messageId === story.view.messages.length - 1;
    if (!isScript && (scope === "script" || !(isLatest || messageId === plan.messageId)))
      throw new Error(t("frames-foreign-variables"));
    const within = (/** @type {unknown} */ own) => (scope === "script" ? { [plan.script ?? ""]: own } : own);
    const isNew = scope === "script" && !story.view.variables.script[plan.script ?? ""];
    await story.write("variables", {
      scope,
      node: isLatest ? null : nodeOf(messageId),
      before: isNew ? {} : within(before),
      after: within(after),
    });
  },

  async createMessages(frame, { messages }, hasGesture) {
    requireClick(hasGesture);
    if (!frame.isScript) {
      requirePlayersLine(messages);
      requireQuiet();
    }
    isAdding = true;
    try {
      for (const { role, text } of messages) await story.run("say", { role, text });
      await story.refresh();
    } finally {
      isAdding = false;
    }
    mayTriggerUntil.set(frame, performance.now() + TRIGGER_MS);
  },

  trigger(frame, _, hasGesture) {
    requireClick((frame.isScript && hasGesture) || performance.now() < (mayTriggerUntil.get(frame) ?? 0));
    requireQuiet();
    mayTriggerUntil.delete(frame);
    goToEnd();
    return play.reply(story.view.messages.at(-1)?.role === "assistant" ? "goOn" : "trigger");
  },

  async chooseGreeting(_, { index }, hasGesture) {
    if (story.view.messages[0]?.swipe === index) return;
    requireClick(hasGesture);
    if (await mayBeginAgain()) await story.run("chooseGreeting", { index });
  },

  async edit(frame, edit, hasGesture) {
    if (!frame.isScript) requireClick(hasGesture && !("scripts" in edit));
    await story.write("edit", edit);
    await story.refresh();
  },
};
