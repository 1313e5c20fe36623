// Giving a Session, an imported chat or a persona to a player.

import { ask, toast } from "../../common/dialogs.js";
import { choiceField } from "../forms/fields.js";
import { listOf, path, send } from "../shell/api.js";
import { isPlayer } from "../shell/role.js";
import { refresh } from "../shell/router.js";
import { action } from "../widgets/buttons.js";

/** @type {(gift: {session: string} | {item: string}) => Promise<HTMLElement | false>} None unless there is someone to give it to. */
export async function giveButton(gift) {
  const names = isPlayer ? [] : (await listOf("players")).filter(({ revoked }) => !revoked).map(({ name }) => name);
  const give = async () => {
    let chosen = names[0];
    const hint = "session" in gift ? "They go on with it by /rp resume. Its stage links end." : "They get a copy.";
    const choices = names.map((name) => /** @type {[unknown, string]} */ ([name, name]));
    const field = choiceField("Player", { get: () => chosen, set: (name) => (chosen = name) }, choices, { hint });
    if (!(await ask("Give this to a player", field, ["Give"]))) return;
    await send(path`players/${chosen}/gifts`, { json: gift });
    toast(`Given to ${chosen}`);
    await refresh();
  };
  return names.length > 0 && action("Give to a player", give);
}
