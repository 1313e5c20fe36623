// Deleting an item, once the user knows what depends on it.

import { ask } from "../../common/dialogs.js";
import { api, path, send } from "../shell/api.js";
import { pageExit } from "../shell/router.js";
import { count } from "../widgets/format.js";
import { bullets } from "../widgets/layout.js";

const MOST_NAMED = 5;

/** @type {(names: string[]) => string} */
function profilesInWords(names) {
  const rest = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return `${names.length === 1 ? "the profile" : "the profiles"} ${names.slice(0, MOST_NAMED).join(", ")}${rest}`;
}

/** @param {import("../shell/api.js").Dict} item */
export async function deleteItem({ id, name }) {
  const effects = await api(path`library/${id}/deletion`);
  const { deleted_profiles: deleted, changed_profiles: changed, broken_profiles: broken, chats } = effects;
  const lines = [
    "All its revisions are deleted with it.",
    deleted.length > 0 && `This also deletes ${profilesInWords(deleted)}, which you have not changed.`,
    changed.length > 0 && `It is taken out of ${profilesInWords(changed)}.`,
    broken.length > 0 &&
      `Your settings in ${profilesInWords(broken)} are kept, but need another card before a new chat can start.`,
    effects.changes_defaults && "It is taken out of the defaults, and so out of every profile that has it from there.",
    chats > 0 && `The library keeps its ${count(chats, "chat")}.`,
    "Sessions under way keep working.",
  ];
  if (!(await ask(`Delete ${name}?`, bullets(lines.filter(Boolean)), ["Delete"]))) return;
  const leaveFor = pageExit();
  await send(path`library/${id}`, { method: "DELETE" });
  await leaveFor("#/library");
}
