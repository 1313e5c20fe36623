// What an item may load from outside.

import { ask, toast } from "../../common/dialogs.js";
import { h } from "../../common/dom.js";
import { fieldGroup, flagField } from "../forms/fields.js";
import { api, path } from "../shell/api.js";
import { isPlayer } from "../shell/role.js";
import { action } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";
import { bullets, note, panel, row } from "../widgets/layout.js";

/** @typedef {{script: string, class: string, origin: string, approved: boolean}} Grant */
/** @typedef {{compatibility_mode: boolean, grants: Grant[]}} Decisions */

const CLASSES = {
  script: "Code",
  style: "Styles",
  font: "Fonts",
  image: "Images",
  media: "Audio and video",
  frame: "Embedded pages",
  connect: "Data connections",
};
const WARNING =
  "The card may then load and run anything from any HTTPS site, inside its frames. Use it only for cards you trust.";

/** @type {(decisions: Decisions) => HTMLElement | false} What a player sees, who cannot decide. */
function waitingPanel({ grants, compatibility_mode: isAllAllowed }) {
  const origins = new Set(grants.filter(({ approved }) => !approved).map(({ origin }) => origin));
  return (
    origins.size > 0 &&
    !isAllAllowed &&
    panel("Other sites", note("It asks for these, which only the host can approve:"), bullets([...origins]))
  );
}

/**
 * @param {import("../shell/api.js").Dict} item
 * @param {string} [owner] The player whose item the admin is looking at.
 */
export async function grantsPanel({ id, parts }, owner) {
  const route = path`library/${id}/grants` + (owner ? path`?player=${owner}` : "");
  const body = h("div", { class: "stack" });
  /** @type {Decisions} */
  let stored = await api(route);
  if (isPlayer) return waitingPanel(stored);

  /** @param {Partial<Decisions>} json */
  async function decide(json) {
    try {
      stored = await api(route, { method: "PATCH", json });
    } catch (error) {
      toast(error);
    }
    // After a failure this puts the box back, so that nothing looks done that is not.
    show();
  }

  /** @param {Grant} grant */
  function grantBox(grant) {
    const script =
      parts.scripts.find((/** @type {{id: string}} */ { id }) => id === grant.script)?.name ?? grant.script;
    const label = [h("code", {}, grant.origin), script && h("span", { class: "muted" }, ` for the script ${script}`)];
    return flagField(label, {
      get: () => grant.approved,
      set: (approved) => decide({ grants: [{ ...grant, approved }] }),
    });
  }

  /** @param {boolean} isWanted */
  async function setMode(isWanted) {
    await decide({ compatibility_mode: isWanted && (await ask("Allow every site?", WARNING, ["Turn on"])) !== null });
  }

  function show() {
    const { grants } = stored;
    const groups = Object.entries(CLASSES).map(([name, title]) => {
      const own = grants.filter((grant) => grant.class === name);
      return own.length > 0 && fieldGroup(title, own.map(grantBox));
    });
    const approveAll = () => decide({ grants: grants.map((grant) => ({ ...grant, approved: true })) });
    refill(
      body,
      note(
        grants.length > 0
          ? "An approved site can see that you play, and code from it can read this card's chats."
          : "It asks for nothing from other sites.",
      ),
      groups,
      grants.some(({ approved }) => !approved) && row(action("Approve all", approveAll)),
      flagField("Compatibility mode: allow every HTTPS site", { get: () => stored.compatibility_mode, set: setMode }),
    );
  }

  show();
  return panel("Other sites", body);
}
