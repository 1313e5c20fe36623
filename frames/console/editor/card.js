// The editor of a card.

import { binder, orElse } from "../forms/binding.js";
import { codeField } from "../forms/code.js";
import { choiceField, fields, numberField, textField, wordsField } from "../forms/fields.js";
import { textsEditor } from "../forms/list-editor.js";
import { folded, note } from "../widgets/layout.js";
import { entriesEditor } from "./book.js";
import { ROLES } from "./choices.js";
import { rulesEditor } from "./rules.js";
import { scriptsEditor } from "./scripts.js";

/** @typedef {import("../forms/binding.js").Binder} Binder */
/** @typedef {import("../forms/binding.js").Binding} Binding */

/** @type {(at: Binder) => HTMLElement[]} */
const instructionFields = (at) => [
  codeField("System prompt", at("system_prompt"), {
    hint: "Replaces the preset's main prompt. {{original}} brings that back.",
  }),
  codeField("Closing instructions", at("post_history_instructions"), {
    hint: "Sent after the story, just before the reply.",
  }),
  codeField("Reminder", at("extensions.depth_prompt.prompt"), {
    hint: "Sent among the last messages. SillyTavern calls it the character's note.",
  }),
  fields(
    numberField("The reminder's depth", orElse(at("extensions.depth_prompt.depth"), 4), {
      hint: "How many messages from the end.",
    }),
    choiceField("The reminder is sent as", at("extensions.depth_prompt.role"), ROLES),
  ),
];

/** @type {(at: Binder) => HTMLElement[]} */
const aboutFields = (at) => [
  note("None of this is sent to the model."),
  fields(textField("Creator", at("creator")), textField("Version", at("character_version"))),
  wordsField("Tags", at("tags")),
  codeField("Notes for players", at("creator_notes", "creatorcomment")),
];

/** @type {import("./kinds.js").Sections} */
export function cardSections(editing) {
  const { document, onChange } = editing;
  const card = document.data ?? document;
  const own = binder(card, onChange);
  const mirror = binder(document, onChange);
  /** @type {Binder} Since V2 the top of the file may repeat a field, for older programs. */
  const at = (...paths) => ({
    get: own(...paths).get,
    set(value) {
      own(...paths).set(value);
      if (card !== document && paths[0] in document) mirror(paths[0]).set(value);
    },
  });
  /** @type {Binding} */
  const entries = {
    get: at("character_book.entries").get,
    set(value) {
      at("character_book.entries").set(value);
      card.character_book.extensions ??= {};
    },
  };
  return {
    Character: () => [
      fields(
        textField("Name", at("name", "char_name"), { required: true }),
        textField("Nickname", at("nickname"), { hint: "What {{char}} stands for, if not the name." }),
      ),
      editing.portrait(),
      codeField("Description", at("description", "char_persona")),
      codeField("Personality", at("personality")),
      codeField("Scenario", at("scenario", "world_scenario")),
      codeField("Example dialogue", at("mes_example", "example_dialogue"), {
        hint: "Begin each example with <START>.",
      }),
    ],
    Greetings: () => [
      codeField("First greeting", at("first_mes", "char_greeting"), {
        hint: "How a chat opens. /rp start 2 opens with the second.",
      }),
      textsEditor(at("alternate_greetings"), {
        noun: "greeting",
        titleOf: (index) => `Greeting ${index + 2}`,
        opened: editing.opened,
      }),
      folded("Greetings for groups only", () =>
        textsEditor(at("group_only_greetings"), {
          noun: "greeting for groups",
          titleOf: (index) => `Greeting ${index + 1}`,
        }),
      ),
    ],
    Instructions: () => instructionFields(at),
    Lore: () => [
      textField("Linked world book", at("extensions.world"), {
        hint: "The name of a book in the library that belongs to this card.",
      }),
      entriesEditor(entries, editing),
    ],
    Rules: () => rulesEditor(at("extensions.regex_scripts"), editing),
    Scripts: () => scriptsEditor(card, editing),
    About: () => aboutFields(at),
  };
}
