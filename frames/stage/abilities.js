// What a frame may ask of the page, and on what conditions.

import { ask, toast } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { composer } from "./composer.js";
import { frames, handlers } from "./frames.js";
import { noteBlocked } from "./side.js";
import { story } from "./story.js";

/** @typedef {import("./frames.js").Frame} Frame */

const TRIGGER_MS = 10_000;
const MAX_BUTTONS = 16;
/** @type {Set<string>} Who may do what without asking again, until the page is closed. */
const standingApprovals = new Set();

/** @type {(hasGesture: boolean) => void} */
function requireClick(hasGesture) {
  if (!hasGesture) throw new Error("it needs a click by the player");
}

/** @type {(frame: Frame) => void} */
function requireScript(frame) {
  if (!frame.isScript) throw new Error("only scripts can do that");
}

/** @type {typeof ask} One at a time, so that a card cannot bury the page in them. */
function askOnce(...question) {
  if (document.querySelector("dialog[open]")) throw new Error("another question is open");
  return ask(...question);
}

/** @type {(frame: Frame, wish: string) => Promise<void>} */
async function requireApproval({ plan }, wish) {
  const key = JSON.stringify([plan.script, wish]);
  if (standingApprovals.has(key)) return;
  const answer = await askOnce(`Let “${plan.name}” ${wish}?`, "This uses your provider, and may cost money.", [
    "Allow once",
    "Allow on this visit",
  ]);
  if (!answer) throw new Error("the player did not allow it");
  if (answer === "Allow on this visit") standingApprovals.add(key);
}

/** @type {(messageId: unknown) => number} */
function nodeOf(messageId) {
  const message = story.view.messages[Number(messageId)];
  if (!message) throw new Error("there is no such message");
  return message.node;
}

/** @type {Record<string, import("./frames.js").Handler>} */
const abilities = {
  toast: (_, { text }) => toast(String(text)),
  setInput: (_, { text }) => composer.fill(String(text)),
  parseMessage: (_, details) => story.run("parseMessage", details),
  blocked: (frame, details) => noteBlocked(frame.plan, String(details.class), String(details.origin)),
  emit: (sender, { name, args }) => frames.forEach((frame) => frame !== sender && frame.tell("event", { name, args })),
  store: (frame, { before, after }) => (
    requireScript(frame),
    story.write("store", { script: frame.plan.script, shared: false, before, after })
  ),
  send: (_, __, hasGesture) => (requireClick(hasGesture), composer.send()),
  rewrite: (frame, { messageId, text }) => (
    requireScript(frame),
    story.write("rewrite", { node: nodeOf(messageId), text }).then(() => story.refresh())
  ),
  generate: (frame, details) => requireApproval(frame, "ask the model").then(() => story.run("generate", details)),
  models: (frame) => requireApproval(frame, "list the models").then(() => story.run("models", {})),

  variables({ plan, isScript }, { scope, messageId, before, after }) {
    const isLatest = messageId === undefined || messageId === story.view.messages.length - 1;
    if (!isScript && (scope === "script" || !(isLatest || messageId === plan.messageId)))
      throw new Error("those variables belong to something else");
    const within = (/** @type {unknown} */ own) => (scope === "script" ? { [plan.script ?? ""]: own } : own);
    const isNew = scope === "script" && !story.view.variables.script[plan.script ?? ""];
    return story.write("variables", {
      scope,
      node: isLatest ? null : nodeOf(messageId),
      before: isNew ? {} : within(before),
      after: within(after),
    });
  },

  async createMessages(frame, { messages }, hasGesture) {
    requireClick(hasGesture);
    const isOneLine = messages.length === 1 && messages[0].role === "user" && messages[0].text.trim();
    if (!frame.isScript && !isOneLine) throw new Error("a frontend can add only one message, the player's");
    for (const { role, text } of messages) await story.write("say", { role, text });
    frame.mayTriggerUntil = performance.now() + TRIGGER_MS;
    await story.refresh();
  },

  trigger(frame, _, hasGesture) {
    requireClick((frame.isScript && hasGesture) || performance.now() < frame.mayTriggerUntil);
    frame.mayTriggerUntil = -Infinity;
    return composer.trigger();
  },

  async chooseGreeting(_, { index }, hasGesture) {
    const { messages } = story.view;
    if (messages[0]?.swipe === index) return;
    requireClick(hasGesture);
    if (
      messages.length > 1 &&
      !(await askOnce("Begin again from another greeting?", "What you have played stays in the Session's tree.", [
        "Begin again",
      ]))
    )
      return;
    await story.write("chooseGreeting", { index });
  },

  edit(frame, edit, hasGesture) {
    if (!frame.isScript) requireClick(hasGesture && !edit.scripts);
    return story.write("edit", edit);
  },

  async popup(frame, { text, buttons, input }) {
    const field = input === undefined ? null : h("input", { value: String(input), "aria-label": "Your answer" });
    // Only the words are shown: an inert document runs and loads nothing.
    const words = new DOMParser().parseFromString(String(text).slice(0, 20_000), "text/html").body.textContent;
    const answer = await askOnce(
      frame.plan.name,
      [h("p", {}, words), field],
      buttons.slice(0, MAX_BUTTONS).map(String),
    );
    if (answer !== null) frame.lendClick();
    return answer !== null && field ? field.value : answer;
  },

  async openWindow(frame, { url }) {
    const { href, protocol } = new URL(url);
    if (!["https:", "http:"].includes(protocol)) throw new Error("only web addresses can be opened");
    if (await askOnce(`“${frame.plan.name}” wants to open a page`, h("code", {}, href), ["Open it"]))
      open(href, "_blank", "noopener,noreferrer");
  },
};

Object.assign(handlers, abilities);
