// The input box, with Send and Stop.

import { find } from "../common/dom.js";
import { t } from "../common/words.js";
import { play } from "./play.js";
import { goToEnd } from "./scrolling.js";
import { base, story } from "./story.js";
import { sendMove } from "./under-way.js";

/** The second half of a double click must not land on whatever the first half put under it. */
const DOUBLE_CLICK_MS = 500;
/** Safari marks the Enter that confirms an input method's text with this code alone. */
const INPUT_METHOD_KEY = 229;
const COMMAND = /^\/rp(\s|$)/i;
/** @type {HTMLTextAreaElement} */
const input = find("#input");
/** @type {HTMLButtonElement} */
const button = find("#send");
let pressedAt = -Infinity;

/** @type {(line: string, signal: AbortSignal) => Promise<void>} */
async function sendCommand(line, signal) {
  const result = await sendMove("command", { text: line }, signal);
  const { html, suggestion } = result;
  if (input.value.trim() === line) composer.fill(suggestion ?? "");
  play.noteNotices(result);
  if (html) play.setNote({ html });
}

/** @type {(line: string, signal: AbortSignal) => Promise<void>} The box keeps the line until the proxy has it. */
async function sendLine(line, signal) {
  await sendMove("say", { role: "user", text: line }, signal);
  if (input.value.trim() === line) composer.fill("");
  await play.askModel("trigger", signal);
}

function buttonLabel() {
  if (play.canStop) return t("story-stop");
  if (input.value.trim()) return t("story-send");
  return t(story.view?.messages.at(-1)?.role === "user" ? "story-reply" : "story-go-on");
}

function showButton() {
  const label = buttonLabel();
  if (button.textContent !== label) button.textContent = label;
  button.classList.toggle("primary", !play.canStop && input.value.trim() !== "");
  button.disabled = !story.view;
}

export const composer = {
  /** Returns what is in the box. */
  text: () => input.value.trim(),

  /** @param {string} text Replaces what is in the box. */
  fill(text) {
    input.value = text;
    onInput();
  },

  /** Sends what is in the box. With nothing there, the story goes on. */
  send() {
    const line = input.value.trim();
    goToEnd();
    if (!line) return play.reply(story.view.messages.at(-1)?.role === "user" ? "trigger" : "goOn");
    return play.make((signal) => (COMMAND.test(line) ? sendCommand(line, signal) : sendLine(line, signal)));
  },
};

/** A phone may discard the tab while the player looks at another app, so what they have typed is kept. */
function onInput() {
  sessionStorage.setItem(base, input.value);
  showButton();
}

button.onclick = ({ timeStamp, detail }) => {
  if (detail > 1 || timeStamp - pressedAt < DOUBLE_CLICK_MS) return;
  pressedAt = timeStamp;
  if (play.canStop) play.stop();
  else composer.send();
};
input.onkeydown = (event) => {
  // A phone's keyboard has no other way to begin a new line.
  const isTouch = matchMedia("(pointer: coarse)").matches;
  const isNewLine = event.shiftKey || (isTouch && !event.ctrlKey && !event.metaKey);
  const isForInputMethod = event.isComposing || event.keyCode === INPUT_METHOD_KEY;
  if (event.key !== "Enter" || isNewLine || isForInputMethod) return;
  event.preventDefault();
  if (story.view && input.value.trim()) composer.send();
};
input.oninput = onInput;
input.value = sessionStorage.getItem(base) ?? "";
play.addEventListener("change", showButton);
