// Numbers and times, as the page's language writes them.

import { language, t } from "../../common/words.js";

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

/** Returns the browser's own variety of the page's language, such as `en-GB`, if it has one. */
const locale = () => navigator.languages.find((tag) => tag.startsWith(`${language()}-`)) ?? language();

export const formatNumber = (number: number) => number.toLocaleString(locale());

export const formatPercent = (share: number) => share.toLocaleString(locale(), { style: "percent" });

/** Writes an amount with the sign of an ISO 4217 currency, if one is given. A small one keeps more digits. */
export function formatMoney(amount: number, currency?: string | null): string {
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: Math.abs(amount) < 1 ? 5 : 2 };
  return amount.toLocaleString(locale(), currency ? { ...digits, style: "currency", currency } : digits);
}

export const formatDate = (ms: number) => new Date(ms).toLocaleDateString(locale(), { dateStyle: "medium" });

/** Writes a date with its time of day. */
export const formatTime = (ms: number) =>
  new Date(ms).toLocaleString(locale(), { dateStyle: "medium", timeStyle: "short" });

/** Writes how long ago a moment was, or after a week its date. */
export function formatAgo(ms: number): string {
  const age = Date.now() - ms;
  const relative = new Intl.RelativeTimeFormat(locale());
  if (age < MINUTE_MS) return t("shell-just-now");
  if (age < HOUR_MS) return relative.format(-Math.floor(age / MINUTE_MS), "minute");
  if (age < DAY_MS) return relative.format(-Math.floor(age / HOUR_MS), "hour");
  if (age < 7 * DAY_MS) return relative.format(-Math.floor(age / DAY_MS), "day");
  return formatDate(ms);
}
