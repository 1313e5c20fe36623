// Where a lore entry keeps each field. It has one name in a card's book and another in SillyTavern's own files.

import type { Bound, Json } from "../forms/index.ts";
import { asNumber, type Found, type Members, withValueAt } from "./members.ts";

export type Spelling = "card" | "world";

/** In the order in which `src/import/book/names.rs` reads them. */
const NAMES = {
  title: ["comment", "comment", "name", "displayName"],
  content: ["content", "content", "entry", "text"],
  keys: ["key", "keys", "keywords"],
  secondaryKeys: ["keysecondary", "secondary_keys", "secondaryKeys"],
  constant: ["constant", "constant", "forceActivation"],
  logic: ["selectiveLogic", "extensions.selectiveLogic"],
  order: ["order", "insertion_order", "insertionOrder", "weight", "contextConfig.budgetPriority"],
  depth: ["depth", "extensions.depth"],
  role: ["role", "extensions.role"],
  outlet: ["outletName", "extensions.outlet_name"],
  probability: ["probability", "extensions.probability"],
  usesProbability: ["useProbability", "extensions.useProbability"],
  scanDepth: ["scanDepth", "extensions.scan_depth"],
  caseSensitive: ["caseSensitive", "extensions.case_sensitive", "case_sensitive"],
  wholeWords: ["matchWholeWords", "extensions.match_whole_words"],
  sticky: ["sticky", "extensions.sticky"],
  cooldown: ["cooldown", "extensions.cooldown"],
  delay: ["delay", "extensions.delay"],
  group: ["group", "extensions.group"],
  groupWeight: ["groupWeight", "extensions.group_weight"],
  excludesRecursion: ["excludeRecursion", "extensions.exclude_recursion"],
  preventsRecursion: ["preventRecursion", "extensions.prevent_recursion"],
  ignoresBudget: ["ignoreBudget", "extensions.ignore_budget"],
  vectorized: ["vectorized", "extensions.vectorized"],
} satisfies Record<string, [world: string, card: string, ...others: string[]]>;

export type EntryField = keyof typeof NAMES;

/** Returns the names that the entry has for a field, or else the one that its book would give it. */
export function pathsOf(entry: Members, spelling: Spelling, field: EntryField): string[] {
  const present = NAMES[field].filter((path) => entry.has(path));
  const [world, card] = NAMES[field];
  if (present.length > 0) return present;
  return [spelling === "card" ? card : world];
}

/** Returns the entry's switch, which it may have in two spellings with opposite meanings. */
export function switchOf(entry: Members, spelling: Spelling): Bound<boolean> {
  function onChange(isOn: boolean) {
    let changed: Json = entry.whole.value;
    if (spelling === "card" || entry.has("enabled")) changed = withValueAt(changed, "enabled", isOn);
    if (spelling === "world" || entry.has("disable")) changed = withValueAt(changed, "disable", !isOn);
    entry.whole.onChange(changed);
  }
  return { value: entry.flag("enabled").value !== false && !entry.flag("disable").value, onChange };
}

/** SillyTavern's numbers for the places of an entry. */
export const POSITIONS = {
  "before-character": 0,
  "after-character": 1,
  "above-note": 2,
  "below-note": 3,
  "in-chat": 4,
  "before-examples": 5,
  "after-examples": 6,
  outlet: 7,
};

function asPosition(value: Found): number | null {
  if (value === "before_char") return POSITIONS["before-character"];
  if (value === "after_char") return POSITIONS["after-character"];
  return asNumber(value);
}

/** Returns the entry's place. A card's own `position` knows only two, so there the place goes in its extensions. */
export function positionOf(entry: Members, spelling: Spelling): Bound<number> {
  const usual = spelling === "card" ? POSITIONS["after-character"] : POSITIONS["before-character"];
  const written =
    spelling === "card" ? entry.json("extensions.position") : entry.json("position", "extensions.position");
  return { value: asPosition(entry.get("extensions.position", "position")) ?? usual, onChange: written.onChange };
}
