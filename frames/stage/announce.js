// Telling the frames what has happened in the story, by the events that cards know.

import { frames } from "./frame.js";

/** @typedef {import("./schemas.d.ts").View} View */

/** @type {(name: string, ...args: unknown[]) => void} Sends every frame one of a turn's events. */
export function announce(name, ...args) {
  for (const frame of frames) frame.tell("event", { name, args, cause: "sandbox" });
}

/** @type {(earlier: View, id: number, message: View["messages"][number]) => string[]} */
function eventsOf(earlier, id, { node, role, text }) {
  const known = earlier.messages.find((message) => message.node === node);
  if (known) return known.text === text ? [] : ["message_updated"];
  if (role === "user") return ["message_sent", "user_message_rendered"];
  const isSwipe = earlier.messages[id]?.role === role;
  return [isSwipe ? "message_swiped" : "message_received", "character_message_rendered"];
}

/** @type {(earlier: View, now: View) => void} Sends the events that lead from one view to the next. */
export function announceChanges(earlier, now) {
  if (now.messages.length < earlier.messages.length) announce("message_deleted", now.messages.length);
  for (const [id, message] of now.messages.entries()) {
    for (const name of eventsOf(earlier, id, message)) announce(name, id);
  }
  const before = earlier.variables.message;
  const after = now.variables.message;
  if (JSON.stringify(before) !== JSON.stringify(after)) announce("mag_variable_update_ended", after, before);
}
