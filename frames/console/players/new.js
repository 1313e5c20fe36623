// Making a player, and showing a key for the only time.

import { h } from "../../common/dom.js";
import { binder } from "../forms/binding.js";
import { flagField, textField } from "../forms/fields.js";
import { api, path, send } from "../shell/api.js";
import { action, copyable, linkButton } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";
import { sentence } from "../widgets/format.js";
import { heading, note, panel, row, stack } from "../widgets/layout.js";
import { limitsPanel } from "./limits.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {(player: Dict) => HTMLElement} */
export const keyPanel = ({ name, key, warnings }) =>
  panel(
    `${name}’s key`,
    note("Copy it now: it is never shown again. It is the API key in a chat client, and opens the player's own page."),
    copyable("Key", key),
    copyable("Base URL", `${location.origin}/v1`),
    copyable("Their page", `${location.origin}/player`),
    warnings.map((/** @type {string} */ warning) => h("p", { class: "error" }, sentence(warning))),
  );

/** @type {(at: import("../forms/binding.js").Binder) => HTMLElement} */
function firstPlayerPanel(at) {
  const hint = "That player gets your Sessions and personas. Put the new key in your chat client, and play on.";
  return panel(
    "This ends playing without a key",
    note("Once there is a player, every chat client needs a key, yours too."),
    flagField("Also make a player for me", at("wantsOwn"), { hint }),
    textField("My name", at("ownName")),
  );
}

/** @type {import("../shell/router.js").Page} */
export async function newPlayerPage() {
  const isKeyless = !(await api("setup")).needs_client_key;
  const wish = { name: "", wantsOwn: isKeyless, ownName: "Host" };
  const limits = {};
  const at = binder(wish, () => {});
  const form = h("form", { class: "stack", onsubmit: (/** @type {Event} */ event) => event.preventDefault() });
  const keys = stack();

  const make = async () => {
    if (!form.reportValidity()) return;
    // The host's comes first, so that no failure leaves them locked out.
    if (wish.wantsOwn) {
      const own = await api("players", { json: { name: wish.ownName.trim() } });
      wish.wantsOwn = false;
      keys.append(keyPanel(own));
      await send(path`players/${own.name}/gifts`, { json: { keyless: {} } });
    }
    keys.append(keyPanel(await api("players", { json: { name: wish.name.trim(), limits } })));
    refill(form, row(linkButton("Done", "#/players", "primary")));
  };

  const name = textField("Name", at("name"), { required: true, hint: "They play under it until they make a persona." });
  refill(
    form,
    isKeyless && firstPlayerPanel(at),
    h("section", { class: "panel" }, name),
    limitsPanel(limits, () => {}),
    row(action("Make the player", make, { class: "primary" })),
  );
  return [heading("New player"), keys, form];
}
