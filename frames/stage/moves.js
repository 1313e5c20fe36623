// The moves that take a message out of the story. Each asks first if that would lose the player's own words.

import { ask } from "../common/dialogs.js";
import { t } from "../common/words.js";
import { editors, settleEdits } from "./editing.js";
import { greetingChoice, swipeToGreeting } from "./greetings.js";
import { play } from "./play.js";
import { goToEnd } from "./scrolling.js";
import { story } from "./story.js";

const settleLast = () => settleEdits(story.view.messages.slice(-1).map(({ node }) => node));

/** @returns {{count: number, chosen: number}} How many swipes the last message has, and which of them it is. */
export function swipes() {
  const last = story.view.messages.at(-1);
  if (last?.swipes) return greetingChoice();
  return { count: last?.versions?.length ?? 0, chosen: last?.version ?? 0 };
}

/** @param {number} step Which way to go among the last message's swipes. Past either end nothing happens. */
export async function swipeBy(step) {
  const { count, chosen } = swipes();
  const index = chosen + step;
  if (play.isBusy || play.unstoredDraft || index < 0 || index >= count) return;
  const node = story.view.messages.at(-1)?.versions?.[index];
  if (node === undefined) await swipeToGreeting(index);
  else if (await settleLast()) await play.act("swipe", { node });
}

/** @param {"regenerate" | "continue"} action What the model is to do with the last reply. */
export async function redoLast(action) {
  if (play.isBusy || !(await settleLast())) return;
  goToEnd();
  await play.reply(action);
}

/** @param {number} node A part of the group's last round. Its speaker, and those after, speak again. */
export async function regenerateFrom(node) {
  const { round } = story.view;
  const parts = round.slice(round.indexOf(node));
  if (play.isBusy || !(await settleEdits(parts))) return;
  // No swipe leads back to an earlier round.
  const isEdited = story.view.messages.some((message) => message.isEdited && parts.includes(message.node));
  if (isEdited && !(await ask(t("story-round-edited-title"), t("story-round-edited"), [t("story-regenerate")]))) return;
  goToEnd();
  await play.act("regenerateFrom", { node });
}

/** @param {number} node Its message is deleted if the player agrees. */
export async function deleteMessage(node) {
  const isLast = story.view.messages.at(-1)?.node === node;
  const effect = t(isLast ? "story-delete-last" : "story-delete-earlier");
  if (!(await ask(t("story-delete-title"), effect, [t("story-delete")]))) return;
  if (isLast) await play.act("takeBack", { node });
  else await play.act("rewrite", { node, text: null });
  if (story.view.messages.every((message) => message.node !== node)) editors.get(node)?.close();
}
