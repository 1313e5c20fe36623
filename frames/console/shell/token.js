// The admin token or the player's key, which this browser keeps.

import { isPlayer } from "./role.js";

const STORAGE_KEY = isPlayer ? "agentrp-player-key" : "agentrp-admin-token";

/** @type {(text: string) => string} A key or token without the quotes and invisible characters that come with pasting. */
export const tidySecret = (text) =>
  text.replace(/\p{Cf}/gu, "").replace(/^[\s\p{Pi}\p{Pf}„]+|[\s\p{Pi}\p{Pf}]+$/gu, "");

/** @type {(secret: string) => string | undefined} Why no key or token can be this text, if none can. */
export function secretFault(secret) {
  const stray = /[^ -~]/u.exec(secret);
  if (!stray) return undefined;
  return `It holds the character “${stray[0]}”, which no key or token has. Copy it again from where it was first shown.`;
}

export const token = {
  get: () => localStorage.getItem(STORAGE_KEY) ?? "",
  set: (/** @type {string} */ text) => localStorage.setItem(STORAGE_KEY, tidySecret(text)),
};
