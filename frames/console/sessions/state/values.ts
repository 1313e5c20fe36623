// The kinds of value that a game's state holds.

import { isObject, type Json } from "../../forms/index.ts";

/** A longer text reads like a description, and not like an item of a list. The status line judges the same way. */
const MOST_ITEM_BYTES = 24;

export const BLANKS = { number: 0, text: "", switch: false, list: [], group: {} } satisfies Record<string, Json>;

export type Kind = keyof typeof BLANKS;

/** Returns whether a value has the shape of MVU's `[value, description]`, as a list of two texts does too. */
export function hasPairShape(value: Json): value is [Json, string] {
  return Array.isArray(value) && value.length === 2 && typeof value[1] === "string";
}

export function isPair(value: Json): boolean {
  if (!hasPairShape(value)) return false;
  return typeof value[0] !== "string" || new TextEncoder().encode(value[1]).length > MOST_ITEM_BYTES;
}

/** Returns whether a value is drawn as a group of others, and not as one field. */
export function isNested(value: Json): boolean {
  const own = hasPairShape(value) && isPair(value) ? value[0] : value;
  return typeof own === "object" && own !== null;
}

/** Returns an empty value of the same shape. A pair keeps its description. */
export function blankLike(value: Json): Json {
  if (hasPairShape(value) && isPair(value)) return [blankLike(value[0]), value[1]];
  if (Array.isArray(value)) return BLANKS.list;
  if (isObject(value)) {
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, blankLike(member ?? null)]));
  }
  if (typeof value === "number") return BLANKS.number;
  return typeof value === "boolean" ? BLANKS.switch : BLANKS.text;
}
