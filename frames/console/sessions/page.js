// One Session: its story, turns, state and memory.

import { ask } from "../../common/dialogs.js";
import { h } from "../../common/dom.js";
import { labelled } from "../forms/fields.js";
import { giveButton } from "../players/gifts.js";
import { api, download, path, send } from "../shell/api.js";
import { pageExit, refresh } from "../shell/router.js";
import { mayLeave } from "../shell/unsaved.js";
import { action } from "../widgets/buttons.js";
import { count, when } from "../widgets/format.js";
import { heading, note } from "../widgets/layout.js";
import { tabs } from "../widgets/tabs.js";
import { memoryView } from "./memory.js";
import { stateEditor } from "./state.js";
import { storyView, windowOf } from "./story.js";
import { figures } from "./totals.js";
import { turnsView } from "./turns.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {(session: Dict) => Promise<void>} */
async function rename({ id, title }) {
  const input = h("input", { value: title ?? "", maxLength: 200 });
  if (!(await ask("Rename this Session", labelled("Title", input), ["Rename"]))) return;
  await send(path`sessions/${id}`, { method: "PATCH", json: { title: input.value.trim() } });
  await refresh();
}

/** @type {(session: Dict, end: number) => Promise<void>} */
async function exportBranch(session, end) {
  const { id, newest, has_forks: hasForks } = session;
  const size = async (/** @type {number} */ node) =>
    count((await windowOf(session, { node, limit: 0 })).total, "message");
  const ends = new Map([[`The current story (${await size(newest)})`, newest]]);
  if (end !== newest) ends.set(`The branch being read (${await size(end)})`, end);
  const explanation = "A SillyTavern chat file holds one branch, from its start to its end.";
  const choice = hasForks ? await ask("Export which branch?", explanation, [...ends.keys()]) : [...ends.keys()][0];
  if (choice) await download(path`sessions/${id}/export?node=${ends.get(choice)}`);
}

/** @type {(session: Dict) => Promise<void>} */
async function remove({ id, message_count: messages }) {
  const effect = `Its ${count(messages, "message")}, state, pins and chapters are erased for good. A chat client that goes on begins a new Session from its own copy.`;
  if (!(await ask("Delete this Session?", effect, ["Delete"]))) return;
  const leaveFor = pageExit();
  await send(path`sessions/${id}`, { method: "DELETE" });
  await leaveFor("#/sessions");
}

/** @type {import("../shell/router.js").Page} */
export async function sessionPage(id) {
  const session = await api(path`sessions/${id}/summary`);
  const reading = { end: session.newest };
  /** @type {number | undefined} */
  let inspected;
  const inspect = (/** @type {number} */ node) => {
    inspected = node;
    views.choose("Turns");
  };
  const views = tabs(
    {
      Story: () => storyView(session, reading, inspect),
      Turns: () => turnsView(session, inspected),
      State: () => stateEditor(session),
      Memory: () => memoryView(session),
    },
    { mayLeave },
  );
  return [
    heading(
      session.title || session.profile,
      h(
        "a",
        { class: "button primary", href: session.stage_url, target: "_blank", rel: "noreferrer" },
        "Open the stage",
      ),
      action("Rename", () => rename(session)),
      await giveButton({ session: id }),
      action("Export", () => exportBranch(session, reading.end)),
      action("Delete", () => remove(session), { class: "danger" }),
    ),
    note(
      h("a", { href: path`#/profiles/${session.profile}` }, session.profile),
      `, ${session.player ? `${session.player}’s, ` : ""}begun ${when(session.made_ms)}. To go on in another chat, send `,
      h("code", {}, `/rp resume ${id}`),
    ),
    session.turn_count > 0 && figures(session.totals),
    session.turn_count > 0 &&
      session.totals.cost === null &&
      note("Give the provider its prices to see what this costs."),
    views.element,
  ];
}
