// Choosing which greeting the story begins with. In a group, one choice holds for every member.

import { ask } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { t } from "../common/words.js";
import { askOnce } from "./asking.js";
import { settleAllEdits } from "./editing.js";
import { proseOf } from "./markdown.js";
import { play } from "./play.js";
import { story } from "./story.js";

const OPENING_LENGTH = 220;

/** Returns the greetings that open the story: one, or one for each member. */
function greetings() {
  const { messages } = story.view;
  const end = messages.findIndex((message) => !message.swipes);
  return end < 0 ? messages : messages.slice(0, end);
}

const hasPlayed = () => story.view.messages.length > greetings().length;

/** Returns how many greetings there are to choose from, and which is chosen. A member with too few uses their first. */
export function greetingChoice() {
  const count = Math.max(0, ...greetings().map(({ swipes }) => swipes?.length ?? 0));
  return { count, chosen: Math.max(0, ...greetings().map(({ swipe }) => swipe ?? 0)) };
}

/** @returns {Promise<boolean>} Whether a card may begin the story again. The player is asked if anything would go. */
export async function mayBeginAgain() {
  if (hasPlayed()) {
    const answer = await askOnce(t("story-begin-again-title"), t("story-begin-again-effect"), [t("story-begin-again")]);
    if (answer === null) return false;
  }
  return settleAllEdits();
}

/** @param {number} index */
export async function swipeToGreeting(index) {
  if (await settleAllEdits()) await play.act("chooseGreeting", { index });
}

/** @type {(greeting: string) => string} Returns its first words, without markup or updates. */
function opening(greeting) {
  const prose = proseOf(greeting.replace(/<(updatevariable|initvar)>[^]*?(<\/\1>|$)/gi, ""));
  for (const code of prose.querySelectorAll("pre, .loading")) code.remove();
  const letters = [...(prose.textContent ?? "").replace(/\s+/g, " ").trim()];
  if (letters.length === 0) return t("story-greeting-without-text");
  return letters.slice(0, OPENING_LENGTH).join("") + (letters.length > OPENING_LENGTH ? "…" : "");
}

/** @type {(index: number) => HTMLElement[]} Returns how a choice begins, with a line for each member of a group. */
function preview(index) {
  const isGroup = story.view.members.length > 0;
  return greetings().map(({ name, swipes }) =>
    h("span", {}, isGroup && h("b", {}, name), " ", opening(swipes?.[index] ?? swipes?.[0] ?? "")),
  );
}

/** Lists the greetings, and begins with the one that the player picks. */
export async function chooseGreeting() {
  if (play.isBusy) return;
  const { count, chosen } = greetingChoice();
  const options = Array.from({ length: count }, (_, index) =>
    h("input", { type: "radio", name: "greeting", checked: index === chosen }),
  );
  const rows = options.map((option, index) => h("label", { class: "greeting" }, option, h("span", {}, preview(index))));
  const warning = hasPlayed() && h("p", { class: "muted" }, t("story-begin-again-effect"));
  const body = [h("div", { class: "greetings" }, rows), warning];
  const asking = ask(t("story-choose-greeting"), body, [t("story-begin-with-it")]);
  options[chosen]?.focus();
  if (!(await asking)) return;
  const index = options.findIndex((option) => option.checked);
  if (index !== chosen || hasPlayed()) await swipeToGreeting(index);
}
