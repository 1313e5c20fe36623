// The stage: follows its Session, and tells the frames what has happened.

import { emptyState, fill, find } from "../common/dom.js";
import "./abilities.js";
import { frames } from "./frames.js";
import { updateScripts } from "./scripts.js";
import { updateSide } from "./side.js";
import { base, story } from "./story.js";
import { showDraft, updateTranscript } from "./transcript.js";

/** @typedef {import("./story.js").View} View */

/** @type {(name: string, ...args: unknown[]) => void} */
const announce = (name, ...args) => frames.forEach((frame) => frame.tell("event", { name, args, isTurnEvent: true }));

/** @type {(earlier: View, now: View) => void} */
function announceChanges(earlier, now) {
  const known = new Map(earlier.messages.map(({ node, text }) => [node, text]));
  if (now.messages.length < earlier.messages.length) announce("message_deleted", now.messages.length);
  for (const [id, { node, role, text }] of now.messages.entries()) {
    if (known.get(node) === text) continue;
    if (known.has(node)) announce("message_updated", id);
    else if (role === "user") ["message_sent", "user_message_rendered"].forEach((name) => announce(name, id));
    else
      [id < earlier.messages.length ? "message_swiped" : "message_received", "character_message_rendered"].forEach(
        (name) => announce(name, id),
      );
  }
  const [before, after] = [earlier.variables.message, now.variables.message];
  if (JSON.stringify(before) !== JSON.stringify(after)) announce("mag_variable_update_ended", after, before);
}

story.onChange = async (earlier) => {
  const now = story.view;
  updateSide();
  updateTranscript();
  updateScripts();
  await Promise.all([...frames].map((frame) => frame.update()));
  if (earlier) announceChanges(earlier, now);
};

function follow() {
  const events = new EventSource(`${base}/events`);
  /** @type {import("./transcript.js").Draft | null} */
  let draft = null;
  events.onopen = () => (find("#connection").hidden = true);
  events.onerror = () => {
    find("#connection").hidden = false;
    if (events.readyState === EventSource.CLOSED) story.refresh().then(() => setTimeout(follow, 3000), showFailure);
  };
  events.onmessage = async ({ data }) => {
    const wasWriting = draft !== null;
    draft = JSON.parse(data);
    if (draft && !wasWriting) announce("generation_started", "normal");
    if (!draft) await story.refresh().catch(showFailure);
    showDraft(draft);
    if (!draft && wasWriting) announce("generation_ended", story.view.messages.length - 1);
  };
}

/** @param {import("../common/request.js").RequestError} error */
function showFailure(error) {
  if (story.view && error.status !== 404) return;
  const advice =
    error.status === 404
      ? "Its Session was deleted, or the link is incomplete. Type /rp stage in your chat for a new one."
      : error.message;
  frames.forEach((frame) => frame.destroy());
  fill(find("main"), emptyState("This stage cannot be shown", advice));
  find("#side").hidden = find("#toggle").hidden = true;
}

story.refresh().then(follow, showFailure);
