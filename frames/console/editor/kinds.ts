// Which editor each kind of item gets.

import type { Bound, Json } from "../forms/index.ts";
import { bookSections } from "./book.tsx";
import { cardFields, cardSections } from "./card.tsx";
import { Members, membersOf } from "./members.ts";
import { personaSections } from "./persona.tsx";
import { presetSections } from "./preset.tsx";
import { packSections } from "./rules.tsx";
import { scriptSections } from "./scripts.tsx";
import type { Sections, Subject } from "./sections.ts";
import type { Edited } from "./storage.ts";

export type EditableKind = "card" | "book" | "preset" | "persona" | "regex" | "script";

interface KindEditor {
  sections: (subject: Subject) => Sections;
  /** Left out where the name is the library's alone, and not in the document. */
  nameIn?: (document: Members) => Bound<string>;
}

export const EDITORS: Record<EditableKind, KindEditor> = {
  card: { sections: cardSections, nameIn: (document) => cardFields(document).text("name", "char_name") },
  book: { sections: bookSections, nameIn: (document) => document.body().text("name") },
  preset: { sections: presetSections },
  persona: { sections: personaSections, nameIn: (document) => document.text("name") },
  regex: { sections: packSections },
  script: { sections: scriptSections },
};

export const isEditable = (kind: string): kind is EditableKind => Object.hasOwn(EDITORS, kind);

/** Returns `edited` under the name that its document gives it, if its kind has one there. */
export function named(kind: EditableKind, { name, document }: Edited): Edited {
  return { name: (EDITORS[kind].nameIn?.(membersOf(document)).value ?? name).trim(), document };
}

/** Returns a blank document without its stand-in name, so that its author gives it one. */
export function unnamed(kind: EditableKind, blank: Json): Edited {
  let document = blank;
  EDITORS[kind].nameIn?.(new Members({ value: blank, onChange: (changed) => (document = changed) })).onChange("");
  return { name: "", document };
}
