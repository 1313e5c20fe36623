// The editor of a card's or a preset's scripts.

import { binder, valueAt } from "../forms/binding.js";
import { codeField } from "../forms/code.js";
import { fields, flagField, textField } from "../forms/fields.js";
import { listEditor } from "../forms/list-editor.js";
import { note } from "../widgets/layout.js";
import { newId } from "./rules.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {import("../forms/binding.js").Binding} Binding */

/** @type {(member: Dict) => Dict} The old format wraps each script. */
const unwrapped = (member) => (member.value && !Array.isArray(member.value) ? member.value : member);

/** @type {(stored: Binding, opened?: number) => HTMLElement} */
function scriptList(stored, opened) {
  /** @type {Dict[]} */
  const members = [stored.get() ?? []].flat();
  return listEditor({
    noun: "script",
    members,
    opened,
    make: () => ({ type: "script", id: newId(), name: "", enabled: true, content: "" }),
    onChange: () => stored.set(members),
    describe(member, index) {
      const { name, enabled } = unwrapped(member);
      return {
        title: name || `Script ${index + 1}`,
        detail: member.type === "folder" ? "folder" : "",
        isOff: enabled === false,
      };
    },
    edit(member, onEdit) {
      const at = binder(unwrapped(member), onEdit);
      return [
        fields(textField("Name", at("name")), flagField("On", at("enabled"))),
        member.type === "folder"
          ? scriptList(at("scripts", "value"))
          : codeField("Code", at("content"), { syntax: "code" }),
      ];
    },
  });
}

/** @type {(owner: Dict, editing: import("./kinds.js").Editing) => HTMLElement[]} `owner` has the `extensions`. */
export function scriptsEditor(owner, { onChange, opened }) {
  const helper = valueAt(owner, "extensions.tavern_helper");
  // Some exports hold a list of [name, value] pairs in place of the object.
  const pair = Array.isArray(helper) && helper.find(([name]) => name === "scripts");
  const stored = pair
    ? binder(pair, onChange)("1")
    : binder(owner, onChange)("extensions.tavern_helper.scripts", "extensions.TavernHelper_scripts");
  return [note("Tavern Helper scripts, such as the schema of a game's state."), scriptList(stored, opened)];
}
