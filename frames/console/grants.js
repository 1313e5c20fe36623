// What an item may load from outside.

import { ask, toast } from "../common/dialogs.js";
import { fill, h } from "../common/dom.js";
import { api, path } from "./api.js";
import { action, checkbox, panel } from "./widgets.js";

/** @typedef {{script: string, class: string, origin: string, approved: boolean}} Grant */

/** @type {Record<string, string>} */
const CLASSES = {
  script: "Code",
  style: "Styles",
  font: "Fonts",
  image: "Images",
  media: "Audio and video",
  frame: "Embedded pages",
  connect: "Data connections",
};

/** @param {Record<string, any>} item */
export async function grantsPanel({ id, parts }) {
  const route = path`library/${id}/grants`;
  const [list, mode] = [h("div"), h("div")];
  const decide = async (/** @type {object} */ json) => show(await api(route, { method: "PATCH", json }));

  /** @type {(grant: Grant) => HTMLElement} */
  function row(grant) {
    const script =
      parts.scripts.find((/** @type {{id: string}} */ script) => script.id === grant.script)?.name ?? grant.script;
    const onchange = (/** @type {any} */ { target }) =>
      api(route, { method: "PATCH", json: { grants: [{ ...grant, approved: target.checked }] } }).catch(toast);
    return checkbox(
      [h("code", {}, grant.origin), script && h("span", { class: "muted" }, ` for the script ${script}`)],
      { checked: grant.approved, onchange },
    );
  }

  /** @param {{compatibility_mode: boolean, grants: Grant[]}} answer */
  function show({ compatibility_mode: isOn, grants }) {
    const group = (/** @type {[string, string]} */ [name, title]) => {
      const own = grants.filter((grant) => grant.class === name);
      return own.length > 0 && h("fieldset", {}, h("legend", {}, title), own.map(row));
    };
    const approveAll = action("Approve all", () =>
      decide({ grants: grants.map((grant) => ({ ...grant, approved: true })) }),
    );
    const advice =
      grants.length > 0
        ? "An approved site can see that you play, and code from it can read this card's chats."
        : "It asks for nothing from other sites.";
    fill(
      list,
      h("p", { class: "muted" }, advice),
      Object.entries(CLASSES).map(group),
      grants.some(({ approved }) => !approved) && h("p", {}, approveAll),
    );
    const onchange = async () => {
      const warning =
        "The card may then load and run anything from any HTTPS site, inside its frames. Use it only for cards you trust.";
      await decide({
        compatibility_mode: !isOn && (await ask("Turn on compatibility mode?", warning, ["Turn on"])) !== null,
      }).catch(toast);
    };
    fill(mode, checkbox("Compatibility mode: allow every HTTPS site", { checked: isOn, onchange }));
  }

  show(await api(route));
  return panel("Outside resources", list, mode);
}
