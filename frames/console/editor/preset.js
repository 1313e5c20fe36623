// The editor of a Chat Completion preset.

import { binder, converted, orElse } from "../forms/binding.js";
import { codeField } from "../forms/code.js";
import { choiceField, fields, flagField, numberField, textField } from "../forms/fields.js";
import { listEditor } from "../forms/list-editor.js";
import { note } from "../widgets/layout.js";
import { ROLES } from "./choices.js";
import { newId, rulesEditor } from "./rules.js";
import { scriptsEditor } from "./scripts.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {import("../forms/binding.js").Binder} Binder */
/** @typedef {{step: Dict, prompt: Dict}} Module A prompt, and its place in the order. */

/** The order that SillyTavern plays from. */
const LIVE_ORDER = 100001;

/** The modules that only mark where something else goes, in the usual order. */
const MARKERS = {
  worldInfoBefore: "Lore before the character",
  personaDescription: "Your persona",
  charDescription: "The card's description",
  charPersonality: "The card's personality",
  scenario: "The card's scenario",
  worldInfoAfter: "Lore after the character",
  dialogueExamples: "Example dialogue",
  chatHistory: "The story",
};

const SAMPLING = {
  temperature: "Temperature",
  openai_max_tokens: "Longest reply, in tokens",
  top_p: "Top P",
  top_k: "Top K",
  top_a: "Top A",
  min_p: "Min P",
  frequency_penalty: "Frequency penalty",
  presence_penalty: "Presence penalty",
  repetition_penalty: "Repetition penalty",
  seed: "Seed",
};

const TEXTS = {
  wi_format: "Frame around lore, where {0} is the lore",
  scenario_format: "Frame around the scenario",
  personality_format: "Frame around the personality",
  new_chat_prompt: "Line before the story",
  new_example_chat_prompt: "Line before each example",
  continue_nudge_prompt: "Request to continue a reply",
  impersonation_prompt: "Request to draft your line",
  assistant_prefill: "Words that every reply starts with",
};

/** @type {(words: string[]) => [unknown, string][]} */
const named = (words) => words.map((word) => [word, word]);

/** @type {(preset: Dict) => string} Where the steps that are played stand. */
function orderPath({ prompt_order: lists = [] }) {
  const live = lists.findIndex((/** @type {Dict} */ list) => Number(list.character_id) === LIVE_ORDER);
  const index = live < 0 ? lists.length - 1 : live;
  // The prompt manager's own export holds the steps directly.
  return lists[index]?.order ? `prompt_order.${index}.order` : "prompt_order";
}

/** @type {(module: Module, onEdit: () => void) => HTMLElement[]} */
function moduleForm({ step, prompt }, onEdit) {
  const at = binder(prompt, onEdit);
  const isOn = flagField("On", binder(step, onEdit)("enabled"));
  if (Object.hasOwn(MARKERS, step.identifier)) return [note("This only marks a place in the order."), isOn];
  return [
    fields(textField("Name", at("name")), isOn),
    codeField("Text", at("content")),
    fields(
      choiceField("Sent as", at("role"), ROLES),
      flagField(
        "In the chat, at a depth",
        converted(at("injection_position"), (position) => position === 1, Number),
      ),
      numberField("Depth", orElse(at("injection_depth"), 4), { hint: "How many messages from the end." }),
    ),
    flagField("A card may not replace it", at("forbid_overrides")),
  ];
}

/** @type {(preset: Dict, editing: import("./kinds.js").Editing) => HTMLElement} */
function modulesEditor(preset, { onChange, opened }) {
  const at = binder(preset, onChange);
  const order = at(orderPath(preset));
  /** @type {Dict[]} */
  const prompts = preset.prompts ?? [];
  const promptOf = (/** @type {Dict} */ { identifier }) =>
    prompts.find((prompt) => prompt.identifier === identifier) ?? { identifier, name: identifier };
  /** @type {Module[]} */
  const members = (order.get() ?? []).map((/** @type {Dict} */ step) => ({ step, prompt: promptOf(step) }));
  const make = () => {
    const identifier = newId();
    return { step: { identifier, enabled: true }, prompt: { identifier, name: "", role: "system", content: "" } };
  };
  const store = () => {
    order.set(members.map(({ step }) => step));
    const written = members.map(({ prompt }) => prompt).filter((prompt) => "content" in prompt);
    at("prompts").set([...new Set([...prompts, ...written])]);
  };
  return listEditor({
    noun: "module",
    members,
    opened: opened === undefined ? undefined : members.findIndex(({ prompt }) => prompt === prompts[opened]),
    make,
    onChange: store,
    describe: ({ step, prompt }, index) => ({
      title: Reflect.get(MARKERS, step.identifier) ?? (prompt.name || `Module ${index + 1}`),
      detail: prompt.content?.slice(0, 200),
      isOff: !step.enabled,
    }),
    edit: moduleForm,
  });
}

/** @type {(at: Binder) => HTMLElement[]} */
const samplingFields = (at) => [
  note("A value that the chat client sends wins over the one here."),
  fields(
    Object.entries(SAMPLING).map(([name, label]) => numberField(label, at(name))),
    choiceField("Reasoning effort", at("reasoning_effort"), named(["auto", "min", "low", "medium", "high", "max"])),
    choiceField("Verbosity", at("verbosity"), named(["auto", "low", "medium", "high"])),
  ),
];

/** @type {import("./kinds.js").Sections} */
export function presetSections(editing) {
  const preset = editing.document.data ?? editing.document;
  const at = binder(preset, editing.onChange);
  return {
    Modules: () => [note("The parts of the prompt, from first to last."), modulesEditor(preset, editing)],
    Sampling: () => samplingFields(at),
    Texts: () => [
      ...Object.entries(TEXTS).map(([name, label]) => codeField(label, at(name))),
      flagField("Join system messages that follow each other", at("squash_system_messages")),
    ],
    Rules: () => rulesEditor(at("extensions.regex_scripts"), editing),
    Scripts: () => scriptsEditor(preset, editing),
  };
}
