// JSON as a type, and comparing it.

export type Json = null | boolean | number | string | Json[] | JsonObject;

export interface JsonObject {
  [member: string]: Json | undefined;
}

declare global {
  interface JSON {
    /** Browsers from before 2025 may lack it. */
    rawJSON?(text: string): JsonObject;
  }
}

/** Reads JSON. An integer that a JavaScript number would round, such as a long id, is written again as it came. */
export function parseJson(text: string): Json {
  return JSON.parse(text, (_, value: Json, context?: { source?: string }) => {
    const isLong = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
    return isLong && context?.source && JSON.rawJSON ? JSON.rawJSON(context.source) : value;
  });
}

/** Returns whether `value` is an object that is not a list. */
export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Returns whether two values mean the same as JSON. Parts that they share are not read, so it is quick after an edit. */
export function isSame(one: unknown, other: unknown): boolean {
  if (Object.is(one, other)) return true;
  if (typeof one !== "object" || typeof other !== "object" || one === null || other === null) return false;
  if (Array.isArray(one) || Array.isArray(other)) {
    if (!Array.isArray(one) || !Array.isArray(other) || one.length !== other.length) return false;
    return one.every((item, index) => isSame(item, other[index]));
  }
  const isSameMember = (name: string) => isSame(Reflect.get(one, name), Reflect.get(other, name));
  const isShared = (name: string) => Object.hasOwn(one, name) || Reflect.get(other, name) === undefined;
  return Object.keys(one).every(isSameMember) && Object.keys(other).every(isShared);
}
