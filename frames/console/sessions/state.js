// Editing a Session's variables.

import { binder } from "../forms/binding.js";
import { jsonField } from "../forms/code.js";
import { api, path } from "../shell/api.js";
import { folded, note, panel } from "../widgets/layout.js";
import { sessionDraft } from "./changes.js";

/** @type {(session: import("../shell/api.js").Dict) => Promise<HTMLElement>} */
export async function stateEditor({ id }) {
  const route = path`sessions/${id}/state`;
  const read = async () => {
    const { stat_data: data, scopes } = await api(route);
    return { stat_data: data ?? {}, scopes };
  };
  const value = await read();
  const changes = sessionDraft({
    value,
    read,
    write: (json) => api(route, { method: "PUT", json }),
    label: "Save the state",
  });
  const at = binder(value, changes.touch);
  return changes.form(
    panel(
      "State",
      note("The game's variables where the story now stands. The card's own rules may refuse a value."),
      jsonField("Game state", at("stat_data")),
      folded("Other variables", () => jsonField("Variables of macros and scripts", at("scopes"))),
    ),
  );
}
