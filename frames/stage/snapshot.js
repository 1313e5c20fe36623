// What each frame is told of the story.

import { isDict } from "../api/paths.js";
import { story } from "./story.js";

/** @import { Snapshot } from "../frame/protocol.d.ts" */
/** @import { Frame } from "./frame.js" */

/** What gives away that a frontend reads books or rules, which can be large. */
const READS_CONTENT = /Worldbook|Lorebook|TavernRegex|WORLDINFO/;
/** @type {WeakMap<Frame, string>} The cast whose content each frame has. */
const castOf = new WeakMap();

/** @type {(frame: Frame) => Snapshot["messages"]} A frontend gets only its own message and the greetings. */
function messagesFor({ isScript, plan }) {
  if (isScript) return story.view.messages;
  return story.view.messages.map((message, id) => {
    if (id === plan.messageId) return { variables: plan.variables, ...message };
    const { role, swipes, swipe = 0 } = message;
    return swipes && { role, text: swipes[swipe], swipes, swipe };
  });
}

/**
 * Returns the story as a frame may know it. It gets the books, rules and scripts only when they have changed.
 * @param {Frame} frame
 * @param {"start" | "change"} occasion
 * @returns {Promise<Snapshot>}
 */
export async function snapshotFor(frame, occasion) {
  if (occasion === "start") castOf.delete(frame);
  const needsContent = castOf.get(frame) !== story.view.cast && (frame.isScript || READS_CONTENT.test(frame.plan.html));
  const { cast } = story.view;
  const content = needsContent ? await story.content() : undefined;
  castOf.set(frame, cast);
  const { setting, variables } = story.view;
  const ofScript = variables.script[frame.plan.script ?? ""];
  const own = { ...variables, script: isDict(ofScript) ? ofScript : {} };
  return { setting, messages: messagesFor(frame), variables: own, ...(content && { content }) };
}
