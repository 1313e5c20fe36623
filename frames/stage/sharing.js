// Passing events, shared globals and calls to them from one frame to the others.

import { get } from "../api/paths.js";
import { t } from "../common/words.js";
import { frames } from "./frame.js";

/** @import { Notifications } from "../frame/protocol.d.ts" */
/** @import { Frame, Handlers } from "./frame.js" */

const MAX_GLOBALS = 256;
/** @type {Map<string, {owner: Frame, value: unknown}>} */
const globals = new Map();
/** @type {Map<number, {owner: Frame, name: string, resolve: (result: unknown) => void, reject: (error: Error) => void}>} */
const calls = new Map();
let lastCall = 0;

/** @type {<Name extends keyof Notifications>(sender: Frame, action: Name, details: Notifications[Name]) => void} */
function tellOthers(sender, action, details) {
  for (const frame of frames) {
    if (frame !== sender) frame.tell(action, details);
  }
}

/** @param {string} name */
const sharerStopped = (name) => new Error(t("frames-sharer-stopped", { name: String(name) }));

/** @type {(name: string, owner: Frame) => void} Forgets a global of a script that has stopped, and fails the calls to it. */
function withdraw(name, owner) {
  if (globals.get(name)?.owner === owner) globals.delete(name);
  for (const [call, waiter] of calls) {
    if (waiter.owner !== owner || waiter.name !== name) continue;
    calls.delete(call);
    waiter.reject(sharerStopped(name));
  }
}

/** @returns {{name: string, value: unknown}[]} What the running scripts have shared. */
export const sharedGlobals = () => [...globals].map(([name, { value }]) => ({ name, value }));

/** @type {Handlers} */
export const sharingHandlers = {
  emit: (sender, { name, args, cause }) => tellOthers(sender, "event", { name, args, cause }),

  shareGlobal(owner, { name, value, cause }) {
    // A model can write a frontend, so what one sets stays its own.
    if (!owner.isScript || (globals.size >= MAX_GLOBALS && !globals.has(name))) return;
    if (globals.get(name)?.owner !== owner) {
      owner.gone.addEventListener("abort", () => withdraw(name, owner));
    }
    globals.set(name, { owner, value });
    tellOthers(owner, "global", { name, value, cause });
  },

  callGlobal(_, { name, path, args, cause }, hasGesture) {
    const shared = globals.get(name);
    if (!shared) throw sharerStopped(name);
    const { owner, value } = shared;
    const member = get(value, path);
    // The owner calls whatever it is told to, so only what it offered gets through.
    if (JSON.stringify(member?.$calls) !== JSON.stringify(path))
      throw new Error(t("frames-no-such-function", { name: String(name) }));
    if (hasGesture) owner.lendClick();
    const call = ++lastCall;
    owner.tell("callGlobal", { call, name, path, args, cause });
    return new Promise((resolve, reject) => calls.set(call, { owner, name, resolve, reject }));
  },

  globalResult(frame, { call, result, error }) {
    const waiter = calls.get(call);
    if (waiter?.owner !== frame) return;
    calls.delete(call);
    if (error === undefined) waiter.resolve(result);
    else waiter.reject(new Error(String(error)));
  },
};
