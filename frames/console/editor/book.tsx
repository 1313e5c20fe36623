// The editor of a world book, alone or inside a card.

import {
  type Bound,
  Fields,
  isObject,
  type Json,
  type JsonObject,
  ListEditor,
  NumberField,
  SwitchField,
} from "../forms/index.ts";
import { t } from "../shell/index.ts";
import type { Spelling } from "./entry-fields.ts";
import { describeEntry, EntryForm } from "./entry.tsx";
import { asList, asNumber, asObject, asText, Members } from "./members.ts";
import type { Sections, Subject } from "./sections.ts";

/** Returns a number that is neither an entry's id nor its key. */
function freeId(entries: Json[], keys: string[]): number {
  const ids = entries.map(asObject).map(({ uid, id }) => uid ?? id);
  return 1 + [...ids, ...keys].reduce<number>((most, id) => Math.max(most, asNumber(id) ?? 0), -1);
}

function blankEntry(id: number, spelling: Spelling): JsonObject {
  const shared = { comment: "", content: "", constant: false };
  return spelling === "world"
    ? { uid: id, key: [], ...shared, order: 100, position: 0, disable: false }
    : { id, keys: [], ...shared, insertion_order: 100, enabled: true, use_regex: false, extensions: {} };
}

/** Returns the entries of an object as a list. One that is edited keeps its key, and a new one gets its id as a key. */
function listed(keyed: JsonObject, onChange: (keyed: Json) => void): Bound<Json[]> {
  const keys = Object.keys(keyed);
  const entries = keys.map((key) => keyed[key] ?? null);
  // A key that is a number would stand before all those that are words.
  const prefix = keys.every((key) => /^\d+$/.test(key)) ? "" : "entry-";
  const keyOfNew = (entry: Json) => prefix + asText(asObject(entry).uid);
  function store(changed: Json[]) {
    const isShorter = changed.length < entries.length;
    const kept = isShorter
      ? keys.toSpliced(
          entries.findIndex((entry, index) => entry !== changed[index]),
          1,
        )
      : keys;
    onChange(Object.fromEntries(changed.map((entry, index) => [kept[index] ?? keyOfNew(entry), entry])));
  }
  return { value: entries, onChange: store };
}

/** `value` is a list of entries, or an object of them. */
export function EntriesEditor({ value, onChange, opened }: Bound<Json> & { opened?: number }) {
  const spelling = isObject(value) ? "world" : "card";
  const entries = isObject(value) ? listed(value, onChange) : { value: asList(value), onChange };
  return (
    <ListEditor<Json>
      {...entries}
      opened={opened}
      addLabel={t("editor-entry-add")}
      // An object with whole numbers as keys is read in their order, whatever order it is written in.
      isOrdered={!isObject(value)}
      make={() => blankEntry(freeId(entries.value, Object.keys(asObject(value))), spelling)}
      describe={(entry, index) => describeEntry(entry, index, spelling)}
      edit={(entry) => <EntryForm entry={new Members(entry)} spelling={spelling} />}
    />
  );
}

export function bookSections({ document, opened }: Subject): Sections {
  const book = document.body();
  return {
    entries: () => <EntriesEditor {...book.json("entries")} opened={opened} />,
    book: () => (
      <>
        <p class="muted">{t("editor-book-note")}</p>
        <Fields>
          <NumberField label={t("editor-book-budget")} {...book.number("token_budget", "tokenBudget")} />
          <NumberField label={t("editor-scan-depth")} {...book.number("scan_depth", "scanDepth")} />
        </Fields>
        <SwitchField label={t("editor-book-recursive")} {...book.flag("recursive_scanning", "recursiveScanning")} />
      </>
    ),
  };
}
