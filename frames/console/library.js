// The list of everything imported.

import { emptyState, fill, h } from "../common/dom.js";
import { api, path } from "./api.js";
import { uploadAll } from "./uploads.js";
import { heading, picture } from "./widgets.js";

/** @typedef {Record<string, any>} Item */

const KINDS = { book: "World books", preset: "Presets", regex: "Regex packs", script: "Scripts", chat: "Chats" };

/** @type {(item: Item) => string} */
function size({ entries, rules, bytes }) {
  if (entries) return `${entries} lore ${entries === 1 ? "entry" : "entries"}`;
  return rules ? `${rules} ${rules === 1 ? "rule" : "rules"}` : `${Math.ceil(bytes / 1024)} KB`;
}

/** @type {(item: Item) => HTMLElement} */
function tile(item) {
  const caption = h("div", {}, h("div", { class: "clip" }, item.name), h("div", { class: "muted" }, size(item)));
  return h("a", { class: "tile panel", href: path`#/library/${item.id}` }, picture(item), caption);
}

/** @type {(item: Item) => HTMLElement} */
const line = (item) =>
  h(
    "a",
    { class: "line panel row", href: path`#/library/${item.id}` },
    h("span", { class: "grow clip" }, item.name),
    h("span", { class: "muted" }, size(item)),
  );

export async function libraryPage() {
  /** @type {Item[]} */
  const items = (await api("library")).data;
  const links = new Map(items.map((item) => [item, item.kind === "card" ? tile(item) : line(item)]));
  const results = h("div", { class: "stack" });
  const list = (/** @type {string} */ query) => {
    const found = items.filter(({ id, name, tags }) =>
      [id, name, ...tags].join(" ").toLowerCase().includes(query.trim().toLowerCase()),
    );
    const group = (/** @type {[string, string]} */ [kind, title]) => {
      const own = found.filter((item) => item.kind === kind).map((item) => links.get(item));
      return (
        own.length > 0 &&
        h("section", {}, h("h2", {}, title), h("div", { class: kind === "card" ? "tiles" : "lines" }, own))
      );
    };
    const nothing =
      items.length > 0
        ? emptyState("Nothing matches", "Try a name or a tag.")
        : emptyState(
            "Your library is empty",
            "Drop cards, world books, presets, regex packs or chats anywhere on this page.",
          );
    fill(results, found.length > 0 ? Object.entries({ card: "Cards", ...KINDS }).map(group) : nothing);
  };
  list("");
  const chooser = h("input", {
    type: "file",
    multiple: true,
    hidden: true,
    onchange: () => uploadAll(chooser.files ?? []),
  });
  const search = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search the library",
    oninput: () => list(search.value),
  });
  return [
    heading("Library", search, chooser, h("button", { class: "primary", onclick: () => chooser.click() }, "Add files")),
    results,
  ];
}
