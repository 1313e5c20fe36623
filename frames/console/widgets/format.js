// Numbers and times, as people read them.

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @type {(milliseconds: number) => string} */
export const when = (milliseconds) => DATES.format(milliseconds);

/** @type {(number: number, one: string, many?: string) => string} */
export const count = (number, one, many = `${one}s`) => `${number.toLocaleString()} ${number === 1 ? one : many}`;

/** @type {(amount: number) => string} It has no sign, since prices are in whatever currency the config gives. */
export const money = (amount) =>
  amount.toLocaleString(undefined, { minimumFractionDigits: 2, maximumFractionDigits: Math.abs(amount) < 1 ? 5 : 2 });

/** @type {(share: number) => string} */
export const percent = (share) => `${Math.round(100 * share)}%`;

/** @type {(text: string) => string} A message of the API, as a sentence. */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
