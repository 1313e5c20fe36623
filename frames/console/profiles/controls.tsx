// The common controls of settings.

import {
  type Bound,
  ChoiceField,
  type Choices,
  CodeField,
  JsonField,
  OptionalTextField,
  SwitchField,
  TextAreaField,
} from "../forms/index.ts";
import type { SettingName, Settings } from "./overrides.ts";
import { Setting, type Sheet } from "./setting.tsx";

interface Props<Name> {
  sheet: Sheet;
  name: Name;
  label: string;
  hint?: string;
}

type FlagName = { [Name in SettingName]: Settings[Name] extends boolean ? Name : never }[SettingName];

export function Flag({ sheet, name, ...words }: Props<FlagName>) {
  return (
    <Setting sheet={sheet} name={name}>
      {(bound) => <SwitchField {...words} {...bound} />}
    </Setting>
  );
}

export function Choice<Name extends SettingName>({
  sheet,
  name,
  ...field
}: Props<Name> & { choices: Choices<Settings[Name]> }) {
  return (
    <Setting sheet={sheet} name={name}>
      {(bound) => <ChoiceField {...field} {...bound} />}
    </Setting>
  );
}

export function ModelName({
  sheet,
  name,
  ...field
}: Props<"model" | "chores" | "memory.embeddings"> & { placeholder: string }) {
  return (
    <Setting sheet={sheet} name={name}>
      {(bound) => <OptionalTextField {...field} {...bound} />}
    </Setting>
  );
}

/** Text with macros. The editor cannot be disabled, so a plain box shows what is only read. */
export function Prose({ sheet, ...field }: { sheet: Sheet; label: string; hint?: string } & Bound<string | undefined>) {
  return sheet.player ? <TextAreaField {...field} /> : <CodeField {...field} />;
}

/** An object, as JSON. Like `Prose`, it is a plain box where it is only read. */
export function JsonObjectField<Value>({
  sheet,
  value,
  onChange,
  ...words
}: { sheet: Sheet; label: string; hint?: string } & Bound<Value>) {
  if (sheet.player) return <TextAreaField {...words} value={JSON.stringify(value, null, 2)} onChange={() => {}} />;
  // The proxy refuses a list, and says so.
  return <JsonField {...words} value={value} onChange={(json) => onChange(json as Value)} />;
}
