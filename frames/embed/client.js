// What an embed can ask of the chat client around it, in the messages that Open WebUI takes from its frames.

import { t } from "../common/words.js";
import { requireClick, requirePlayersLine } from "../stage/asking.js";

/** The line that the card last put in the client's input box. */
let line = "";

/** @param {Record<string, unknown>} message */
const tellClient = (message) => parent.postMessage(message, "*");

/** @param {number} height In pixels. */
export const setHeight = (height) => tellClient({ type: "iframe:height", height });

/** @param {string} text */
function fillInput(text) {
  line = text;
  tellClient({ type: "input:prompt", text });
}

/** @param {string} text The client asks the player before it sends it. */
export function submit(text) {
  if (!text.trim()) throw new Error(t("frames-embed-no-line"));
  line = "";
  tellClient({ type: "input:prompt:submit", text });
}

/** @type {(frame: unknown, details: unknown, hasGesture: boolean) => void} */
function sendLine(_, __, hasGesture) {
  requireClick(hasGesture);
  submit(line);
}

/** @type {import("../stage/frame.js").Handlers} Whatever plays a turn does so as the player's own line. */
export const clientHandlers = {
  send: sendLine,
  trigger: sendLine,

  setInput(_, { text }, hasGesture) {
    // Every panel of a chat starts again on a reload, and none may take what the player is typing.
    requireClick(hasGesture);
    fillInput(String(text));
  },

  createMessages(_, { messages }, hasGesture) {
    requireClick(hasGesture);
    requirePlayersLine(messages);
    fillInput(messages[0].text);
  },

  chooseGreeting(_, { index }, hasGesture) {
    requireClick(hasGesture);
    submit(`/rp start ${Number(index) + 1}`);
  },
};
