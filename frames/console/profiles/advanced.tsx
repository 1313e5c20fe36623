// The settings that few players need, each kind in a fold.

import { Wrench } from "lucide-preact";
import { type Bound, ChoiceField, Fields, member, NumberField } from "../forms/index.ts";
import { type Schemas, t } from "../shell/index.ts";
import { Fold, Panel } from "../widgets/index.ts";
import { Choice, Flag, JsonObjectField, Prose } from "./controls.tsx";
import { Setting, type Sheet } from "./setting.tsx";

const WHOLE = { min: 0, step: 1 };
const LAYOUTS = ["auto", "cached", "append", "authored"] as const;
const DEPTH_INJECTIONS = ["keep", "tail"] as const;
const CONTINUE_MODES = ["instruction", "prefill"] as const;
const NOTE_POSITIONS = ["in_chat", "before_main", "after_main"] as const;
const NOTE_JOINS = ["replace", "before", "after"] as const;
const BLANK_NOTE = { depth: 4, interval: 1 };

export function AdvancedPanel({ sheet }: { sheet: Sheet }) {
  return (
    <Panel title={t("setting-advanced")} icon={Wrench}>
      <Fold summary={t("setting-lore")}>
        <LoreSettings sheet={sheet} />
      </Fold>
      <Fold summary={t("setting-prompt")}>
        <PromptSettings sheet={sheet} />
      </Fold>
      <Fold summary={t("setting-notes")}>
        <Setting sheet={sheet} name="note">
          {({ value, onChange }) => <AuthorsNote sheet={sheet} note={{ value: value ?? BLANK_NOTE, onChange }} />}
        </Setting>
        <Setting sheet={sheet} name="character_note">
          {({ value, onChange }) => <CharacterNote sheet={sheet} note={{ value: value ?? {}, onChange }} />}
        </Setting>
        <Setting sheet={sheet} name="global_variables">
          {(variables) => <JsonObjectField sheet={sheet} label={t("setting-variables")} {...variables} />}
        </Setting>
      </Fold>
    </Panel>
  );
}

function LoreSettings({ sheet }: { sheet: Sheet }) {
  return (
    <>
      <Fields>
        <Setting sheet={sheet} name="world_info.scan_depth">
          {(bound) => <NumberField label={t("setting-scan-depth")} required {...WHOLE} {...bound} />}
        </Setting>
        <Setting sheet={sheet} name="world_info.budget_tokens">
          {(bound) => (
            <NumberField label={t("setting-budget")} placeholder={t("setting-budget-usual")} {...WHOLE} {...bound} />
          )}
        </Setting>
        <Choice
          sheet={sheet}
          name="world_info.book_settings"
          label={t("setting-book-settings")}
          choices={[
            [false, t("setting-book-settings-none")],
            [true, t("setting-book-settings-card")],
            ["all", t("setting-book-settings-all")],
          ]}
        />
      </Fields>
      <Fields dense>
        <Flag sheet={sheet} name="world_info.recursive" label={t("setting-recursive")} />
        <Flag sheet={sheet} name="world_info.match_whole_words" label={t("setting-whole-words")} />
        <Flag sheet={sheet} name="world_info.case_sensitive" label={t("setting-case-sensitive")} />
        <Flag sheet={sheet} name="world_info.include_names" label={t("setting-include-names")} />
      </Fields>
    </>
  );
}

function PromptSettings({ sheet }: { sheet: Sheet }) {
  return (
    <>
      <Fields>
        <Choice
          sheet={sheet}
          name="layout"
          label={t("setting-layout")}
          hint={t("setting-layout-hint")}
          choices={LAYOUTS.map((layout) => [layout, t(`setting-layout-is-${layout}`)])}
        />
        <Choice
          sheet={sheet}
          name="depth_injections"
          label={t("setting-injections")}
          hint={t("setting-injections-hint")}
          choices={DEPTH_INJECTIONS.map((place) => [place, t(`setting-injections-go-${place}`)])}
        />
        <Choice
          sheet={sheet}
          name="continue_mode"
          label={t("setting-continue")}
          hint={t("setting-continue-hint")}
          choices={CONTINUE_MODES.map((mode) => [mode, t(`setting-continue-by-${mode}`)])}
        />
      </Fields>
      <Fields dense>
        <Flag sheet={sheet} name="card_book" label={t("setting-card-book")} />
        <Flag sheet={sheet} name="card_rules" label={t("setting-card-rules")} />
        <Flag sheet={sheet} name="card_scripts" label={t("setting-card-scripts")} />
        <Flag sheet={sheet} name="tools" label={t("setting-tools")} />
      </Fields>
    </>
  );
}

function AuthorsNote({ sheet, note }: { sheet: Sheet; note: Bound<Schemas["AuthorsNote"]> }) {
  return (
    <div class="stack">
      <Prose sheet={sheet} label={t("setting-note")} hint={t("setting-note-hint")} {...member(note, "text")} />
      <Fields>
        <ChoiceField
          label={t("setting-note-place")}
          choices={NOTE_POSITIONS.map((place) => [place, t(`setting-note-at-${place}`)])}
          {...member(note, "position")}
        />
        <NumberField label={t("setting-note-depth")} required {...WHOLE} {...member(note, "depth")} />
        <NumberField label={t("setting-note-interval")} required {...WHOLE} {...member(note, "interval")} />
      </Fields>
    </div>
  );
}

function CharacterNote({ sheet, note }: { sheet: Sheet; note: Bound<Schemas["CharacterNote"]> }) {
  return (
    <div class="stack">
      <Prose sheet={sheet} label={t("setting-character-note")} {...member(note, "text")} />
      <ChoiceField
        label={t("setting-join")}
        choices={NOTE_JOINS.map((join) => [join, t(`setting-join-as-${join}`)])}
        {...member(note, "join")}
      />
    </div>
  );
}
