// The editor of Tavern Helper scripts: a card's, a preset's, or a file of their own.

import {
  type Bound,
  type Caption,
  CodeField,
  Fields,
  isObject,
  type Json,
  ListEditor,
  SwitchField,
  TextField,
} from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { newId } from "./ids.ts";
import { asList, Members, membersOf, valueAt } from "./members.ts";
import type { Sections, Subject } from "./sections.ts";

const isFolder = (member: Members) => member.get("type") === "folder";

/** The old format wraps each script. */
const unwrapped = (member: Members) => (isObject(member.get("value")) ? new Members(member.json("value")) : member);

/** The old format's folders have no switch, and are on. */
function switchOf(member: Members): Bound<boolean> {
  const { value, onChange } = unwrapped(member).flag("enabled");
  return { value: value ?? (isFolder(member) && member.has("value")), onChange };
}

function describeScript(json: Json, index: number): Caption {
  const member = membersOf(json);
  return {
    title: unwrapped(member).text("name").value || t("editor-script-numbered", { number: index + 1 }),
    detail: isFolder(member) ? t("editor-script-folder") : undefined,
    isOff: !switchOf(member).value,
  };
}

function Contents({ member }: { member: Members }) {
  if (isFolder(member)) return <ScriptList {...member.list("scripts", "value")} />;
  return <CodeField syntax="code" label={t("editor-script-code")} {...unwrapped(member).text("content")} />;
}

function ScriptForm({ member }: { member: Members }) {
  return (
    <>
      <Fields>
        <TextField label={t("editor-name")} {...unwrapped(member).text("name")} />
        <SwitchField label={t("editor-on")} {...switchOf(member)} />
      </Fields>
      <Contents member={member} />
    </>
  );
}

function ScriptList(scripts: Bound<Json[]> & { opened?: number }) {
  return (
    <ListEditor<Json>
      {...scripts}
      addLabel={t("editor-script-add")}
      make={() => ({ type: "script", id: newId(), name: "", enabled: true, content: "" })}
      describe={describeScript}
      edit={(member) => <ScriptForm member={new Members(member)} />}
    />
  );
}

/** Returns the scripts in a card's or a preset's extensions. */
function embeddedIn(owner: Members): Bound<Json[]> {
  const helper = owner.get("extensions.tavern_helper");
  if (!Array.isArray(helper) || helper.length === 0) {
    return owner.list("extensions.tavern_helper.scripts", "extensions.TavernHelper_scripts");
  }
  // Some exports hold a list of [name, value] pairs in place of the object.
  const index = helper.findIndex((pair) => valueAt(pair, "0") === "scripts");
  if (index >= 0) return owner.list(`extensions.tavern_helper.${index}.1`);
  const pairs = owner.list("extensions.tavern_helper");
  return { value: [], onChange: (scripts) => pairs.onChange([...helper, ["scripts", scripts]]) };
}

export function EmbeddedScripts({ owner, opened }: { owner: Members; opened?: number }) {
  return (
    <>
      <p class="muted">{t("editor-scripts-note")}</p>
      <ScriptList {...embeddedIn(owner)} opened={opened} />
    </>
  );
}

export function scriptSections({ document }: Subject): Sections {
  const { value, onChange } = document.whole;
  return {
    scripts: () =>
      isObject(value) ? <Contents member={document} /> : <ScriptList value={asList(value)} onChange={onChange} />,
  };
}
