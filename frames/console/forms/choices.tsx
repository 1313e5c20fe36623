// Fields that are chosen from.

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { isSame } from "./json.ts";
import { Field, FieldGroup, Hint, type Labelled } from "./layout.tsx";

/** The values that can be chosen, each with its words. */
export type Choices<Value> = readonly (readonly [value: Value, words: string])[];

interface SwitchProps {
  label: ComponentChildren;
  hint?: string;
  value: boolean | null | undefined;
  onChange: (isOn: boolean) => void;
}

/** On or off. */
export function SwitchField({ label, hint, value, onChange }: SwitchProps) {
  const hintId = useId();
  return (
    <div class="field switch-field">
      <label>
        <input
          type="checkbox"
          role="switch"
          checked={Boolean(value)}
          aria-describedby={hint ? hintId : undefined}
          onChange={(event) => onChange(event.currentTarget.checked)}
        />
        <span>{label}</span>
      </label>
      <Hint id={hintId} text={hint} />
    </div>
  );
}

interface ChoiceProps<Value> extends Labelled {
  value: Value | null | undefined;
  onChange: (value: Value) => void;
  choices: Choices<Value>;
}

/** One of several. A value that is not among `choices` is offered too, and no value shows as the first. */
export function ChoiceField<Value>({ label, hint, value, onChange, choices }: ChoiceProps<Value>) {
  const isChosen = ([choice]: readonly [Value, string]) => isSame(choice ?? null, value ?? null);
  const isKnown = value === null || value === undefined || choices.some(isChosen);
  const offered: Choices<Value> = isKnown ? choices : [...choices, [value, String(value)]];
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <select
          {...control}
          value={Math.max(0, offered.findIndex(isChosen))}
          onChange={(event) => onChange(offered[event.currentTarget.selectedIndex][0])}
        >
          {offered.map(([, words], index) => (
            <option key={index} value={index}>
              {words}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

interface SetProps<Value> extends Labelled {
  value: readonly Value[] | null | undefined;
  onChange: (values: Value[]) => void;
  choices: Choices<Value>;
}

/** Any of several. Values that are not among `choices` are kept. */
export function SetField<Value>({ label, hint, value, onChange, choices }: SetProps<Value>) {
  const chosen = value ?? [];
  function toggle(choice: Value) {
    onChange(chosen.includes(choice) ? chosen.filter((each) => each !== choice) : [...chosen, choice]);
  }
  return (
    <FieldGroup label={label} hint={hint}>
      <div class="checks">
        {choices.map(([choice, words], index) => (
          <label key={index}>
            <input type="checkbox" checked={chosen.includes(choice)} onChange={() => toggle(choice)} />
            <span>{words}</span>
          </label>
        ))}
      </div>
    </FieldGroup>
  );
}
