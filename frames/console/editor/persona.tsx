// The editor of a persona.

import { ChoiceField, CodeField, Fields } from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { BookLinkField } from "./book-link.tsx";
import { DepthField, RoleField } from "./roles.tsx";
import type { Sections, Subject } from "./sections.ts";

/** SillyTavern's numbers for the places of a persona's description. */
const POSITIONS = { preset: 0, "above-note": 2, "below-note": 3, "in-chat": 4, unsent: 9 };

export function personaSections({ document: persona }: Subject): Sections {
  const position = persona.number("position");
  const places = Object.entries(POSITIONS).map(([name, number]) => [number, t(`editor-place-${name}`)] as const);
  return {
    persona: () => (
      <>
        <CodeField
          label={t("editor-description")}
          hint={t("editor-persona-description-hint")}
          {...persona.text("description")}
        />
        <Fields>
          <BookLinkField
            label={t("editor-persona-book")}
            hint={t("editor-persona-book-hint")}
            {...persona.text("lorebook")}
          />
          <ChoiceField label={t("editor-position")} choices={places} {...position} />
          {position.value === POSITIONS["in-chat"] && (
            <>
              <DepthField usual={2} {...persona.number("depth")} />
              <RoleField writtenAs="number" {...persona.json("role")} />
            </>
          )}
        </Fields>
      </>
    ),
  };
}
