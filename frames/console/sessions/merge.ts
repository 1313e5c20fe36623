// Bringing a player's changes together with those that turns have made meanwhile.

import { isObject, isSame, type Json, type JsonObject } from "../forms/json.ts";

/** A value, or its absence. */
type Slot = Json | undefined;

/** One value that differs between two versions. */
export interface Change {
  path: string[];
  before: Slot;
  value: Slot;
}

interface Versions<Value> {
  base: Value;
  mine: Value;
  theirs: Value;
}

const memberOf = (object: JsonObject, name: string) => (Object.hasOwn(object, name) ? object[name] : undefined);
const namesOf = (...objects: JsonObject[]) => [...new Set(objects.flatMap((object) => Object.keys(object)))];

/** Returns the smallest parts that differ. A list whose length has changed counts as one. */
export function changesBetween(before: Slot, value: Slot, path: string[] = []): Change[] {
  if (isSame(before, value)) return [];
  if (isObject(before) && isObject(value)) {
    const inMember = (name: string) => changesBetween(memberOf(before, name), memberOf(value, name), [...path, name]);
    return namesOf(before, value).flatMap(inMember);
  }
  if (Array.isArray(before) && Array.isArray(value) && before.length === value.length) {
    return value.flatMap((item, index) => changesBetween(before[index], item, [...path, String(index)]));
  }
  return [{ path, before, value }];
}

/** Returns `theirs` with what `mine` has changed in `base`. Where both changed one value, mine wins, and is a clash. */
export function merge<Value extends JsonObject>(versions: Versions<Value>): { value: Value; clashes: string[][] } {
  const clashes: string[][] = [];

  function mergeAt(path: string[], { base, mine, theirs }: Versions<Slot>): Slot {
    if (isSame(mine, base) || isSame(mine, theirs)) return theirs;
    if (isSame(theirs, base)) return mine;
    if (isObject(mine) && isObject(theirs)) {
      const known = isObject(base) ? base : {};
      const members = namesOf(theirs, mine).map((name) => {
        const member = { base: memberOf(known, name), mine: memberOf(mine, name), theirs: memberOf(theirs, name) };
        return [name, mergeAt([...path, name], member)] as const;
      });
      return Object.fromEntries(members.filter(([, value]) => value !== undefined));
    }
    if (Array.isArray(base) && Array.isArray(mine) && Array.isArray(theirs)) {
      const inPlace = (item: Json, index: number) =>
        mergeAt([...path, String(index)], { base: item, mine: mine[index], theirs: theirs[index] }) ?? null;
      const hasSameLength = mine.length === base.length && theirs.length === base.length;
      const merged = replaceItems({ base, mine, theirs }) ?? exchangeItems({ base, mine, theirs });
      if (merged) return merged;
      if (hasSameLength) return base.map(inPlace);
    }
    clashes.push(path);
    return mine;
  }

  return { value: mergeAt([], versions) as Value, clashes };
}

/** Returns their list with the items that I have rewritten, if those are still in their places there. */
function replaceItems({ base, mine, theirs }: Versions<Json[]>): Json[] | undefined {
  if (mine.length !== base.length) return undefined;
  const isRewritten = (index: number) => !isSame(mine[index], base[index]);
  if (base.some((item, index) => isRewritten(index) && !isSame(item, theirs[index]))) return undefined;
  return theirs.map((item, index) => (isRewritten(index) ? mine[index] : item));
}

/** Returns the items of `list` that are left when each of `others` has taken one like it. */
function without(list: Json[], others: Json[]): Json[] {
  const left = [...list];
  for (const other of others) {
    const index = left.findIndex((item) => isSame(item, other));
    if (index >= 0) left.splice(index, 1);
  }
  return left;
}

/** Returns their list, with my items in place of those that I took out. It fails if they have changed one of those. */
function exchangeItems({ base, mine, theirs }: Versions<Json[]>): Json[] | undefined {
  const added = without(mine, base);
  const removed = without(base, mine);
  if (added.length === 0 && removed.length === 0) return undefined;
  // Among equal items, only its place tells which one I rewrote.
  const hasTwin = (gone: Json) => base.filter((item) => isSame(item, gone)).length > 1;
  if (added.length > 0 && removed.some(hasTwin)) return undefined;
  const merged = [...theirs];
  for (const gone of removed) {
    const index = merged.findIndex((item) => isSame(item, gone));
    if (index < 0) return undefined;
    merged.splice(index, 1, ...added.splice(0, 1));
  }
  return [...merged, ...added];
}

/** Returns whether one of two paths leads into the other. */
export const overlaps = (one: string[], other: string[]) =>
  one.slice(0, other.length).every((name, index) => name === other[index]);
