// What set off the code that is running now.
//
// A script runs twice: here, and in the proxy's sandbox. Its start and its listeners for a turn's events run in both, so
// a write made for those has been counted already. Each way into the frame sets the cause, promises keep it, and timers
// carry it along.

import { nextClick } from "./clicks.js";

/**
 * @typedef {object} Cause
 * @property {import("./protocol.d.ts").CauseKind} kind
 * @property {import("./clicks.js").Click} [click] The click that it began with.
 * @property {number} [waited] The milliseconds of timers that led here.
 * @property {() => void} [repeat] Does again what the player did.
 * @property {Map<string, string>} [answers] What the player has said to its questions.
 */

/** How far ahead the sandbox runs timers. */
const SANDBOX_HORIZON_MS = 5000;
const PLAYER_EVENTS = "click dblclick mousedown mouseup pointerdown pointerup touchend keydown input change drop";

/** @type {Cause} */
let current = { kind: "sandbox" };

/** @returns {Cause} */
export const currentCause = () => current;

/** @param {Cause} cause It holds until the next one is set. */
export function setCause(cause) {
  current = cause;
}

/**
 * Runs something that the player asked for, in a way that can be repeated once they have answered its questions.
 * @param {() => unknown} work
 * @param {number} clickCount 2 for the second half of a double click.
 */
export function runForPlayer(work, clickCount) {
  setCause(repeatable(work, clickCount));
  work();
}

/** @type {(work: () => unknown, clickCount: number) => Cause} */
function repeatable(work, clickCount) {
  /** @type {Cause} */
  const cause = {
    kind: "player",
    click: nextClick(clickCount),
    answers: new Map(),
    repeat() {
      setCause(cause);
      work();
    },
  };
  return cause;
}

/** Makes the player the cause of whatever their input sets off. */
export function watchPlayer() {
  /** @param {Event} event */
  function notice(event) {
    const { isTrusted, type, target } = event;
    if (!isTrusted) return;
    const clickAgain = () => target?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    if (type === "click") setCause(repeatable(clickAgain, /** @type {MouseEvent} */ (event).detail));
    else setCause({ kind: "player" });
  }
  for (const type of PLAYER_EVENTS.split(" ")) addEventListener(type, notice, { capture: true, passive: true });
}

/** @type {(cause: Cause, delay: unknown) => Cause} */
function afterWaiting(cause, delay) {
  const waited = (cause.waited ?? 0) + (Number(delay) || 0);
  return waited > SANDBOX_HORIZON_MS ? { kind: "frame" } : { ...cause, waited };
}

/** @type {(name: string, causeAfter: (delay: unknown) => Cause) => void} */
function wrapTimer(name, causeAfter) {
  const schedule = Reflect.get(window, name);
  /** @type {(work: unknown, delay: unknown, ...rest: unknown[]) => number} */
  function scheduleWithCause(work, delay, ...rest) {
    if (typeof work !== "function") return schedule(work, delay);
    const cause = causeAfter(delay);
    const run = (/** @type {unknown[]} */ ...args) => {
      setCause(cause);
      return work(...args);
    };
    return schedule(run, delay, ...rest);
  }
  Reflect.set(window, name, scheduleWithCause);
}

/** Has timers keep track of the cause. The sandbox runs only `setTimeout`, so what the others do is the frame's own. */
export function followTimers() {
  wrapTimer("setTimeout", (delay) => afterWaiting(current, delay));
  for (const name of ["setInterval", "requestAnimationFrame"]) wrapTimer(name, () => ({ kind: "frame" }));
}
