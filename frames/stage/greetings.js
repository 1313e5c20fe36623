// Choosing which of a card's greetings the story begins with.

import { ask } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { askOnce } from "./asking.js";
import { play } from "./play.js";
import { story } from "./story.js";

const OPENING_LENGTH = 220;
const WARNING = "The story begins again. What you have played stays in the Session, and the console still shows it.";

/** @returns {Promise<boolean>} Whether the story may begin again. The player is asked if there is more than a greeting. */
export async function mayBeginAgain() {
  if (story.view.messages.length <= 1) return true;
  return (await askOnce("Begin again from another greeting?", WARNING, ["Begin again"])) !== null;
}

/** @type {(greeting: string) => string} Its first words, without markup. */
function opening(greeting) {
  const { body } = new DOMParser().parseFromString(greeting.replace(/```[^]*?```/g, ""), "text/html");
  for (const code of body.querySelectorAll("script, style")) code.remove();
  const words = (body.textContent ?? "").replace(/[*#]/g, "").replace(/\s+/g, " ").trim();
  if (!words) return "(No text)";
  return words.length > OPENING_LENGTH ? `${words.slice(0, OPENING_LENGTH)}…` : words;
}

/** Lists the greetings, and begins with the one that the player picks. */
export async function chooseGreeting() {
  const { messages } = story.view;
  const { swipes = [], swipe } = messages[0];
  const options = swipes.map((_, index) => h("input", { type: "radio", name: "greeting", checked: index === swipe }));
  const rows = options.map((option, index) =>
    h("label", { class: "greeting" }, option, h("span", {}, h("b", {}, `${index + 1}. `), opening(swipes[index]))),
  );
  const warning = messages.length > 1 && h("p", { class: "muted" }, WARNING);
  const answer = await ask("Choose a greeting", [h("div", { class: "greetings" }, rows), warning], ["Begin with it"]);
  const index = options.findIndex((option) => option.checked);
  if (answer && (index !== swipe || messages.length > 1)) await play.act("chooseGreeting", { index });
}
