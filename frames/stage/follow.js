// Hearing of changes to the Session.
//
// A browser opens only six connections to a host, for all its tabs together. So only the stage that was used last holds a
// stream, and the others ask every second, or as often as the browser lets a tab in the background.

import { base, call } from "./story.js";

/** @import { Activity } from "./schemas.d.ts" */

const POLL_MS = 1000;
const otherTabs = new BroadcastChannel("stage stream");

/** @type {(event: Activity, last?: Activity) => Activity} A stream sends each part of a reply once. */
function madeWhole({ version, draft }, last) {
  if (!draft?.isIncrement || !last?.draft) return { version, draft };
  const { reply, reasoning } = last.draft;
  return { version, draft: { ...draft, reply: reply + draft.reply, reasoning: reasoning + draft.reasoning } };
}

/**
 * Follows the Session until `onFailure` says to stop.
 * @param {(activity: Activity, contact: "kept" | "regained") => Promise<void>} onActivity Called for one at a time, and
 *   only for the newest.
 * @param {(error: Error) => "retry" | "stop"} onFailure
 */
export function follow(onActivity, onFailure) {
  /** @type {EventSource | null} */
  let stream = null;
  /** @type {Activity | null} */
  let unhandled = null;
  let isHandling = false;
  let isFollowing = true;
  let hasLostContact = false;
  let wantsStream = false;
  let claimedAt = 0;

  function closeStream() {
    stream?.close();
    stream = null;
  }

  /** @param {Error} error */
  function fail(error) {
    closeStream();
    hasLostContact = true;
    if (isFollowing) isFollowing = onFailure(error) === "retry";
  }

  /** @param {Activity} activity */
  async function receive(activity) {
    unhandled = activity;
    if (isHandling) return;
    isHandling = true;
    while (unhandled && isFollowing) {
      const newest = unhandled;
      const contact = hasLostContact ? "regained" : "kept";
      unhandled = null;
      hasLostContact = false;
      await onActivity(newest, contact).catch(fail);
    }
    isHandling = false;
  }

  function openStream() {
    if (stream || !wantsStream || !isFollowing) return;
    stream = new EventSource(`${base}/events`);
    /** @type {Activity | undefined} */
    let last;
    stream.onmessage = ({ data }) => {
      last = madeWhole(JSON.parse(data), last);
      receive(last);
    };
    // Asking tells a lost connection from a dead link, which a stream does not.
    stream.onerror = () => {
      closeStream();
      // Some tunnels carry no stream at all, and asking works through them.
      if (last) hasLostContact = true;
    };
  }

  function claimStream() {
    if (document.hidden || wantsStream) return;
    wantsStream = true;
    claimedAt = Date.now();
    otherTabs.postMessage(claimedAt);
    openStream();
  }

  async function poll() {
    if (!stream) await call("activity").then(receive).then(openStream, fail);
    if (isFollowing) setTimeout(poll, POLL_MS);
  }

  otherTabs.onmessage = ({ data: theirClaim }) => {
    if (theirClaim < claimedAt) return;
    wantsStream = false;
    closeStream();
  };
  // A stream that died while the phone slept may never say so.
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) return;
    closeStream();
    openStream();
  });
  for (const type of ["focus", "pointerdown", "keydown", "visibilitychange"]) addEventListener(type, claimStream);
  claimStream();
  poll();
}
