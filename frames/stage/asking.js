// What a frame may put to the player, on the stage and in an embed alike.

import { ask, toast } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { ExplainedRefusal } from "./problems.js";

const MAX_BUTTONS = 16;
const MAX_TEXT_LENGTH = 20_000;

/** @param {boolean} hasGesture Throws without one. */
export function requireClick(hasGesture) {
  if (!hasGesture) throw new Error(t("frames-needs-click"));
}

/** @type {(messages: {role: string, text: string}[]) => void} Throws for anything but one line of the player's. */
export function requirePlayersLine(messages) {
  const isOneLine = messages.length === 1 && messages[0].role === "user" && messages[0].text.trim();
  if (!isOneLine) throw new Error(t("frames-only-players-line"));
}

/** @type {typeof ask} One at a time, so that a card cannot bury the page in them. */
export function askOnce(...question) {
  if (document.querySelector("dialog[open]")) throw new ExplainedRefusal(t("frames-question-open"));
  return ask(...question);
}

/** @type {(label: unknown, place: number) => string} */
function labelOf(label, place) {
  if (label !== null) return String(label);
  return t(place === 0 ? "frames-ok" : "frames-no");
}

/** @type {import("./frame.js").Handlers} */
export const askingHandlers = {
  toast: (_, { text }) => toast(String(text)),

  async popup(frame, { text, buttons, input }) {
    const field = input === undefined ? null : h("input", { value: String(input), "aria-label": t("frames-answer") });
    // Only the words are shown: an inert document runs and loads nothing.
    const { body } = new DOMParser().parseFromString(String(text).slice(0, MAX_TEXT_LENGTH), "text/html");
    const labels = buttons.slice(0, MAX_BUTTONS).map(labelOf);
    const answer = await askOnce(frame.plan.name, [h("p", {}, body.textContent), field], labels);
    if (answer === null) return null;
    frame.lendClick();
    return { button: labels.indexOf(answer), text: field?.value };
  },

  async openWindow(frame, { url }) {
    const address = URL.parse(url);
    if (!address || !["https:", "http:"].includes(address.protocol)) throw new Error(t("frames-not-a-web-address"));
    const title = t("frames-wants-page", { name: frame.plan.name });
    const answer = await askOnce(title, h("code", {}, address.href), [t("frames-open-page")]);
    if (answer) open(address, "_blank", "noopener,noreferrer");
  },
};
