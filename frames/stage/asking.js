// What a frame may put to the player, on the stage and in an embed alike.

import { ask, toast } from "../common/dialogs.js";
import { h } from "../common/dom.js";

const MAX_BUTTONS = 16;
const MAX_TEXT_LENGTH = 20_000;

/** @param {boolean} hasGesture Throws without one. */
export function requireClick(hasGesture) {
  if (!hasGesture) throw new Error("it needs a click by the player");
}

/** @type {(messages: {role: string, text: string}[]) => void} Throws for anything but one line of the player's. */
export function requirePlayersLine(messages) {
  const isOneLine = messages.length === 1 && messages[0].role === "user" && messages[0].text.trim();
  if (!isOneLine) throw new Error("a frontend can add only one message, the player's");
}

/** @type {typeof ask} One at a time, so that a card cannot bury the page in them. */
export function askOnce(...question) {
  if (document.querySelector("dialog[open]")) throw new Error("another question is open");
  return ask(...question);
}

/** @type {Record<string, import("./frame.js").Handler>} */
export const askingHandlers = {
  toast: (_, { text }) => toast(String(text)),

  async popup(frame, { text, buttons, input }) {
    const field = input === undefined ? null : h("input", { value: String(input), "aria-label": "Your answer" });
    // Only the words are shown: an inert document runs and loads nothing.
    const { body } = new DOMParser().parseFromString(String(text).slice(0, MAX_TEXT_LENGTH), "text/html");
    const labels = buttons.slice(0, MAX_BUTTONS).map(String);
    const answer = await askOnce(frame.plan.name, [h("p", {}, body.textContent), field], labels);
    if (answer === null) return null;
    frame.lendClick();
    return field ? field.value : answer;
  },

  async openWindow(frame, { url }) {
    const { href, protocol } = new URL(url);
    if (!["https:", "http:"].includes(protocol)) throw new Error("only web addresses can be opened");
    const answer = await askOnce(`“${frame.plan.name}” wants to open a page`, h("code", {}, href), ["Open it"]);
    if (answer) open(href, "_blank", "noopener,noreferrer");
  },
};
