// Reading and changing an author's JSON, whose writer may have been loose about names and types.
//
// Nothing is assumed of a document's shape. Each field reads its member as the import does (`src/import/fields.rs`),
// and a change copies only the objects on the way to it, so every other member is saved as it was.

import { type Bound, isObject, type Json, type JsonObject } from "../forms/index.ts";

/** A member's value, or nothing if the document has no such member. */
export type Found = Json | undefined;

/** Returns the value at a path such as `extensions.depth` or `prompt_order.1.order`. */
export function valueAt(json: Found, path: string): Found {
  let value = json;
  for (const step of path.split(".")) {
    if (Array.isArray(value)) value = value[Number(step)];
    else value = isObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  }
  return value;
}

/** Returns a copy of `json` with `value` at `path`, making the objects on the way if need be. */
export function withValueAt(json: Found, path: string, value: Json): Json {
  const [step, ...rest] = path.split(".");
  const inner = rest.length === 0 ? value : withValueAt(valueAt(json, step), rest.join("."), value);
  if (Array.isArray(json) && Number(step) in json) return json.with(Number(step), inner);
  // Some exporters write an empty list where an empty object belongs.
  return { ...asObject(json), [step]: inner };
}

/** Returns a copy of `json` with `value` at each of `paths` that it has, or else at the first. */
export function withValueAtAll(json: Found, paths: string[], value: Json): Json {
  const present = paths.filter((path) => valueAt(json, path) !== undefined);
  const targets = present.length > 0 ? present : [paths[0]];
  return targets.reduce<Json>((changed, path) => withValueAt(changed, path, value), json ?? null);
}

export const asObject = (value: Found): JsonObject => (isObject(value) ? value : {});

export const asText = (value: Found): string => (["string", "number"].includes(typeof value) ? String(value) : "");

/** Returns a list's items. A single value counts as a list of one. */
export function asList(value: Found): Json[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

/** Returns a number, which may be written as text or as a flag. */
export function asNumber(value: Found): number | null {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  const text = asText(value).trim().toLowerCase();
  if (text === "true" || text === "false") return Number(text === "true");
  return text !== "" && Number.isFinite(Number(text)) ? Number(text) : null;
}

export function asFlag(value: Found): boolean | null {
  const number = asNumber(value);
  return number === null ? null : number !== 0;
}

/** Returns a list of words, which may be written as one text with commas. */
function asWords(value: Found): string[] {
  const items = typeof value === "string" && !value.startsWith("/") ? value.split(",") : asList(value);
  return items.map((item) => asText(item).trim()).filter(Boolean);
}

const isEmpty = (value: Found) => value === undefined || value === "" || asList(value).length === 0;

/**
 * The members of one object, each ready to spread into a field. Programs spell a member in several ways, so every method
 * takes several paths: it reads the first that has a value, and writes as `withValueAtAll` does.
 */
export class Members {
  readonly whole: Bound<Json>;

  constructor(whole: Bound<Json>) {
    this.whole = whole;
  }

  has(path: string): boolean {
    return valueAt(this.whole.value, path) !== undefined;
  }

  get(...paths: string[]): Found {
    const values = paths.map((path) => valueAt(this.whole.value, path));
    return values.find((value) => !isEmpty(value)) ?? values.find((value) => value !== undefined);
  }

  /** Returns a member as `read` understands it. */
  as<Value extends Json>(read: (value: Found) => Value, ...paths: string[]): Bound<Value> {
    return {
      value: read(this.get(...paths)),
      onChange: (value) => this.whole.onChange(withValueAtAll(this.whole.value, paths, value)),
    };
  }

  json(...paths: string[]): Bound<Json> {
    return this.as<Json>((value) => value ?? null, ...paths);
  }

  text(...paths: string[]): Bound<string> {
    return this.as(asText, ...paths);
  }

  number(...paths: string[]): Bound<number | null> {
    return this.as(asNumber, ...paths);
  }

  flag(...paths: string[]): Bound<boolean | null> {
    return this.as(asFlag, ...paths);
  }

  words(...paths: string[]): Bound<string[]> {
    return this.as(asWords, ...paths);
  }

  texts(...paths: string[]): Bound<string[]> {
    return this.as((value) => asList(value).map(asText), ...paths);
  }

  list(...paths: string[]): Bound<Json[]> {
    return this.as(asList, ...paths);
  }

  /** Returns the members of the object that holds a document's fields: `data` if it has one, or else itself. */
  body(): Members {
    return isObject(this.get("data")) ? new Members(this.json("data")) : this;
  }

  /** Returns the same members, except that `amend` adds to every change. */
  amending(amend: (changed: Json) => Json): Members {
    return new Members({ value: this.whole.value, onChange: (changed) => this.whole.onChange(amend(changed)) });
  }
}

/** Returns members that are only read. */
export const membersOf = (value: Json) => new Members({ value, onChange: () => {} });
