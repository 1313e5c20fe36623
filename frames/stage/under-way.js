// Seeing a move through. The proxy goes on with it when the connection drops, as it does on a locked phone.

import { RequestError } from "../common/request.js";
import { base, story } from "./story.js";

/** @import { ActionResult, Actions } from "./schemas.d.ts" */

/** Where the number of a move is kept until its answer has come, even if the phone discards the tab. */
const UNANSWERED = `${base} move`;

/** @type {(error: unknown) => boolean} A tunnel that gives up waiting answers with an error that has none of our codes. */
const hasNoAnswer = (error) =>
  error instanceof RequestError && (error.status === 0 || (error.status >= 500 && !error.code));

/** @type {(error: unknown) => boolean} Whether the proxy never got the move, or has been restarted since. */
export const isUnknownMove = (error) => error instanceof RequestError && error.code === "unknown_move";

/** Returns the number of a move whose answer this tab has yet to get. */
export function unansweredMove() {
  const number = sessionStorage.getItem(UNANSWERED);
  return number === null ? undefined : Number(number);
}

/**
 * Sends a move, and returns its answer. Throws an `AbortError` if it is stopped, from whichever page.
 * @template {keyof Actions} Name
 * @param {Name} action
 * @param {Actions[Name]} details
 * @param {AbortSignal} signal
 */
export function sendMove(action, details, signal) {
  const [number] = crypto.getRandomValues(new Uint32Array(1));
  sessionStorage.setItem(UNANSWERED, String(number));
  return awaitAnswer(number, signal, (attempt) => story.run(action, details, attempt, number));
}

/** @type {(number: number, signal: AbortSignal) => Promise<ActionResult>} Returns the answer to an earlier move. */
export function rejoinMove(number, signal) {
  return awaitAnswer(number, signal, (attempt) => story.run("rejoin", { number }, attempt));
}

/**
 * Makes a request and, if that loses its connection, asks for its answer on a new one.
 * @param {number} number
 * @param {AbortSignal} signal
 * @param {(attempt: AbortSignal) => Promise<ActionResult>} send
 * @returns {Promise<ActionResult>}
 */
async function awaitAnswer(number, signal, send) {
  // A connection that died while the phone slept may never say so.
  const attempt = new AbortController();
  const giveUp = () => attempt.abort();
  const onReturn = () => document.hidden || giveUp();
  signal.addEventListener("abort", giveUp);
  document.addEventListener("visibilitychange", onReturn);
  let isAnswered = true;
  try {
    const result = await send(attempt.signal).catch((error) => {
      if (signal.aborted) throw error;
      if (attempt.signal.aborted) return rejoinMove(number, signal);
      if (hasNoAnswer(error)) return story.run("rejoin", { number }, signal);
      throw error;
    });
    if (result.stopped) throw new DOMException("Stopped", "AbortError");
    return result;
  } catch (error) {
    isAnswered = !hasNoAnswer(error);
    throw error;
  } finally {
    signal.removeEventListener("abort", giveUp);
    document.removeEventListener("visibilitychange", onReturn);
    if (isAnswered) sessionStorage.removeItem(UNANSWERED);
  }
}
