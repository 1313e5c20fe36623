// The parts of a profile that come from the library.

import { BookOpenText, VenetianMask } from "lucide-preact";
import { type Bound, Fields, member, SwitchField, TextField } from "../forms/index.ts";
import { useItem } from "../library/queries.ts";
import { t } from "../shell/index.ts";
import { Fold, Loaded, Panel } from "../widgets/index.ts";
import { Prose } from "./controls.tsx";
import { ManyItems, OneItem } from "./items.tsx";
import type { Settings } from "./overrides.ts";
import { bind, Setting, type Sheet } from "./setting.tsx";

const LISTS = [
  ["books", "book"],
  ["regex", "regex"],
  ["scripts", "script"],
] as const;

export function ContentPanel({ sheet }: { sheet: Sheet }) {
  const preset = bind(sheet, "preset").value;
  const card = bind(sheet, "card").value;
  return (
    <Panel title={t("profile-content")} icon={BookOpenText}>
      <Fields>
        {sheet.subject === "card" && (
          <OneItem sheet={sheet} kind="card" label={t("profile-card")} {...bind(sheet, "card")} />
        )}
        <Setting sheet={sheet} name="preset">
          {(bound) => (
            <OneItem
              sheet={sheet}
              kind="preset"
              label={t("profile-preset")}
              hint={t("profile-preset-hint")}
              {...bound}
            />
          )}
        </Setting>
      </Fields>
      {card && <LinkedBook sheet={sheet} card={card} />}
      {preset && (
        <Fold summary={t("profile-modules")}>
          <Modules sheet={sheet} preset={preset} />
        </Fold>
      )}
      <Fields>
        {LISTS.map(([name, kind]) => (
          <Setting key={name} sheet={sheet} name={name}>
            {(bound) => <ManyItems sheet={sheet} kind={kind} {...bound} />}
          </Setting>
        ))}
      </Fields>
    </Panel>
  );
}

/** The book that the card links to, which plays unless the profile leaves it out. */
function LinkedBook({ sheet: { overrides, player }, card }: { sheet: Sheet; card: string }) {
  const book = useItem(card, player).data?.linked_book;
  if (!book) return null;
  const without = member(overrides, "without");
  const others = without.value.filter((id) => id !== book.id);
  return (
    <SwitchField
      label={t("profile-linked-book", { name: book.name })}
      value={others.length === without.value.length}
      onChange={(isOn) => without.onChange(isOn ? others : [...others, book.id])}
    />
  );
}

function Modules({ sheet, preset }: { sheet: Sheet; preset: string }) {
  return (
    <Loaded query={useItem(preset, sheet.player)}>
      {({ details }) => (
        <Setting sheet={sheet} name="modules">
          {(switches) => (
            <>
              <p class="muted">{t("profile-modules-about")}</p>
              <Fields dense>
                {("modules" in details ? details.modules : []).map(({ id, name, enabled }) => (
                  <SwitchField
                    key={id}
                    label={name}
                    value={Object.hasOwn(switches.value, id) ? switches.value[id] : enabled}
                    onChange={member(switches, id).onChange}
                  />
                ))}
              </Fields>
            </>
          )}
        </Setting>
      )}
    </Loaded>
  );
}

/** Who the player is: a persona from the library, or one written here. */
export function PersonaPanel({ sheet }: { sheet: Sheet }) {
  return (
    <Panel title={t("profile-you")} icon={VenetianMask} about={t("profile-you-about")}>
      <Setting sheet={sheet} name="persona">
        {(bound) => <PersonaFields sheet={sheet} {...bound} />}
      </Setting>
    </Panel>
  );
}

function PersonaFields({ sheet, value, onChange }: { sheet: Sheet } & Bound<Settings["persona"]>) {
  const id = typeof value === "string" ? value : null;
  const written = typeof value === "string" ? undefined : { value, onChange };
  return (
    <div class="stack">
      <Fields>
        <OneItem
          sheet={sheet}
          kind="persona"
          label={t("profile-persona")}
          value={id}
          onChange={(chosen) => onChange(chosen ?? { name: "", description: "" })}
        />
        {written && <TextField label={t("profile-your-name")} placeholder="User" {...member(written, "name")} />}
      </Fields>
      {written && <Prose sheet={sheet} label={t("profile-your-description")} {...member(written, "description")} />}
    </div>
  );
}
