// The library: one kind of item at a time, searched and paged by the proxy.

import { ask } from "../../common/dialogs.js";
import { emptyState, fill, h } from "../../common/dom.js";
import { choiceField } from "../forms/fields.js";
import { api, listOf, path, send } from "../shell/api.js";
import { refresh } from "../shell/router.js";
import { importFiles } from "../uploads/queue.js";
import { action, fileButton } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";
import { whenSettled } from "../widgets/latest.js";
import { heading, note } from "../widgets/layout.js";
import { pagedList, searchBox } from "../widgets/long-list.js";
import { KINDS } from "./kinds.js";
import { cardTile, itemLine } from "./listing.js";

const NEW_KINDS = { Card: "card", "World book": "book", Preset: "preset", Persona: "persona", "Regex pack": "regex" };

/** It outlives the page, so that the way back from an item leads to the same list. */
const view = { kind: "card", q: "", sort: "" };

async function chooseNew() {
  const choice = await ask("What do you want to make?", "", Object.keys(NEW_KINDS));
  if (choice) location.hash = `#/new/${Reflect.get(NEW_KINDS, choice)}`;
}

/** @type {(label: string, properties: Record<string, unknown>) => HTMLElement[]} */
const importButton = (label, properties) =>
  fileButton(label, properties, (files) =>
    importFiles(files.map((file) => ({ file, path: file.webkitRelativePath || file.name }))),
  );

function emptyLibrary() {
  const addSamples = async () => {
    await send("samples", { method: "POST" });
    await refresh();
  };
  return emptyState(
    "Your library is empty",
    "Drop a SillyTavern backup or data folder anywhere on this page, or single cards, world books, presets and chats.",
    h("br"),
    h("br"),
    action("Add two sample cards", addSamples),
  );
}

async function load() {
  const { kinds } = await api(path`library?q=${view.q}&limit=1`);
  const present = Object.keys(KINDS).filter((kind) => kinds[kind] > 0);
  const kind = present.includes(view.kind) ? view.kind : present[0];
  if (!kind) return { kinds, present, kind, list: undefined };
  const route = path`library?q=${view.q}&kind=${kind}` + (view.sort && `&sort=${view.sort}`);
  const next = async (/** @type {number} */ offset, /** @type {number} */ limit) =>
    (await listOf(`${route}&offset=${offset}&limit=${limit}`)).map(kind === "card" ? cardTile : itemLine);
  return { kinds, present, kind, list: await pagedList(kind === "card" ? "tiles" : "lines", next) };
}

/** @type {import("../shell/router.js").Page} */
export async function libraryPage() {
  const results = h("div", { class: "stack" });

  /** @param {Awaited<ReturnType<typeof load>>} found */
  function show({ kinds, present, kind, list }) {
    if (!list) {
      fill(results, view.q ? emptyState("Nothing matches", "Try a name, a creator or a tag.") : emptyLibrary());
      return;
    }
    const tab = (/** @type {string} */ own) =>
      h(
        "button",
        { role: "tab", ariaSelected: String(own === kind), onclick: () => change({ kind: own }) },
        `${KINDS[own].title} `,
        h("span", { class: "muted" }, kinds[own].toLocaleString()),
      );
    const order = choiceField("Order", { get: () => view.sort, set: (sort) => change({ sort }) }, [
      ["", "Newest first"],
      ["name", "By name"],
    ]);
    const about = h("div", { class: "row list-about" }, note(KINDS[kind].about), order);
    refill(results, h("div", { class: "tabs", role: "tablist" }, present.map(tab)), about, list);
  }

  const fail = (/** @type {Error} */ error) => fill(results, emptyState("The search failed", error.message));
  const reload = whenSettled(load, { show, fail, pauseMs: 120 });

  /** @param {Partial<typeof view>} changes */
  function change(changes) {
    Object.assign(view, changes);
    reload();
  }

  show(await load());
  return [
    heading(
      "Library",
      searchBox("Search the library", (q) => change({ q }), view.q),
      action("New", chooseNew),
      importButton("Add a folder", { webkitdirectory: true }),
      importButton("Add files", { multiple: true, class: "primary" }),
    ),
    results,
  ];
}
