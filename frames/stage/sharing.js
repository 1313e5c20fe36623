// Passing events, shared globals and calls to them from one frame to the others.

import { frames } from "./frame.js";

/** @typedef {import("./frame.js").Frame} Frame */

const MAX_GLOBALS = 256;
/** @type {Map<string, {owner: Frame, value: unknown}>} */
const globals = new Map();
/** @type {Map<number, {owner: Frame, resolve: (result: unknown) => void, reject: (error: Error) => void}>} */
const calls = new Map();
let lastCall = 0;

/** @type {(sender: Frame, action: string, details: unknown) => void} */
function tellOthers(sender, action, details) {
  for (const frame of frames) {
    if (frame !== sender) frame.tell(action, details);
  }
}

/** @returns {{name: string, value: unknown}[]} What the running scripts have shared. */
export const sharedGlobals = () => [...globals].map(([name, { value }]) => ({ name, value }));

/** @type {Record<string, import("./frame.js").Handler>} */
export const sharingHandlers = {
  emit: (sender, { name, args, cause }) => tellOthers(sender, "event", { name, args, cause }),

  shareGlobal(owner, { name, value, cause }) {
    // A model can write a frontend, so what one sets stays its own.
    if (!owner.isScript || (globals.size >= MAX_GLOBALS && !globals.has(name))) return;
    if (globals.get(name)?.owner !== owner) {
      owner.gone.addEventListener("abort", () => globals.get(name)?.owner === owner && globals.delete(name));
    }
    globals.set(name, { owner, value });
    tellOthers(owner, "global", { name, value, cause });
  },

  callGlobal(_, { name, path, args, cause }, hasGesture) {
    const shared = globals.get(name);
    if (!shared) throw new Error(`the script that shared ${name} has stopped`);
    const { owner, value } = shared;
    const member = path.reduce((/** @type {any} */ holder, /** @type {string} */ key) => holder?.[key], value);
    // The owner calls whatever it is told to, so only what it offered gets through.
    if (JSON.stringify(member?.$calls) !== JSON.stringify(path)) throw new Error(`${name} has no such function`);
    if (hasGesture) owner.lendClick();
    const call = ++lastCall;
    owner.tell("callGlobal", { call, name, path, args, cause });
    return new Promise((resolve, reject) => calls.set(call, { owner, resolve, reject }));
  },

  globalResult(frame, { call, result, error }) {
    const waiter = calls.get(call);
    if (waiter?.owner !== frame) return;
    calls.delete(call);
    if (error === undefined) waiter.resolve(result);
    else waiter.reject(new Error(String(error)));
  },
};
