// One library item.

import { h } from "../common/dom.js";
import { api, download, path } from "./api.js";
import { grantsPanel } from "./grants.js";
import { action, connection, copyable, deleteButton, heading, panel, picture } from "./widgets.js";

/** @typedef {Record<string, any>} Dict */

const PAGE_SIZE = 25;
const FORMATS = { v2: "V2 JSON", v3: "V3 JSON", png: "PNG", charx: "CHARX" };

/** @type {(summary: string, content: string, note?: string) => HTMLElement} */
const folded = (summary, content, note) =>
  h(
    "details",
    {},
    h("summary", {}, summary, " ", note && h("span", { class: "muted" }, note)),
    h("div", { class: "text" }, content),
  );

/** @type {(title: string, things?: Dict[]) => HTMLElement | undefined} */
const switches = (title, things = []) =>
  things.length > 0
    ? panel(
        title,
        h(
          "ul",
          { class: "text" },
          things.map(({ name, enabled }) => h("li", { class: enabled ? "" : "muted" }, name, !enabled && " (off)")),
        ),
      )
    : undefined;

/** @type {(item: Dict) => HTMLElement} Nothing is fetched until it is opened. */
function lorePanel({ id, entries: total }) {
  const list = h("div");
  const more = action("Show more", async () => {
    const { data } = await api(path`library/${id}/entries?offset=${list.childElementCount}&limit=${PAGE_SIZE}`);
    const note = (/** @type {Dict} */ { enabled, constant, keys }) =>
      !enabled ? "off" : constant ? "always" : keys.join(", ");
    list.append(
      ...data.map((/** @type {Dict} */ entry) =>
        folded(entry.title || `Entry ${entry.uid}`, entry.content, note(entry)),
      ),
    );
    more.hidden = list.childElementCount >= total;
  });
  const ontoggle = () => list.childElementCount === 0 && more.click();
  return h("details", { class: "panel", ontoggle }, h("summary", {}, h("strong", {}, `Lore (${total})`)), list, more);
}

/** @param {string} id */
export async function itemPage(id) {
  const [item, profiles] = await Promise.all([api(path`library/${id}`), api("profiles")]);
  const { kind, details, parts, warnings, inert } = item;
  const profile = profiles.data.find((/** @type {Dict} */ { card }) => card === id)?.name;
  const notes = [...warnings, ...inert.map((/** @type {string} */ what) => `Kept, but has no effect: ${what}`)];
  const exports =
    kind === "card"
      ? Object.entries(FORMATS).map(([format, label]) =>
          action(label, () => download(path`library/${id}/export?format=${format}`)),
        )
      : [];
  const content = h(
    "div",
    { class: "stack" },
    profile && panel("Play", connection(profile), h("a", { href: path`#/profiles/${profile}` }, "Edit the profile")),
    kind === "chat" &&
      panel(
        "Continue this chat",
        h("p", {}, `${details.messages} messages. Pick the card's model in your chat client, and send:`),
        copyable("Command", `/rp resume ${id}`),
      ),
    details.creator_notes &&
      panel(
        details.creator ? `Notes by ${details.creator}` : "Creator's notes",
        h("div", { class: "text" }, details.creator_notes),
      ),
    !["book", "chat"].includes(kind) && (await grantsPanel(item)),
    details.greetings?.length > 0 &&
      panel(
        "Greetings",
        details.greetings.map((/** @type {string} */ text, /** @type {number} */ index) =>
          folded(
            `/rp start ${index + 1}`,
            text,
            text.startsWith("<") || text.startsWith("`") ? "" : `${text.slice(0, 60)}…`,
          ),
        ),
      ),
    item.entries > 0 && lorePanel(item),
    ...[switches("Modules", details.modules), switches("Regex rules", parts.rules), switches("Scripts", parts.scripts)],
    notes.length > 0 &&
      panel(
        "Import notes",
        h(
          "ul",
          { class: "muted" },
          notes.map((note) => h("li", {}, note)),
        ),
      ),
    panel(
      "Download",
      h(
        "div",
        { class: "row" },
        action("Original", () => download(path`library/${id}/original`)),
        exports,
      ),
    ),
  );
  return [
    heading(
      item.name,
      h("span", { class: "badge" }, kind),
      deleteButton(item.name, "Chats that use it keep working.", path`library/${id}`, "#/library"),
    ),
    kind === "card" ? h("div", { class: "columns with-picture" }, picture(item), content) : content,
  ];
}
