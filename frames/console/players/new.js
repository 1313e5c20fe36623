// Making a player, and showing a key for the only time.

import { h } from "../../common/dom.js";
import { binder } from "../forms/binding.js";
import { flagField, textField } from "../forms/fields.js";
import { api, listOf } from "../shell/api.js";
import { action, copyable, linkButton } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";
import { sentence } from "../widgets/format.js";
import { heading, note, panel, row, stack } from "../widgets/layout.js";
import { makeHostKey } from "./host-keys.js";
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
  const hint = "It plays your Sessions and personas. Put it in your chat client, and play on.";
  return panel(
    "This ends playing without a key",
    note("Once there is a player, every chat client needs a key, yours too."),
    flagField("Also make a host key for me", at("wantsOwn"), { hint }),
    textField("What to call the key", at("ownName")),
  );
}

/** @type {import("../shell/router.js").Page} */
export async function newPlayerPage() {
  const isKeyless = !(await api("setup")).needs_client_key;
  const hasHostKey = (await listOf("keys")).length > 0;
  const wish = { name: "", wantsOwn: isKeyless && !hasHostKey, ownName: "My chat client" };
  const limits = {};
  const at = binder(wish, () => {});
  const form = h("form", { class: "stack", onsubmit: (/** @type {Event} */ event) => event.preventDefault() });
  const keys = stack();

  const make = async () => {
    if (!form.reportValidity()) return;
    // The host's comes first, so that no failure leaves them locked out.
    if (wish.wantsOwn) {
      keys.append(await makeHostKey(wish.ownName));
      wish.wantsOwn = false;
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
