// What each frame is told of the story.

import { story } from "./story.js";

/** @typedef {import("./frame.js").Frame} Frame */

/** What gives away that a frontend reads books or rules, which can be large. */
const READS_CONTENT = /Worldbook|Lorebook|TavernRegex|WORLDINFO/;
/** @type {WeakMap<Frame, string>} The cast whose content each frame has. */
const castOf = new WeakMap();

/** @type {(frame: Frame) => unknown[]} A script gets the transcript. A frontend gets its own message and the greetings. */
function messagesFor({ isScript, plan }) {
  if (isScript) return story.view.messages;
  return story.view.messages.map((message, id) => {
    if (id === plan.messageId) return { variables: plan.variables, ...message };
    const { role, swipes, swipe = 0 } = message;
    return swipes && { role, text: swipes[swipe], swipes, swipe };
  });
}

/** @param {Frame} frame It gets the books, rules and scripts only when they have changed. */
export async function snapshotFor(frame) {
  const needsContent = castOf.get(frame) !== story.view.cast && (frame.isScript || READS_CONTENT.test(frame.plan.html));
  const { cast } = story.view;
  const content = needsContent ? await story.content() : undefined;
  castOf.set(frame, cast);
  const { setting, variables } = story.view;
  const own = { ...variables, script: variables.script[frame.plan.script ?? ""] ?? {} };
  return { setting, messages: messagesFor(frame), variables: own, ...(content && { content }) };
}
