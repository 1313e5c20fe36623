// Telling the frames what has happened in the story, by the events that cards know.

import { frames } from "./frame.js";

/** @import { StagedMessage, View } from "./schemas.d.ts" */

/** @type {(name: string, ...args: unknown[]) => void} Sends every frame one of a turn's events. */
export function announce(name, ...args) {
  for (const frame of frames) frame.tell("event", { name, args, cause: "sandbox" });
}

/**
 * Returns the events of one message.
 * @param {StagedMessage} message
 * @param {StagedMessage} [known] The same message in the earlier view.
 * @param {StagedMessage} [replaced] What stood in its place there.
 */
function eventsOf({ role, text }, known, replaced) {
  if (known) return known.text === text ? [] : ["message_updated"];
  if (role === "user") return ["message_sent", "user_message_rendered"];
  return [replaced?.role === role ? "message_swiped" : "message_received", "character_message_rendered"];
}

/** @type {(earlier: View, now: View) => void} Sends the events that lead from one view to the next. */
export function announceChanges(earlier, now) {
  if (now.messages.length < earlier.messages.length) announce("message_deleted", now.messages.length);
  const known = new Map(earlier.messages.map((message) => [message.node, message]));
  for (const [id, message] of now.messages.entries()) {
    for (const name of eventsOf(message, known.get(message.node), earlier.messages[id])) announce(name, id);
  }
  const before = earlier.variables.message;
  const after = now.variables.message;
  if (JSON.stringify(before) !== JSON.stringify(after)) announce("mag_variable_update_ended", after, before);
}
