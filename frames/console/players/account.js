// A player's own page: how to connect, who they play as, what they have used, and their provider keys.

import { toast } from "../../common/dialogs.js";
import { h } from "../../common/dom.js";
import { choiceField, labelled } from "../forms/fields.js";
import { connectPanel } from "../setup/connect.js";
import { api, listOf, path, send } from "../shell/api.js";
import { pageExit, refresh } from "../shell/router.js";
import { tidySecret, token } from "../shell/token.js";
import { action, linkButton } from "../widgets/buttons.js";
import { heading, note, panel, row, stack } from "../widgets/layout.js";
import { ledgerPanel } from "./ledger.js";
import { usagePanel } from "./limits.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @param {string} name The player's. */
async function personaPanel(name) {
  const [personas, defaults] = await Promise.all([listOf("library?kind=persona"), api("defaults")]);
  const choose = (/** @type {string | null} */ persona) =>
    send("defaults", { method: "PUT", json: { persona } }).then(
      () => toast("Saved. In a chat under way, send /rp reload."),
      toast,
    );
  const unlinked = defaults.persona_id ? name : defaults.persona.name;
  const choices = personas.map(({ id, name }) => /** @type {[unknown, string]} */ ([id, name]));
  return panel(
    "Who you are in a story",
    stack(
      choiceField("Persona", { get: () => defaults.persona_id, set: choose }, [[null, unlinked], ...choices]),
      row(linkButton("New persona", "#/new/persona")),
    ),
  );
}

/** @type {(upstream: Dict, hasOwn: boolean) => HTMLElement} */
function keyForm({ name, host }, hasOwn) {
  const input = h("input", { type: "password", autocomplete: "off", placeholder: hasOwn ? "Yours is in use" : "" });
  const change = async (/** @type {Parameters<typeof send>[1]} */ options) => {
    await send(path`me/keys/${name}`, options);
    await refresh();
  };
  return stack(
    labelled(`Key for ${name}`, input, `It is stored encrypted, and sent only to ${host}.`),
    row(
      action("Use my key", () => change({ method: "PUT", json: { api_key: tidySecret(input.value) } })),
      hasOwn && action("Remove it", () => change({ method: "DELETE" }), { class: "danger" }),
    ),
  );
}

/** @type {import("../shell/router.js").Page} */
export async function accountPage() {
  const [me, upstreams] = await Promise.all([api("me"), listOf("upstreams")]);
  const keyForms = upstreams
    .filter(({ host }) => host)
    .map((upstream) => keyForm(upstream, me.own_keys.includes(upstream.name)));
  const leaveFor = pageExit();
  const signOut = () => {
    token.set("");
    return leaveFor("#/");
  };
  return [
    heading(me.name, action("Sign out", signOut)),
    await connectPanel(),
    await personaPanel(me.name),
    usagePanel(me),
    await ledgerPanel(["profile", "model", "day"]),
    keyForms.length > 0 &&
      panel(
        "Paying for yourself",
        note("Calls on a key of your own do not count toward your tokens or cost."),
        stack(keyForms),
      ),
  ];
}
