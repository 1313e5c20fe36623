// The form of one lore entry.

import {
  type Caption,
  ChoiceField,
  type Choices,
  CodeField,
  Fields,
  type Json,
  NumberField,
  SwitchField,
  TextField,
  WordsField,
} from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { Fold } from "../widgets/index.ts";
import { type EntryField, pathsOf, positionOf, POSITIONS, type Spelling, switchOf } from "./entry-fields.ts";
import { type Members, membersOf, withValueAtAll } from "./members.ts";
import { DepthField, RoleField } from "./roles.tsx";

interface EntryProps {
  entry: Members;
  spelling: Spelling;
}

/** In the order of SillyTavern's numbers. */
const LOGICS = ["any", "not-all", "none", "all"];

export function describeEntry(json: Json, index: number, spelling: Spelling): Caption {
  const entry = membersOf(json);
  const at = (field: EntryField) => pathsOf(entry, spelling, field);
  const isConstant = entry.flag(...at("constant")).value;
  return {
    title: entry.text(...at("title")).value || t("editor-entry-numbered", { number: index + 1 }),
    detail: isConstant ? t("editor-entry-always") : entry.words(...at("keys")).value.join(", "),
    isOff: !switchOf(entry, spelling).value,
  };
}

export function EntryForm({ entry, spelling }: EntryProps) {
  const at = (field: EntryField) => pathsOf(entry, spelling, field);
  const position = positionOf(entry, spelling);
  const places = Object.entries(POSITIONS).map(([name, number]) => [number, t(`editor-place-${name}`)] as const);
  return (
    <>
      <Fields>
        <TextField label={t("editor-entry-title")} {...entry.text(...at("title"))} />
        <WordsField label={t("editor-entry-keys")} hint={t("editor-entry-keys-hint")} {...entry.words(...at("keys"))} />
      </Fields>
      <CodeField label={t("form-text")} {...entry.text(...at("content"))} />
      <Fields dense>
        <SwitchField label={t("editor-on")} {...switchOf(entry, spelling)} />
        <SwitchField label={t("editor-entry-constant")} {...entry.flag(...at("constant"))} />
      </Fields>
      <Fields>
        <ChoiceField label={t("editor-position")} choices={places} {...position} />
        <NumberField
          label={t("editor-entry-order")}
          hint={t("editor-entry-order-hint")}
          placeholder="100"
          {...entry.number(...at("order"))}
        />
        {position.value === POSITIONS["in-chat"] && (
          <>
            <DepthField usual={4} {...entry.number(...at("depth"))} />
            <RoleField writtenAs="number" {...entry.json(...at("role"))} />
          </>
        )}
        {position.value === POSITIONS.outlet && (
          <TextField
            label={t("editor-entry-outlet")}
            hint={t("editor-entry-outlet-hint")}
            {...entry.text(...at("outlet"))}
          />
        )}
      </Fields>
      <Fold summary={t("editor-more")}>
        <RarerFields entry={entry} spelling={spelling} />
      </Fold>
    </>
  );
}

function RarerFields({ entry, spelling }: EntryProps) {
  const at = (field: EntryField) => pathsOf(entry, spelling, field);
  const number = (field: EntryField) => entry.number(...at(field));
  const flag = (field: EntryField) => entry.flag(...at(field));
  /** For a value that counts only while a flag is set. */
  const switchingOn = (paths: string[]) => entry.amending((changed) => withValueAtAll(changed, paths, true));
  const overrides: Choices<boolean | null> = [
    [null, t("editor-entry-as-profile")],
    [true, t("editor-yes")],
    [false, t("editor-no")],
  ];
  return (
    <>
      <Fields>
        <WordsField
          label={t("editor-entry-secondary-keys")}
          {...switchingOn(["selective"]).words(...at("secondaryKeys"))}
        />
        <ChoiceField
          label={t("editor-entry-logic")}
          choices={LOGICS.map((logic, number) => [number, t(`editor-logic-${logic}`)])}
          {...number("logic")}
        />
        <NumberField
          label={t("editor-entry-chance")}
          placeholder="100"
          {...switchingOn(at("usesProbability")).number(...at("probability"))}
        />
        <NumberField
          label={t("editor-scan-depth")}
          placeholder={t("editor-entry-as-profile")}
          {...number("scanDepth")}
        />
        <ChoiceField label={t("editor-entry-case")} choices={overrides} {...flag("caseSensitive")} />
        <ChoiceField label={t("editor-entry-whole-words")} choices={overrides} {...flag("wholeWords")} />
        <NumberField label={t("editor-entry-sticky")} hint={t("editor-entry-sticky-hint")} {...number("sticky")} />
        <NumberField
          label={t("editor-entry-cooldown")}
          hint={t("editor-entry-cooldown-hint")}
          {...number("cooldown")}
        />
        <NumberField label={t("editor-entry-delay")} hint={t("editor-entry-delay-hint")} {...number("delay")} />
        <TextField
          label={t("editor-entry-group")}
          hint={t("editor-entry-group-hint")}
          {...entry.text(...at("group"))}
        />
        <NumberField label={t("editor-entry-group-weight")} placeholder="100" {...number("groupWeight")} />
      </Fields>
      <Fields dense>
        <SwitchField label={t("editor-entry-excludes-recursion")} {...flag("excludesRecursion")} />
        <SwitchField label={t("editor-entry-prevents-recursion")} {...flag("preventsRecursion")} />
        <SwitchField label={t("editor-entry-ignores-budget")} {...flag("ignoresBudget")} />
        <SwitchField label={t("editor-entry-vectorized")} {...flag("vectorized")} />
      </Fields>
    </>
  );
}
