// The editor of regex rules: a pack's, a card's or a preset's.

import {
  type Bound,
  type Caption,
  ChoiceField,
  CodeField,
  Fields,
  type Json,
  ListEditor,
  NumberField,
  SetField,
  SwitchField,
  TextField,
  useTypedText,
} from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { Fold } from "../widgets/index.ts";
import { newId } from "./ids.ts";
import { asList, asNumber, Members, membersOf } from "./members.ts";
import { RuleTrial } from "./rule-trial.tsx";
import type { Sections, Subject } from "./sections.ts";

/** SillyTavern's numbers for what a rule applies to. */
const SOURCES = { user: 1, reply: 2, lore: 5 };

/** In the order of SillyTavern's numbers. */
const PATTERN_MACROS = ["untouched", "raw", "escaped"];

const blankRule = (): Json => ({
  id: newId(),
  scriptName: "",
  findRegex: "",
  replaceString: "",
  trimStrings: [],
  placement: [SOURCES.reply],
  disabled: false,
  markdownOnly: true,
  promptOnly: false,
});

function describeRule(json: Json, index: number): Caption {
  const rule = membersOf(json);
  return {
    title: rule.text("scriptName").value || t("editor-rule-numbered", { number: index + 1 }),
    detail: rule.text("findRegex").value,
    isOff: rule.flag("disabled").value === true,
  };
}

const showLines = (lines: string[]) => lines.join("\n");

function TrimsField({ value, onChange }: Bound<string[]>) {
  const [text, noteTyped] = useTypedText(value, showLines);
  function type(typed: string) {
    const lines = typed.split("\n").filter(Boolean);
    noteTyped(typed, lines);
    onChange(lines);
  }
  return <CodeField label={t("editor-rule-trims")} hint={t("editor-rule-trims-hint")} value={text} onChange={type} />;
}

function RuleForm({ rule }: { rule: Members }) {
  const disabled = rule.flag("disabled");
  const placement = rule.as((value) => asList(value).map((source) => asNumber(source) ?? source), "placement");
  return (
    <>
      <Fields>
        <TextField label={t("editor-name")} {...rule.text("scriptName")} />
        <SwitchField label={t("editor-on")} value={!disabled.value} onChange={(isOn) => disabled.onChange(!isOn)} />
      </Fields>
      <CodeField
        syntax="code"
        label={t("editor-rule-find")}
        hint={t("editor-rule-find-hint")}
        {...rule.text("findRegex")}
      />
      <CodeField
        syntax="code"
        label={t("editor-rule-replace")}
        hint={t("editor-rule-replace-hint")}
        {...rule.text("replaceString")}
      />
      <RuleTrial rule={rule.whole.value} />
      <SetField<Json>
        label={t("editor-rule-sources")}
        choices={Object.entries(SOURCES).map(([name, number]) => [number, t(`editor-source-${name}`)])}
        {...placement}
      />
      <Fields dense>
        <SwitchField label={t("editor-rule-shown-only")} {...rule.flag("markdownOnly")} />
        <SwitchField
          label={t("editor-rule-prompt-only")}
          hint={t("editor-rule-neither")}
          {...rule.flag("promptOnly")}
        />
      </Fields>
      <Fold summary={t("editor-more")}>
        <Fields>
          <NumberField
            label={t("editor-rule-min-depth")}
            hint={t("editor-rule-min-depth-hint")}
            {...rule.number("minDepth")}
          />
          <NumberField label={t("editor-rule-max-depth")} {...rule.number("maxDepth")} />
          <ChoiceField
            label={t("editor-rule-macros")}
            choices={PATTERN_MACROS.map((name, number) => [number, t(`editor-macros-${name}`)])}
            {...rule.number("substituteRegex")}
          />
        </Fields>
        <TrimsField {...rule.texts("trimStrings")} />
      </Fold>
    </>
  );
}

export function RulesEditor(rules: Bound<Json[]> & { opened?: number }) {
  return (
    <ListEditor
      {...rules}
      addLabel={t("editor-rule-add")}
      make={blankRule}
      describe={describeRule}
      edit={(rule) => <RuleForm rule={new Members(rule)} />}
    />
  );
}

export function packSections({ document: { whole }, opened }: Subject): Sections {
  return { rules: () => <RulesEditor value={asList(whole.value)} onChange={whole.onChange} opened={opened} /> };
}
