// An item's earlier saves: comparing them with the editor, and bringing one back.

import { ask } from "../../common/dialogs.js";
import { h } from "../../common/dom.js";
import { differenceView } from "../forms/code.js";
import { api, listOf, path, send } from "../shell/api.js";
import { refresh } from "../shell/router.js";
import { mayLeave } from "../shell/unsaved.js";
import { action } from "../widgets/buttons.js";
import { when } from "../widgets/format.js";
import { badge, note, row } from "../widgets/layout.js";
import { longList } from "../widgets/long-list.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {Record<string, string>} */
const CAUSES = {
  upload: "Uploaded",
  backup: "From a backup",
  edit: "Edited",
  portrait: "New portrait",
  restore: "Restored",
};

/** @type {(id: string, current: () => unknown) => Promise<HTMLElement[]>} */
export async function revisionsView(id, current) {
  const revisions = await listOf(path`library/${id}/revisions`);

  /** @param {number} revision */
  async function restore(revision) {
    if (!(await mayLeave())) return;
    try {
      await send(path`library/${id}/revisions/${revision}/restore`, { method: "POST" });
    } finally {
      await refresh();
    }
  }

  /** @param {number} revision */
  async function compare(revision) {
    const earlier = await api(path`library/${id}/document?revision=${revision}`);
    const body =
      JSON.stringify(earlier) === JSON.stringify(current())
        ? [note("Its text is the same as the editor's.")]
        : [
            note(`Red is only in revision ${revision}, and green only in the editor.`),
            differenceView(earlier, current()),
          ];
    if (await ask(`Changes since revision ${revision}`, body, [`Restore revision ${revision}`]))
      await restore(revision);
  }

  const line = (/** @type {Dict} */ { revision, cause, saved_ms: saved }) =>
    h(
      "div",
      { class: "line" },
      row(
        h(
          "span",
          { class: "grow" },
          h("strong", {}, `${revision}. ${CAUSES[cause] ?? cause}`),
          h("div", { class: "muted" }, when(saved)),
        ),
        action("Compare", () => compare(revision), { ariaLabel: `Compare revision ${revision}` }),
        revision === revisions[0].revision
          ? badge("current")
          : action("Restore", () => restore(revision), { ariaLabel: `Restore revision ${revision}` }),
      ),
    );
  return [
    note("Every save is kept. Restoring one saves it again as the newest, so nothing is lost."),
    longList("lines", revisions, line),
  ];
}
