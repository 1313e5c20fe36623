// Which editor each kind of item gets.

import { binder, orElse } from "../forms/binding.js";
import { codeField } from "../forms/code.js";
import { choiceField, fields, numberField, textField } from "../forms/fields.js";
import { bookSections } from "./book.js";
import { cardSections } from "./card.js";
import { NUMBERED_ROLES } from "./choices.js";
import { presetSections } from "./preset.js";
import { rulesEditor } from "./rules.js";

/** @typedef {import("../../common/dom.js").Child} Child */

/**
 * @typedef {object} Editing What an editor works on.
 * @property {any} document It is changed in place, or replaced.
 * @property {string} name For the kinds whose document has no name of its own.
 * @property {() => void} onChange
 * @property {() => Child} portrait Draws a card's portrait, which is saved apart from the document.
 * @property {number} [opened] The list member to open when a section is next drawn.
 */

/** @typedef {(editing: Editing) => Record<string, () => Child | Child[]>} Sections An editor's tabs, by title. */

/** @type {[unknown, string][]} */
const PERSONA_PLACES = [
  [0, "Where the preset puts it"],
  [2, "Above the author's note"],
  [3, "Below the author's note"],
  [4, "In the chat, at a depth"],
  [9, "Not sent"],
];

/** @type {Sections} */
function personaSections({ document, onChange }) {
  const at = binder(document, onChange);
  return {
    Persona: () => [
      textField("Name", at("name"), { required: true, hint: "What {{user}} stands for." }),
      codeField("Description", at("description"), { hint: "What the model knows about you." }),
      fields(
        choiceField("Place", at("position"), PERSONA_PLACES),
        numberField("Depth", orElse(at("depth"), 2), { hint: "In the chat: how many messages from the end." }),
        choiceField("Sent as", at("role"), NUMBERED_ROLES, { hint: "In the chat only." }),
        textField("World book", at("lorebook"), { hint: "The name of one that plays with this persona." }),
      ),
    ],
  };
}

/** @type {Record<string, Sections>} */
export const EDITORS = {
  card: cardSections,
  book: bookSections,
  preset: presetSections,
  persona: personaSections,
  regex: (editing) => ({ Rules: () => rulesEditor(binder(editing, editing.onChange)("document"), editing) }),
  script: () => ({}),
};

/** The kinds whose name is not in their document. */
export const NAMED_OUTSIDE = ["preset", "regex"];

/** @type {[RegExp, string][]} The section that holds a JSON Pointer. The first that matches counts. */
const SECTIONS_BY_POINTER = [
  [/\/character_book\//, "Lore"],
  [/^(\/data)?\/entries\//, "Entries"],
  [/\/regex_scripts\/|^\/\d+\//, "Rules"],
  [/\/(tavern_helper|TavernHelper_scripts)\//, "Scripts"],
  [/\/prompts\//, "Modules"],
  [/first_mes|greetings/, "Greetings"],
  [/system_prompt|post_history|depth_prompt/, "Instructions"],
  [/_(format|prompt|prefill)$/, "Texts"],
  [/creator_notes/, "About"],
];

/** @type {(pointer: string, document: any) => {section?: string, index?: number}} Where a finding is edited. */
export function placeOf(pointer, document) {
  const steps = pointer.split("/").slice(1);
  const memberAt = steps.findIndex((step) => /^\d+$/.test(step));
  const list = steps.slice(0, memberAt).reduce((value, step) => value?.[step], document);
  return {
    section: SECTIONS_BY_POINTER.find(([pattern]) => pattern.test(pointer))?.[1],
    index: memberAt < 0 ? undefined : Object.keys(list ?? {}).indexOf(steps[memberAt]),
  };
}
