// One library item: how to play it, what it holds, and what may be wrong with it.

import { h } from "../../common/dom.js";
import { giveButton } from "../players/gifts.js";
import { playButton } from "../profiles/play.js";
import { connectPanel } from "../setup/connect.js";
import { api, download, listOf, path, send } from "../shell/api.js";
import { pageExit } from "../shell/router.js";
import { action, copyable, linkButton } from "../widgets/buttons.js";
import { count, sentence, when } from "../widgets/format.js";
import { bullets, folded, heading, note, panel, row, stack } from "../widgets/layout.js";
import { longList, pagedList } from "../widgets/long-list.js";
import { deleteItem } from "./deletion.js";
import { findingsList, otherWarnings } from "./findings.js";
import { grantsPanel } from "./grants.js";
import { KINDS, sizeOf } from "./kinds.js";
import { itemLine } from "./listing.js";
import { picture } from "./picture.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

const PORTRAIT_WIDTH = 640;
const CARD_FORMATS = { png: "PNG", charx: "CHARX", v3: "V3 JSON", v2: "V2 JSON" };

/** @type {(title: string, text?: string) => HTMLElement | false} */
const textPanel = (title, text) => Boolean(text) && panel(title, h("div", { class: "text" }, text));

/** @type {(title: string, things?: Dict[]) => HTMLElement | false} */
function switchesPanel(title, things = []) {
  const lines = () =>
    bullets(things.map(({ name, enabled }) => (enabled ? name : h("span", { class: "muted" }, `${name} (off)`))));
  return things.length > 0 && folded(`${title} (${things.length})`, lines);
}

/** @type {(item: Dict) => HTMLElement | false} */
function loreList({ id, entries: total }) {
  const entry = (/** @type {Dict} */ { uid, title, enabled, constant, keys, content }) => {
    const wakes = constant ? "constant" : keys.join(", ");
    const summary = [title || `Entry ${uid}`, " ", h("span", { class: "muted" }, enabled ? wakes : "off")];
    return folded(summary, () => h("div", { class: "text" }, content));
  };
  const next = async (/** @type {number} */ offset, /** @type {number} */ limit) =>
    (await listOf(path`library/${id}/entries?offset=${offset}&limit=${limit}`)).map(entry);
  return total > 0 && folded(`Lore (${total})`, () => pagedList("indented", next));
}

/** @type {(item: Dict) => HTMLElement | false} */
function contentsPanel(item) {
  const { greetings = [], modules } = item.details;
  const greeting = (/** @type {string} */ text, /** @type {number} */ index) => [
    h("code", {}, `/rp start ${index + 1}`),
    h("div", { class: "text" }, text),
  ];
  const lists = [
    greetings.length > 0 && folded(`Greetings (${greetings.length})`, () => greetings.flatMap(greeting)),
    loreList(item),
    switchesPanel("Modules", modules),
    switchesPanel("Regex rules", item.parts.rules),
    switchesPanel("Scripts", item.parts.scripts),
  ];
  return lists.some(Boolean) && panel("Contents", lists);
}

/** @type {(item: Dict) => HTMLElement | false} */
function notesPanel(item) {
  const { findings, inert } = item;
  const warnings = otherWarnings(item);
  return (
    findings.length + warnings.length + inert.length > 0 &&
    panel(
      "Worth knowing",
      findings.length > 0 && findingsList(findings),
      warnings.length > 0 && bullets(warnings.map(sentence)),
      inert.length > 0 && folded(`Kept, but with no effect here (${inert.length})`, () => bullets(inert)),
    )
  );
}

/** @type {(item: Dict) => HTMLElement} */
function profilesPanel({ id, kind, profiles }) {
  const link = (/** @type {string} */ name) => h("a", { class: "button", href: path`#/profiles/${name}` }, name);
  const advice =
    kind === "card"
      ? [
          note("A profile chooses the preset, books, persona and settings that this card plays with."),
          row(linkButton("New profile", path`#/new-profile/${id}`)),
        ]
      : [
          note(
            "To use it, add it to a ",
            h("a", { href: "#/profiles" }, "profile"),
            ", or to the ",
            h("a", { href: "#/defaults" }, "defaults"),
            " for all of them.",
          ),
        ];
  return panel(
    `In ${count(profiles.length, "profile")}`,
    stack(profiles.length > 0 && longList("row", profiles, link), advice),
  );
}

/** @type {(item: Dict) => HTMLElement} */
function downloadPanel({ id, kind, container, filename, saved_ms: saved }) {
  const otherFormats = container === "json" || kind === "chat" ? {} : { json: "JSON" };
  const formats = kind === "card" ? CARD_FORMATS : otherFormats;
  return panel(
    "Download",
    note([filename, `saved ${when(saved)}`].filter(Boolean).join(", ")),
    row(
      action("As stored", () => download(path`library/${id}/original`)),
      Object.entries(formats).map(([format, label]) =>
        action(label, () => download(path`library/${id}/export?format=${format}`)),
      ),
    ),
  );
}

/** @type {(item: Dict) => HTMLElement} */
const resumePanel = ({ id, profile }) =>
  panel(
    "Continue this chat",
    note(`Pick ${profile ? "this" : "the card's"} model in your chat client, and send the command.`),
    profile && copyable("Model", profile),
    copyable("Command", `/rp resume ${id}`),
  );

/** @type {(profile: string) => Promise<HTMLElement | undefined>} */
async function chatsPanel(profile) {
  const next = async (/** @type {number} */ offset, /** @type {number} */ limit) =>
    (await listOf(path`library?kind=chat&profile=${profile}&offset=${offset}&limit=${limit}`)).map(itemLine);
  const list = await pagedList("lines", next);
  return list && panel("Chats that you brought", h("div", { class: "scrolls" }, list));
}

/** @type {(item: Dict) => Promise<string | undefined>} The one of the card's name, unless that now plays another card. */
async function profileOf({ id }) {
  const names = (await listOf(path`profiles?card=${id}`)).filter(({ card }) => card === id).map(({ name }) => name);
  return names.includes(id) ? id : names[0];
}

/** @type {(item: Dict) => Promise<void>} A player edits a shared item as a copy of their own. */
async function copyItem({ id, filename }) {
  const leaveFor = pageExit();
  const body = await (await send(path`library/${id}/original`)).blob();
  const copy = await api(path`library?filename=${filename}`, { method: "POST", body });
  await leaveFor(path`#/edit/${copy.id}`);
}

/** @type {import("../shell/router.js").Page} */
export async function itemPage(id) {
  const item = await api(path`library/${id}`);
  const { kind, details } = item;
  const profile = kind === "card" ? await profileOf(item) : undefined;
  const [connection, chats, grants] = await Promise.all([
    profile && connectPanel(profile),
    profile && chatsPanel(profile),
    !["book", "chat", "persona"].includes(kind) && grantsPanel(item),
  ]);
  const content = stack(
    textPanel(details.creator ? `Notes by ${details.creator}` : "The creator's notes", details.creator_notes),
    kind === "persona" && textPanel("Description", details.description),
    connection,
    notesPanel(item),
    contentsPanel(item),
    kind === "chat" ? resumePanel(item) : profilesPanel(item),
    chats,
    grants,
    downloadPanel(item),
  );
  return [
    heading(
      item.name,
      profile && playButton(profile),
      ["chat", "persona"].includes(kind) && (await giveButton({ item: id })),
      !item.shared && kind !== "chat" && linkButton("Edit", path`#/edit/${id}`),
      item.shared
        ? action("Make my own copy", () => copyItem(item))
        : action("Delete", () => deleteItem(item), { class: "danger" }),
    ),
    note(
      [KINDS[kind].noun, id, item.shared && "shared by the host", sizeOf(item), ...item.tags]
        .filter(Boolean)
        .join(" · "),
    ),
    kind === "card" ? h("div", { class: "columns with-picture" }, picture(item, PORTRAIT_WIDTH), content) : content,
  ];
}
