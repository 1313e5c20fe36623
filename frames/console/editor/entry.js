// The form of one lore entry. Its fields have one name in a card's book and another in SillyTavern's own files.

import { converted, negated, orElse } from "../forms/binding.js";
import { codeField } from "../forms/code.js";
import { choiceField, fields, flagField, numberField, textField, wordsField } from "../forms/fields.js";
import { folded } from "../widgets/layout.js";
import { NUMBERED_ROLES } from "./choices.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {import("../forms/binding.js").Binder} Binder */
/** @typedef {import("../forms/binding.js").Binding} Binding */
/** @typedef {"card" | "world"} Spelling */

/** @type {Record<string, [card: string, world: string, ...others: string[]]>} */
const NAMES = {
  title: ["comment", "comment", "name", "displayName"],
  content: ["content", "content", "entry", "text"],
  keys: ["keys", "key", "keywords"],
  secondaryKeys: ["secondary_keys", "keysecondary", "secondaryKeys"],
  constant: ["constant", "constant", "forceActivation"],
  logic: ["extensions.selectiveLogic", "selectiveLogic"],
  order: ["insertion_order", "order", "insertionOrder", "weight"],
  depth: ["extensions.depth", "depth"],
  role: ["extensions.role", "role"],
  outlet: ["extensions.outlet_name", "outletName"],
  probability: ["extensions.probability", "probability"],
  usesProbability: ["extensions.useProbability", "useProbability"],
  scanDepth: ["extensions.scan_depth", "scanDepth"],
  caseSensitive: ["extensions.case_sensitive", "caseSensitive", "case_sensitive"],
  wholeWords: ["extensions.match_whole_words", "matchWholeWords"],
  sticky: ["extensions.sticky", "sticky"],
  cooldown: ["extensions.cooldown", "cooldown"],
  delay: ["extensions.delay", "delay"],
  group: ["extensions.group", "group"],
  groupWeight: ["extensions.group_weight", "groupWeight"],
  excludesRecursion: ["extensions.exclude_recursion", "excludeRecursion"],
  preventsRecursion: ["extensions.prevent_recursion", "preventRecursion"],
  ignoresBudget: ["extensions.ignore_budget", "ignoreBudget"],
  vectorized: ["extensions.vectorized", "vectorized"],
};

const POSITIONS = [
  "Before the character",
  "After the character",
  "Above the author's note",
  "Below the author's note",
  "In the chat, at a depth",
  "Before the examples",
  "After the examples",
  "At a named outlet",
];
const LOGICS = ["Any must match too", "Not all may match", "None may match", "All must match too"];

/** @type {[unknown, string][]} */
const OVERRIDE = [
  [null, "As the profile says"],
  [true, "Yes"],
  [false, "No"],
];

/** @type {(words: string[]) => [unknown, string][]} */
const numbered = (words) => [...words.entries()];

/** @type {(at: Binder, spelling: Spelling) => (field: string) => Binding} */
const fieldBinder = (at, spelling) => (field) => {
  const [card, world, ...others] = NAMES[field];
  return spelling === "card" ? at(card, world, ...others) : at(world, card, ...others);
};

/** @type {(binding: Binding, flag: Binding) => Binding} For a value that counts only while a flag is set. */
const switchingOn = (binding, flag) => ({
  get: binding.get,
  set(value) {
    binding.set(value);
    flag.set(true);
  },
});

/** @type {(entry: Dict, at: Binder, spelling: Spelling) => Binding} */
const enabledBinding = (entry, at, spelling) => ({
  get: () => entry.enabled !== false && !entry.disable,
  set(isOn) {
    if (spelling === "card" || "enabled" in entry) at("enabled").set(isOn);
    if (spelling === "world" || "disable" in entry) negated(at("disable")).set(isOn);
  },
});

/** @type {(at: Binder, spelling: Spelling) => Binding} A card's own `position` has only two values, which are words. */
function positionBinding(at, spelling) {
  const stored = spelling === "card" ? at("extensions.position") : at("position", "extensions.position");
  const read = (/** @type {unknown} */ value) => {
    const position = value ?? at("position").get() ?? (spelling === "card" ? 1 : 0);
    return { before_char: 0, after_char: 1 }[String(position)] ?? Number(position);
  };
  return converted(stored, read);
}

/** @type {(at: Binder, spelling: Spelling) => HTMLElement[]} */
function rarerFields(at, spelling) {
  const of = fieldBinder(at, spelling);
  return [
    fields(
      wordsField("Secondary keys", switchingOn(of("secondaryKeys"), at("selective"))),
      choiceField("Of the secondary keys", of("logic"), numbered(LOGICS)),
      numberField("Depth", orElse(of("depth"), 4), { hint: "In the chat: how many messages from the end." }),
      choiceField("Sent as", of("role"), NUMBERED_ROLES, { hint: "In the chat only." }),
      textField("Outlet", of("outlet"), { hint: "Written wherever {{outlet::NAME}} stands." }),
      numberField("Chance, in percent", switchingOn(orElse(of("probability"), 100), of("usesProbability"))),
      numberField("Messages to search", of("scanDepth"), { placeholder: "As the profile says" }),
      choiceField("Keys are case-sensitive", of("caseSensitive"), OVERRIDE),
      choiceField("Keys are whole words", of("wholeWords"), OVERRIDE),
      numberField("Sticky", of("sticky"), { hint: "Stays for so many messages." }),
      numberField("Cooldown", of("cooldown"), { hint: "Then rests for so many." }),
      numberField("Delay", of("delay"), { hint: "Waits until the chat is so long." }),
      textField("Group", of("group"), { hint: "Only one entry of a group gets in." }),
      numberField("Weight in its group", orElse(of("groupWeight"), 100)),
    ),
    fields(
      flagField("Other lore cannot wake it", of("excludesRecursion")),
      flagField("It wakes no other lore", of("preventsRecursion")),
      flagField("It ignores the lore budget", of("ignoresBudget")),
      flagField("Meaning wakes it too", of("vectorized")),
    ),
  ];
}

/** @type {(entry: Dict, at: Binder, spelling: Spelling) => HTMLElement[]} */
export function entryForm(entry, at, spelling) {
  const of = fieldBinder(at, spelling);
  return [
    fields(
      textField("Title", of("title")),
      wordsField("Keys", of("keys"), { hint: "Words that wake it, with commas between. A /pattern/ works too." }),
    ),
    codeField("Text", of("content")),
    fields(
      flagField("On", enabledBinding(entry, at, spelling)),
      flagField("Constant: in every prompt", of("constant")),
    ),
    fields(
      choiceField("Place", positionBinding(at, spelling), numbered(POSITIONS)),
      numberField("Order", orElse(of("order"), 100), { hint: "Higher comes later, and wins when room is short." }),
    ),
    folded("More settings", () => rarerFields(at, spelling)),
  ];
}

/** @type {(entry: Dict, at: Binder, index: number) => {title: string, detail: string, isOff: boolean}} */
export function describeEntry(entry, at, index) {
  const of = fieldBinder(at, "card");
  return {
    title: entry.comment || entry.name || entry.displayName || `Entry ${index + 1}`,
    detail: of("constant").get() ? "constant" : [of("keys").get() ?? []].flat().join(", "),
    isOff: !enabledBinding(entry, at, "card").get(),
  };
}
