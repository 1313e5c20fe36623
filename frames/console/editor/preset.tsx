// The editor of a Chat Completion preset.

import { ChoiceField, CodeField, Fields, NumberField, SwitchField } from "../forms/index.ts";
import { t } from "../shell/index.ts";
import type { Members } from "./members.ts";
import { ModulesEditor } from "./modules.tsx";
import { RulesEditor } from "./rules.tsx";
import { EmbeddedScripts } from "./scripts.tsx";
import type { Sections, Subject } from "./sections.ts";

const SAMPLING = [
  "temperature",
  "openai_max_tokens",
  "top_p",
  "top_k",
  "top_a",
  "min_p",
  "frequency_penalty",
  "presence_penalty",
  "repetition_penalty",
  "seed",
];

const LEVELS = {
  reasoning_effort: ["auto", "min", "low", "medium", "high", "max"],
  verbosity: ["auto", "low", "medium", "high"],
};

const TEXTS = [
  "wi_format",
  "scenario_format",
  "personality_format",
  "new_chat_prompt",
  "new_example_chat_prompt",
  "continue_nudge_prompt",
  "impersonation_prompt",
  "assistant_prefill",
];

const labelOf = (name: string) => t(`editor-preset-${name.replaceAll("_", "-")}`);

function Sampling({ preset }: { preset: Members }) {
  return (
    <>
      <p class="muted">{t("editor-sampling-note")}</p>
      <Fields>
        {SAMPLING.map((name) => (
          <NumberField key={name} label={labelOf(name)} {...preset.number(name)} />
        ))}
        {Object.entries(LEVELS).map(([name, levels]) => (
          <ChoiceField
            key={name}
            label={labelOf(name)}
            choices={levels.map((level) => [level, t(`editor-level-${level}`)])}
            value={preset.text(name).value || null}
            onChange={preset.text(name).onChange}
          />
        ))}
      </Fields>
    </>
  );
}

export function presetSections({ document, opened }: Subject): Sections {
  const preset = document.body();
  return {
    modules: () => (
      <>
        <p class="muted">{t("editor-modules-note")}</p>
        <ModulesEditor preset={preset} opened={opened} />
      </>
    ),
    sampling: () => <Sampling preset={preset} />,
    texts: () => (
      <>
        {TEXTS.map((name) => (
          <CodeField key={name} label={labelOf(name)} {...preset.text(name)} />
        ))}
        <SwitchField label={t("editor-join-system")} {...preset.flag("squash_system_messages")} />
      </>
    ),
    rules: () => <RulesEditor {...preset.list("extensions.regex_scripts")} opened={opened} />,
    scripts: () => <EmbeddedScripts owner={preset} opened={opened} />,
  };
}
