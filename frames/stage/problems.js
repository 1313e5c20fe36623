// Why a frame does not work, or was refused, in the player's words.

import { toast } from "../common/dialogs.js";
import { t } from "../common/words.js";

/** @import { Lifecycle } from "../frame/protocol.d.ts" */

/** How long a frame has to start. */
export const HANDSHAKE_MS = 15_000;
const MAX_MESSAGE_LENGTH = 300;

/** A refusal that the player knows the reason for. The card has done nothing wrong, and is not shown as failed. */
export class ExplainedRefusal extends Error {}

/** @type {(reason: string) => never} Tells the player why a card's request has to wait, and refuses it. */
export function refuseForNow(reason) {
  toast(reason);
  throw new ExplainedRefusal(reason);
}

/** @param {Lifecycle} report */
function causeOf({ code, subject, message }) {
  const name = String(subject).slice(0, MAX_MESSAGE_LENGTH);
  if (code === "unsupported") return t("frames-unsupported", { name });
  if (code === "no-such-book") return t("frames-no-such-book", { name });
  if (code === "unasked") return t("frames-unasked", { question: name });
  return String(message).slice(0, MAX_MESSAGE_LENGTH);
}

/**
 * Returns what a frame's report of its state means, or undefined if nothing went wrong.
 * @param {Lifecycle} report
 */
export function problemOf(report) {
  const { state, line } = report;
  if (state === "timeout") return t("frames-timed-out", { seconds: HANDSHAKE_MS / 1000 });
  if (state === "unloaded") return t("frames-unloaded");
  if (state !== "error" && state !== "failed") return undefined;
  return line ? t("frames-at-line", { line: String(Number(line)), cause: causeOf(report) }) : causeOf(report);
}
