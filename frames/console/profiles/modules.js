// Switching a preset's modules on and off for one profile.

import { h } from "../../common/dom.js";
import { flagField } from "../forms/fields.js";
import { api, path } from "../shell/api.js";
import { folded, note } from "../widgets/layout.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {(settings: import("./inheritance.js").Settings) => HTMLElement} */
export const modulesField = (settings) =>
  folded("Switch the preset's modules", async () => {
    const { modules } = (await api(path`library/${settings.values.preset}`)).details;
    const draw = (/** @type {import("../forms/binding.js").Binding} */ switches) => {
      const box = (/** @type {Dict} */ { id, name, enabled }) =>
        flagField(name, {
          get: () => switches.get()?.[id] ?? enabled,
          set: (isOn) => switches.set({ ...switches.get(), [id]: isOn }),
        });
      return [note("The preset itself stays as it is."), h("div", { class: "fields dense" }, modules.map(box))];
    };
    return settings.field("modules", draw);
  });
