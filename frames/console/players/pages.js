// The admin's list of players, and the page of one.

import { ask, toast } from "../../common/dialogs.js";
import { emptyState, fill, h } from "../../common/dom.js";
import { draft } from "../forms/draft.js";
import { grantsPanel } from "../library/grants.js";
import { api, listOf, path, send } from "../shell/api.js";
import { refresh } from "../shell/router.js";
import { forgetChanges } from "../shell/unsaved.js";
import { action, linkButton } from "../widgets/buttons.js";
import { sentence, when } from "../widgets/format.js";
import { badge, folded, heading, note, panel, row } from "../widgets/layout.js";
import { longList } from "../widgets/long-list.js";
import { hostKeysPanel } from "./host-keys.js";
import { ledgerPanel } from "./ledger.js";
import { limitsPanel, usagePanel } from "./limits.js";
import { keyPanel } from "./new.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {import("../shell/router.js").Page} Page */

/** @type {(player: Dict) => HTMLElement} */
const line = ({ name, revoked, made_ms: made }) =>
  h(
    "a",
    { class: "line", href: path`#/players/${name}` },
    row(
      h("strong", { class: "grow clip" }, name),
      revoked && badge("revoked"),
      h("span", { class: "muted" }, when(made)),
    ),
  );

/** @type {Page} */
export async function playersPage() {
  const players = await listOf("players");
  const top = heading("Players", linkButton("New player", "#/new-player", "primary"));
  if (players.length === 0) {
    const advice = "A player has a key, limits and stories of their own, and plays your cards on your provider.";
    return [top, emptyState("Nobody else plays here yet", advice), await hostKeysPanel()];
  }
  const ledger = await ledgerPanel(["player", "profile", "model", "day"]);
  return [top, longList("lines", players, line), await hostKeysPanel(), ledger];
}

/** @type {(player: Dict) => HTMLElement} */
function limitsForm({ name, limits }) {
  const save = async () => {
    await send(path`players/${name}`, { method: "PUT", json: { limits } });
    forgetChanges();
    await refresh();
    toast("Saved");
    return "Saved.";
  };
  const changes = draft({ read: () => limits, save });
  return changes.form(limitsPanel(limits, changes.touch));
}

/** @type {(name: string) => Promise<HTMLElement | false>} Only the admin approves what a player's files may load. */
async function uploadsPanel(name) {
  const listed = await Promise.all(
    ["card", "preset", "regex", "script"].map((kind) => listOf(path`library?player=${name}&kind=${kind}`)),
  );
  const own = listed.flat().filter(({ shared }) => !shared);
  const grants = (/** @type {Dict} */ item) =>
    folded(item.name, async () => grantsPanel(await api(path`library/${item.id}?player=${name}`), name));
  return own.length > 0 && panel("What their uploads may load", longList("", own, grants));
}

/** @type {Page} */
export async function playerPage(name) {
  const player = await api(path`players/${name}`);
  const newKey = h("div");
  const replaceKey = async () => {
    const effect = "The old key and their stage links stop working. Their Sessions and uploads stay.";
    if (!player.revoked && !(await ask(`Replace ${name}’s key?`, effect, ["Replace"]))) return;
    fill(newKey, keyPanel(await api(path`players/${name}/key`, { method: "POST" })));
  };
  const revoke = async () => {
    const effect =
      "Their key and stage links stop working at once. Their Sessions stay, and a new key lets them back in.";
    if (!(await ask(`Revoke ${name}?`, effect, ["Revoke"]))) return;
    await send(path`players/${name}`, { method: "DELETE" });
    await refresh();
  };
  return [
    heading(
      name,
      player.revoked && badge("revoked"),
      action("New key", replaceKey),
      !player.revoked && action("Revoke", revoke, { class: "danger" }),
    ),
    newKey,
    ...player.warnings.map((/** @type {string} */ warning) => h("p", { class: "error" }, sentence(warning))),
    player.own_keys.length > 0 && note(`They pay for ${player.own_keys.join(", ")} with a key of their own.`),
    usagePanel(player),
    await ledgerPanel(["profile", "model", "day"], name),
    await uploadsPanel(name),
    limitsForm(player),
  ];
}
