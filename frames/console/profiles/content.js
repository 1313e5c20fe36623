// The parts of a profile that come from the library.

import { fill, h } from "../../common/dom.js";
import { binder, orElse } from "../forms/binding.js";
import { codeField } from "../forms/code.js";
import { fieldGroup, fields, textField } from "../forms/fields.js";
import { KINDS } from "../library/kinds.js";
import { pickItem } from "../library/picker.js";
import { api, path } from "../shell/api.js";
import { action } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";
import { note, panel, row, stack } from "../widgets/layout.js";
import { modulesField } from "./modules.js";

/** @typedef {import("../forms/binding.js").Binding} Binding */
/** @typedef {import("./inheritance.js").Settings} Settings */

/** @type {(id: string) => HTMLElement} A link that takes the item's name once that has loaded. */
function itemLink(id) {
  const link = h("a", { class: "grow clip", href: path`#/library/${id}`, title: id }, id);
  const failed = (/** @type {import("../../common/request.js").RequestError} */ { status }) => {
    if (status === 404) link.replaceWith(h("span", { class: "grow error" }, `${id} is no longer in the library`));
  };
  api(path`library/${id}`).then(({ name }) => fill(link, name), failed);
  return link;
}

/** @type {(title: string, kind: string, binding: Binding, hint?: string) => HTMLElement} */
function oneItem(title, kind, binding, hint) {
  const box = h("div", { class: "row chosen" });
  const set = (/** @type {string | null} */ id) => {
    binding.set(id);
    show();
  };
  const choose = async () => {
    const item = await pickItem(kind);
    if (item) set(item.id);
  };
  const show = () =>
    refill(
      box,
      binding.get() ? itemLink(binding.get()) : h("span", { class: "grow muted" }, "None"),
      action("Choose", choose, { ariaLabel: `Choose a ${KINDS[kind].noun}` }),
      binding.get() && action("Remove", () => set(null), { ariaLabel: `Remove the ${KINDS[kind].noun}` }),
    );
  show();
  return fieldGroup(title, box, hint);
}

/** @type {(kind: string, binding: Binding) => HTMLElement} */
function manyItems(kind, binding) {
  const box = h("div", { class: "field" });
  const ids = () => /** @type {string[]} */ (binding.get() ?? []);
  const set = (/** @type {string[]} */ list) => {
    binding.set(list);
    show();
  };
  const add = async () => {
    const item = await pickItem(kind);
    if (item && !ids().includes(item.id)) set([...ids(), item.id]);
  };
  const line = (/** @type {string} */ id) => {
    const remove = () => set(ids().filter((other) => other !== id));
    return h("div", { class: "row chosen" }, itemLink(id), action("Remove", remove, { ariaLabel: `Remove ${id}` }));
  };
  const show = () => refill(box, ids().map(line), row(action(`Add a ${KINDS[kind].noun}`, add)));
  show();
  return fieldGroup(KINDS[kind].title, box);
}

/** @type {(settings: Settings, subject: import("./page.js").Subject) => HTMLElement} */
export function contentPanel(settings, subject) {
  const modules = h("div");
  const showModules = () => fill(modules, settings.values.preset && modulesField(settings));
  const presetField = (/** @type {Binding} */ { get, set }) => {
    const setPreset = (/** @type {unknown} */ id) => {
      set(id);
      showModules();
    };
    showModules();
    return oneItem(
      "Preset",
      "preset",
      { get, set: setPreset },
      "With none, the proxy's own short instructions are used.",
    );
  };
  return panel(
    "What is played",
    stack(
      fields(subject === "card" && oneItem("Card", "card", settings.at("card")), settings.field("preset", presetField)),
      modules,
      fields(
        settings.field("books", (binding) => manyItems("book", binding)),
        settings.field("regex", (binding) => manyItems("regex", binding)),
        settings.field("scripts", (binding) => manyItems("script", binding)),
      ),
    ),
  );
}

/** @type {(settings: Settings) => HTMLElement} Who the player is: a persona from the library, or one written here. */
export function personaPanel(settings) {
  const draw = (/** @type {Binding} */ persona) => {
    const typed = h("div");
    const showTyped = () => {
      const { name, description } = persona.get() ?? {};
      const own = { name, description };
      const at = binder(own, () => persona.set({ ...persona.get(), ...own }));
      const controls = [
        textField("Your name", at("name"), { placeholder: "User" }),
        codeField("Your description", orElse(at("description"), "")),
      ];
      fill(typed, !settings.values.persona_id && stack(controls));
    };
    const setId = (/** @type {string | null} */ id) => {
      settings.values.persona_id = id;
      persona.set({ name: "", description: "" });
      showTyped();
    };
    showTyped();
    return stack(
      oneItem("Persona from the library", "persona", { get: () => settings.values.persona_id, set: setId }),
      typed,
    );
  };
  return panel(
    "You",
    note("Who you are in the story. Choose a persona, or write one here."),
    settings.field("persona", draw),
  );
}
