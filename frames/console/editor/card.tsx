// The editor of a card.

import { CodeField, Fields, isObject, type Json, TextField, TextsEditor, WordsField } from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { Fold } from "../widgets/index.ts";
import { CardLore } from "./card-lore.tsx";
import { asObject, type Members, valueAt } from "./members.ts";
import { DepthField, RoleField } from "./roles.tsx";
import { RulesEditor } from "./rules.tsx";
import { EmbeddedScripts } from "./scripts.tsx";
import type { Sections, Subject } from "./sections.ts";

/** Returns a card's own fields. Since V2 the top of the file may repeat some for older programs, and those follow. */
export function cardFields(document: Members): Members {
  const before = document.get("data");
  if (!isObject(before)) return document;
  function repeatAtTop(changed: Json): Json {
    const top = asObject(changed);
    const fields = Object.entries(asObject(top.data));
    const repeated = fields.filter(([name, value]) => name in top && value !== valueAt(before, name));
    return { ...top, ...Object.fromEntries(repeated) };
  }
  return document.amending(repeatAtTop).body();
}

export function cardSections({ document, opened, portrait }: Subject): Sections {
  const card = cardFields(document);
  return {
    character: () => (
      <>
        <Fields>
          {portrait}
          <TextField
            label={t("editor-card-nickname")}
            hint={t("editor-card-nickname-hint")}
            {...card.text("nickname")}
          />
        </Fields>
        <CodeField label={t("editor-description")} {...card.text("description", "char_persona")} />
        <CodeField label={t("editor-card-personality")} {...card.text("personality")} />
        <CodeField label={t("editor-card-scenario")} {...card.text("scenario", "world_scenario")} />
        <CodeField
          label={t("editor-card-examples")}
          hint={t("editor-card-examples-hint")}
          {...card.text("mes_example", "example_dialogue")}
        />
      </>
    ),
    greetings: () => <Greetings card={card} opened={opened} />,
    instructions: () => <Instructions card={card} />,
    lore: () => <CardLore card={card} opened={opened} />,
    rules: () => <RulesEditor {...card.list("extensions.regex_scripts")} opened={opened} />,
    scripts: () => <EmbeddedScripts owner={card} opened={opened} />,
    about: () => (
      <>
        <p class="muted">{t("editor-card-about-note")}</p>
        <Fields>
          <TextField label={t("editor-card-creator")} {...card.text("creator")} />
          <TextField label={t("editor-card-version")} {...card.text("character_version")} />
        </Fields>
        <WordsField label={t("editor-card-tags")} {...card.words("tags")} />
        <CodeField label={t("editor-card-notes")} {...card.text("creator_notes", "creatorcomment")} />
      </>
    ),
  };
}

function Greetings({ card, opened }: { card: Members; opened?: number }) {
  return (
    <>
      <CodeField
        label={t("editor-card-first-greeting")}
        hint={t("editor-card-first-greeting-hint")}
        {...card.text("first_mes", "char_greeting")}
      />
      <TextsEditor
        {...card.texts("alternate_greetings")}
        opened={opened}
        addLabel={t("editor-card-add-greeting")}
        titleOf={(index) => t("editor-card-greeting", { number: index + 2 })}
      />
      <Fold summary={t("editor-card-group-greetings")}>
        <TextsEditor
          {...card.texts("group_only_greetings")}
          addLabel={t("editor-card-add-group-greeting")}
          titleOf={(index) => t("editor-card-greeting", { number: index + 1 })}
        />
      </Fold>
    </>
  );
}

function Instructions({ card }: { card: Members }) {
  return (
    <>
      <CodeField label={t("editor-card-system")} hint={t("editor-card-system-hint")} {...card.text("system_prompt")} />
      <CodeField
        label={t("editor-card-closing")}
        hint={t("editor-card-closing-hint")}
        {...card.text("post_history_instructions")}
      />
      <CodeField
        label={t("editor-card-reminder")}
        hint={t("editor-card-reminder-hint")}
        {...card.text("extensions.depth_prompt.prompt")}
      />
      <Fields>
        <DepthField usual={4} {...card.number("extensions.depth_prompt.depth")} />
        <RoleField writtenAs="name" {...card.json("extensions.depth_prompt.role")} />
      </Fields>
    </>
  );
}
