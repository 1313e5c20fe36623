// A preset's modules. Each is a step in `prompt_order` and, under the same identifier, a text in `prompts`.

import {
  type Bound,
  type Caption,
  CodeField,
  Fields,
  type Json,
  ListEditor,
  member,
  SwitchField,
  TextField,
} from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { newId } from "./ids.ts";
import { asFlag, asList, asNumber, asText, Members, valueAt, withValueAt } from "./members.ts";
import { DepthField, RoleField } from "./roles.tsx";

interface Module {
  step: Json;
  /** Null if the preset has no text for this step. */
  prompt: Json;
}

/** The order that SillyTavern plays from. */
const LIVE_ORDER = 100001;

/** The modules that only mark where something else goes, each with the end of its message's code. */
const MARKERS = new Map([
  ["worldInfoBefore", "lore-before"],
  ["personaDescription", "persona"],
  ["charDescription", "description"],
  ["charPersonality", "personality"],
  ["scenario", "scenario"],
  ["worldInfoAfter", "lore-after"],
  ["dialogueExamples", "examples"],
  ["chatHistory", "story"],
]);

/** The modules with a text of their own that a card may replace. A new preset names them only by identifier. */
const BUILT_IN = new Map([
  ["main", "main"],
  ["jailbreak", "closing"],
]);

const idOf = (stepOrPrompt: Json) => asText(valueAt(stepOrPrompt, "identifier"));

/** Returns the path of the steps that are played. */
function orderPath(preset: Members): string {
  const orders = preset.list("prompt_order").value;
  const live = orders.findIndex((order) => asNumber(valueAt(order, "character_id")) === LIVE_ORDER);
  const path = `prompt_order.${live < 0 ? orders.length - 1 : live}.order`;
  // The prompt manager's own export holds the steps directly.
  return preset.has(path) ? path : "prompt_order";
}

/** Returns the identifiers that any of a preset's orders names. */
function orderedIds(preset: Json): Set<string> {
  const orders = asList(valueAt(preset, "prompt_order"));
  return new Set(orders.flatMap((order) => asList(valueAt(order, "order") ?? order)).map(idOf));
}

function modulesOf(preset: Members): Bound<Module[]> {
  const path = orderPath(preset);
  const prompts = preset.list("prompts").value;
  const promptsById = new Map(prompts.map((prompt) => [idOf(prompt), prompt]));

  function store(modules: Module[]) {
    const steps = modules.map(({ step }) => step);
    const ordered = withValueAt(preset.whole.value, path, steps);
    const [before, after] = [orderedIds(preset.whole.value), orderedIds(ordered)];
    // SillyTavern expects its built-in prompts, in an order or not.
    const isKept = (prompt: Json) =>
      after.has(idOf(prompt)) || !before.has(idOf(prompt)) || valueAt(prompt, "system_prompt");
    const changed = modules.filter(({ step, prompt }) => prompt !== null && prompt !== promptsById.get(idOf(step)));
    const changedById = new Map(changed.map(({ step, prompt }) => [idOf(step), prompt]));
    const kept = prompts.filter(isKept).map((prompt) => changedById.get(idOf(prompt)) ?? prompt);
    const added = [...changedById].filter(([id]) => !promptsById.has(id));
    const identified = added.map(([id, prompt]) => withValueAt(prompt, "identifier", id));
    preset.whole.onChange(withValueAt(ordered, "prompts", [...kept, ...identified]));
  }

  const modules = preset.list(path).value.map((step) => ({ step, prompt: promptsById.get(idOf(step)) ?? null }));
  return { value: modules, onChange: store };
}

function blankModule(): Module {
  const identifier = newId();
  return { step: { identifier, enabled: true }, prompt: { identifier, name: "", role: "system", content: "" } };
}

function describeModule({ step, prompt }: Module, index: number): Caption {
  const id = idOf(step);
  const name = prompt === null ? id : asText(valueAt(prompt, "name"));
  const known = MARKERS.get(id) ?? (name === id ? BUILT_IN.get(id) : undefined);
  return {
    title: known ? t(`editor-built-in-${known}`) : name || t("editor-module-numbered", { number: index + 1 }),
    detail: asText(valueAt(prompt, "content")),
    isOff: !asFlag(valueAt(step, "enabled")),
  };
}

function ModuleForm({ module }: { module: Bound<Module> }) {
  const prompt = new Members(member(module, "prompt"));
  const isOn = <SwitchField label={t("editor-on")} {...new Members(member(module, "step")).flag("enabled")} />;
  if (MARKERS.has(idOf(module.value.step))) {
    return (
      <>
        <p class="muted">{t("editor-module-marker-note")}</p>
        {isOn}
      </>
    );
  }
  const position = prompt.number("injection_position");
  const isInChat = position.value === 1;
  return (
    <>
      <Fields>
        <TextField label={t("editor-name")} {...prompt.text("name")} />
        {isOn}
      </Fields>
      <CodeField label={t("form-text")} {...prompt.text("content")} />
      <Fields dense>
        <SwitchField
          label={t("editor-place-in-chat")}
          value={isInChat}
          onChange={(isIn) => position.onChange(Number(isIn))}
        />
        <SwitchField label={t("editor-module-locked")} {...prompt.flag("forbid_overrides")} />
      </Fields>
      <Fields>
        <RoleField writtenAs="name" {...prompt.json("role")} />
        {isInChat && <DepthField usual={4} {...prompt.number("injection_depth")} />}
      </Fields>
    </>
  );
}

/** `opened` is an index in `prompts`. */
export function ModulesEditor({ preset, opened = -1 }: { preset: Members; opened?: number }) {
  const modules = modulesOf(preset);
  const openedPrompt = preset.list("prompts").value[opened];
  return (
    <ListEditor
      {...modules}
      opened={modules.value.findIndex(({ prompt }) => prompt === openedPrompt)}
      addLabel={t("editor-module-add")}
      make={blankModule}
      describe={describeModule}
      edit={(module) => <ModuleForm module={module} />}
    />
  );
}
