// The admin token or the player's key, which this browser keeps.

import { t } from "../../common/words.js";
import { isPlayer } from "./role.ts";
import { Store } from "./store.ts";

const STORAGE_KEY = isPlayer ? "agentrp-player-key" : "agentrp-admin-token";

/** Returns a key or token without the quotes and invisible characters that come with pasting. */
export const tidySecret = (text: string) =>
  text.replace(/\p{Cf}/gu, "").replace(/^[\s\p{Pi}\p{Pf}„]+|[\s\p{Pi}\p{Pf}]+$/gu, "");

/** Returns why no key or token can be this text, if none can. */
export function secretError(secret: string): string | undefined {
  const stray = /[^ -~]/u.exec(secret);
  return stray ? t("shell-stray-character", { character: stray[0] }) : undefined;
}

export const storedToken = () => localStorage.getItem(STORAGE_KEY) ?? "";

/** Whether the proxy takes the token, as far as is known. */
export const tokenStatus = new Store<"missing" | "refused" | "trusted">(storedToken() ? "trusted" : "missing");

export function keepToken(text: string) {
  localStorage.setItem(STORAGE_KEY, tidySecret(text));
}
