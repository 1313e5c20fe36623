// The settings of a profile, in a player's words.

import { h } from "../../common/dom.js";
import { converted, membersOf, orElse } from "../forms/binding.js";
import { codeField, jsonField } from "../forms/code.js";
import { choiceField, fields, flagField, numberField, textField } from "../forms/fields.js";
import { folded, panel, stack } from "../widgets/layout.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {import("../forms/binding.js").Binding} Binding */
/** @typedef {import("./inheritance.js").Settings} Settings */
/** @typedef {Record<string, (binding: Binding) => HTMLElement>} Controls By the field's path. */

/** @type {(label: string, hint?: string) => Controls[string]} */
const flag = (label, hint) => (binding) => flagField(label, binding, { hint });

/** @type {(label: string, choices: Record<string, string> | [unknown, string][], hint?: string) => Controls[string]} */
const choice = (label, choices, hint) => (binding) =>
  choiceField(label, binding, Array.isArray(choices) ? choices : Object.entries(choices), { hint });

/** @type {(label: string, options: import("../forms/fields.js").FieldOptions) => Controls[string]} Empty is unset. */
const text = (label, options) => (binding) =>
  textField(
    label,
    converted(
      binding,
      (stored) => stored,
      (shown) => shown.trim() || null,
    ),
    options,
  );

/** @type {(label: string, options?: import("../forms/fields.js").FieldOptions) => Controls[string]} */
const whole = (label, options) => (binding) => numberField(label, binding, { min: 0, step: 1, ...options });

/** @type {(draw: (at: import("../forms/binding.js").Binder) => HTMLElement[]) => Controls[string]} For an object that is set whole. */
const compound = (draw) => (binding) => stack(draw(membersOf(binding)));

/** @type {Controls} */
const REPLIES = {
  status: choice(
    "A game's state",
    { off: "Is not shown", changes: "One line of what changed", full: "A table of all of it" },
    "Under each reply, such as hp 50 → 45.",
  ),
  render: choice(
    "A card's status bar",
    {
      auto: "The best that the client can show",
      text: "Plain text",
      html: "HTML, without its code",
      embed: "Live, with its buttons (Open WebUI)",
    },
    "The stage always shows all of it.",
  ),
  repair_updates: flag(
    "Ask again for a missing update",
    "If a reply forgets to update the game, one more small call is made.",
  ),
  marks: flag(
    "Mark greetings and command answers",
    "The mark is invisible in most clients. Turn it off if yours shows it.",
  ),
};

/** @type {Controls} */
const MEMORY = {
  context_tokens: whole("Size of a prompt, in tokens", {
    min: 1,
    placeholder: "As set for the provider, else the preset's, else 65,536",
    hint: "Past this, the oldest turns are cut and remembered. A larger size costs more on every turn.",
  }),
  "memory.recall_tokens": choice(
    "Quote old passages that matter now",
    [
      [0, "Never"],
      ["auto", "As many as suit the model"],
      [500, "Up to 500 tokens"],
      [1500, "Up to 1,500 tokens"],
      [4000, "Up to 4,000 tokens"],
    ],
    "For a story that no longer fits the model. It needs no extra call.",
  ),
  "memory.chronicle": flag("Summarise what no longer fits", "A model writes a chapter for each part that is cut."),
  "memory.embeddings": text("Model that finds passages by meaning", {
    placeholder: "None",
    hint: "An embedding model, as PROVIDER/MODEL.",
  }),
  chores: text("Model for chapters and repairs", {
    placeholder: "The story's own",
    hint: "A cheaper one will do, as PROVIDER/MODEL.",
  }),
};

/** @type {Controls} */
const LORE = {
  "world_info.scan_depth": whole("Messages to search for keys"),
  "world_info.budget_tokens": whole("Most lore in a prompt, in tokens", {
    placeholder: "4,096 and the constant entries",
  }),
  "world_info.book_settings": choice("A book's own budget and depth", [
    [false, "Are ignored"],
    [true, "Count for the card's own book"],
    ["all", "Count for every book"],
  ]),
  "world_info.recursive": flag("Lore can wake other lore"),
  "world_info.match_whole_words": flag("Keys are whole words"),
  "world_info.case_sensitive": flag("Keys are case-sensitive"),
  "world_info.include_names": flag("Speakers' names wake lore too"),
};

/** @type {Controls} */
const PROMPT = {
  layout: choice(
    "Order of the prompt",
    {
      auto: "The cheapest with exactly what the authors wrote",
      cached: "All that changes goes last",
      append: "Lore is written once, and stays in the story",
      authored: "Exactly SillyTavern's",
    },
    "Providers charge less for a beginning that stays the same.",
  ),
  depth_injections: choice(
    "Instructions placed among the messages",
    { keep: "Go where the layout puts them", tail: "All go last" },
    "With the automatic layout, a very long one that is not next to your line goes first, which costs less.",
  ),
  continue_mode: choice(
    "To continue a reply",
    { instruction: "Ask the model to go on", prefill: "Start its answer for it" },
    "Not every provider takes the second.",
  ),
  card_book: flag("Use the lore inside the card"),
  card_rules: flag("Use the regex rules inside the card"),
  card_scripts: flag("Run the scripts inside the card"),
  tools: flag("Let the model use the chat client's tools"),
};

/** @type {Controls} */
const NOTES = {
  note: compound((at) => [
    codeField("Author's note of a new chat", at("text"), {
      hint: "A standing instruction. In a chat, /rp note changes it.",
    }),
    fields(
      choice("Its place", {
        in_chat: "Among the last messages",
        before_main: "Before the main prompt",
        after_main: "After the main prompt",
      })(at("position")),
      whole("Messages from the end")(orElse(at("depth"), 4)),
      whole("Sent with every Nth message")(orElse(at("interval"), 1)),
    ),
  ]),
  character_note: compound((at) => [
    codeField("This character's own note", at("text")),
    fields(
      choice("It goes", { replace: "In place of the chat's note", before: "Before it", after: "After it" })(at("join")),
    ),
  ]),
  global_variables: (binding) => jsonField("Global variables at the start", orElse(binding, {})),
};

/** @type {(settings: Settings, upstreams: Dict[]) => HTMLElement[]} */
export function settingsPanels(settings, upstreams) {
  const draw = (/** @type {Controls} */ controls) =>
    Object.entries(controls).map(([path, control]) => settings.field(path, control));
  /** @type {[unknown, string][]} */
  const providers = upstreams.map(({ name, host }) => [name, host ? name : "preview: answers with the prompt"]);
  const model = {
    upstream: choice("Provider", [[null, "The default provider"], ...providers]),
    model: text("Model", { placeholder: "The provider's own" }),
  };
  return [
    panel("Model", fields(draw(model))),
    panel("What replies show", fields(draw(REPLIES))),
    panel("Memory", fields(draw(MEMORY))),
    h(
      "section",
      { class: "panel" },
      folded("Lore", () => fields(draw(LORE))),
      folded("Prompt", () => fields(draw(PROMPT))),
      folded("Author's note and variables", () => draw(NOTES)),
    ),
  ];
}
