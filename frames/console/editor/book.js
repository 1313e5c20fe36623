// The editor of a world book, alone or inside a card.

import { binder } from "../forms/binding.js";
import { fields, flagField, numberField, textField } from "../forms/fields.js";
import { listEditor } from "../forms/list-editor.js";
import { note } from "../widgets/layout.js";
import { describeEntry, entryForm } from "./entry.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {import("./kinds.js").Editing} Editing */

/** @type {(entries: Dict[]) => number} */
const freeId = (entries) => 1 + entries.reduce((most, { uid, id }) => Math.max(most, Number(uid ?? id) || 0), -1);

/**
 * @param {import("../forms/binding.js").Binding} stored A list of entries, or an object of them.
 * @param {Editing} editing
 */
export function entriesEditor(stored, { onChange, opened }) {
  const isKeyed = Boolean(stored.get()) && !Array.isArray(stored.get());
  const spelling = isKeyed ? "world" : "card";
  /** @type {Dict[]} */
  const members = Object.values(stored.get() ?? []).filter(Boolean);
  const keys = new Map(Object.entries(stored.get() ?? []).map(([key, entry]) => [entry, key]));
  const make = () => {
    const id = Math.max(freeId(members), freeId([...keys.values()].map((id) => ({ id }))));
    const shared = { comment: "", content: "", constant: false };
    const entry = isKeyed
      ? { uid: id, key: [], ...shared, order: 100, position: 0, disable: false }
      : { id, keys: [], ...shared, insertion_order: 100, enabled: true, use_regex: false, extensions: {} };
    keys.set(entry, String(id));
    return entry;
  };
  return listEditor({
    noun: "lore entry",
    members,
    opened,
    make,
    // An object with whole numbers as keys is read in their order, whatever order it is written in.
    isOrdered: !isKeyed,
    onChange: () =>
      stored.set(isKeyed ? Object.fromEntries(members.map((entry) => [keys.get(entry), entry])) : members),
    describe: (entry, index) => describeEntry(entry, binder(entry, onChange), index),
    edit: (entry, onEdit) => entryForm(entry, binder(entry, onEdit), spelling),
  });
}

/** @type {import("./kinds.js").Sections} */
export function bookSections(editing) {
  const { document, onChange } = editing;
  const at = binder(document.data ?? document, onChange);
  return {
    Entries: () => entriesEditor(at("entries"), editing),
    Book: () => [
      textField("Name", at("name")),
      note("The rest counts only in a profile that obeys each book's own settings."),
      fields(
        numberField("Budget, in tokens", at("token_budget", "tokenBudget")),
        numberField("Messages to search", at("scan_depth", "scanDepth")),
      ),
      flagField("Its entries can wake each other", at("recursive_scanning", "recursiveScanning")),
    ],
  };
}
