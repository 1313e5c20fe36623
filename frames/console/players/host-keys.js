// The host's own keys: listing, making and revoking them.

import { ask } from "../../common/dialogs.js";
import { fill, h } from "../../common/dom.js";
import { binder } from "../forms/binding.js";
import { textField } from "../forms/fields.js";
import { api, listOf, path, send } from "../shell/api.js";
import { action, copyable } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";
import { when } from "../widgets/format.js";
import { note, panel, row, stack } from "../widgets/layout.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {(name: string) => Promise<HTMLElement>} Makes a host key, and returns the panel that shows it for the only time. */
export async function makeHostKey(name) {
  const { key } = await api("keys", { json: { name: name.trim() } });
  return panel(
    `Your host key “${name.trim()}”`,
    note("Copy it now: it is never shown again. Put it in your chat client as the API key, and play on."),
    copyable("Key", key),
    copyable("Base URL", `${location.origin}/v1`),
  );
}

/** @type {() => Promise<HTMLElement>} Returns the list of host keys, with the buttons that make and revoke them. */
export async function hostKeysPanel() {
  const lines = stack();
  const newKey = h("div");
  const draw = async () => refill(lines, ...(await listOf("keys")).map(line), row(action("New host key", make)));
  const make = async () => {
    const wish = { name: "" };
    const hint = "Say where you will use it, such as “phone”.";
    const field = textField("Name", binder(wish, () => {})("name"), { required: true, hint });
    if (!(await ask("New host key", field, ["Make the key"]))) return;
    fill(newKey, await makeHostKey(wish.name));
    await draw();
  };
  const revoke = async (/** @type {string} */ name) => {
    const effect = "The key stops working at once, and so do the links to your stages. /rp stage gives a new link.";
    if (!(await ask(`Revoke the host key “${name}”?`, effect, ["Revoke"]))) return;
    await send(path`keys/${name}`, { method: "DELETE" });
    fill(newKey);
    await draw();
  };
  const line = (/** @type {Dict} */ { name, made_ms: made }) =>
    row(
      h("strong", { class: "grow clip" }, name),
      h("span", { class: "muted" }, when(made)),
      action("Revoke", () => revoke(name), { class: "danger", ariaLabel: `Revoke ${name}` }),
    );
  await draw();
  const purpose = "A host key plays your own stories and personas from any chat client. It does not open this console.";
  return panel("Host keys", note(purpose), stack(lines, newKey));
}
