// Editing an item, or making a new one.

import { toast } from "../../common/dialogs.js";
import { h } from "../../common/dom.js";
import { binder } from "../forms/binding.js";
import { jsonField } from "../forms/code.js";
import { draft, saveUnlessStale } from "../forms/draft.js";
import { fieldGroup, textField } from "../forms/fields.js";
import { KINDS } from "../library/kinds.js";
import { picture } from "../library/picture.js";
import { api, path, versioned } from "../shell/api.js";
import { pageExit } from "../shell/router.js";
import { fileButton, linkButton } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";
import { heading, note } from "../widgets/layout.js";
import { tabs } from "../widgets/tabs.js";
import { EDITORS, NAMED_OUTSIDE, placeOf } from "./kinds.js";
import { revisionsView } from "./revisions.js";
import { trialPane } from "./trial.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {import("./kinds.js").Editing} Editing */
/** @typedef {{item: Dict, version: string}} Stored The item as it was last loaded or saved. */

const SOURCE_HINT = "The whole file, with the fields that have no control of their own.";

/** @type {(stored: Stored) => HTMLElement} */
function portraitField(stored) {
  const box = h("div", { class: "row portrait" });
  const replace = async (/** @type {File[]} */ [body]) => {
    const headers = { "if-match": stored.version };
    const { value, version } = await versioned(path`library/${stored.item.id}/portrait`, {
      method: "PUT",
      body,
      headers,
    });
    Object.assign(stored, { item: value, version });
    show();
    toast("The portrait is saved");
  };
  const show = () =>
    refill(
      box,
      picture(stored.item, 160),
      fileButton("Choose a picture", { accept: "image/png,image/jpeg,image/webp,image/gif" }, replace),
    );
  show();
  return fieldGroup("Portrait", box);
}

/** @type {(stored: Stored, editing: Editing) => Promise<string | undefined>} */
function saveRevision(stored, { document, name }) {
  const route = path`library/${stored.item.id}`;
  const put = async (/** @type {string} */ expected) => {
    const query = NAMED_OUTSIDE.includes(stored.item.kind) ? path`?name=${name}` : "";
    const { value, version } = await versioned(route + query, {
      method: "PUT",
      json: document,
      headers: { "if-match": expected },
    });
    Object.assign(stored, { item: value, version });
    return `Saved as revision ${value.revision}. In a chat under way, send /rp reload.`;
  };
  return saveUnlessStale({ put, version: stored.version, value: document, load: () => versioned(`${route}/document`) });
}

/** @type {(editing: Editing) => Promise<string>} */
async function saveNew({ document, name }) {
  const leaveFor = pageExit();
  const { id } = await api(path`library?new=true&filename=${`${document.data?.name || document.name || name}.json`}`, {
    json: document,
  });
  await leaveFor(path`#/edit/${id}`);
  toast("Added to the library");
  return "Saved.";
}

/** @type {(kind: string, document: unknown, stored?: Stored) => HTMLElement} */
function editor(kind, document, stored) {
  /** @type {Editing} */
  const editing = {
    document,
    name: stored?.item.name ?? "",
    onChange() {
      changes.touch();
      trial.update();
    },
    portrait: () => (stored ? portraitField(stored) : note("Save the card, and then you can give it a portrait.")),
  };
  const changes = draft({
    read: () => [editing.name, editing.document],
    save: () => (stored ? saveRevision(stored, editing) : saveNew(editing)),
  });
  // Source replaces the document, so each section is bound to it anew.
  const titles = Object.keys(EDITORS[kind](editing));
  const sections = tabs(
    {
      ...Object.fromEntries(titles.map((title) => [title, () => EDITORS[kind](editing)[title]()])),
      Source: () => jsonField("JSON", binder(editing, editing.onChange)("document"), SOURCE_HINT),
      ...(stored && { Revisions: () => revisionsView(stored.item.id, () => editing.document) }),
    },
    { mayLeave: changes.mayRedraw },
  );
  const goTo = async (/** @type {Dict} */ { pointer }) => {
    if (!(await changes.mayRedraw())) return;
    const { section = "", index } = placeOf(pointer, editing.document);
    editing.opened = index;
    await sections.choose(titles.includes(section) ? section : (titles[0] ?? "Source"));
    editing.opened = undefined;
    sections.element.scrollIntoView();
  };
  const trial = trialPane(() => ({ document: editing.document, item: stored?.item.id }), goTo);
  const name =
    NAMED_OUTSIDE.includes(kind) && textField("Name", binder(editing, changes.touch)("name"), { required: true });
  return h(
    "div",
    { class: "columns editing" },
    changes.form(h("div", { class: "panel stack" }, name, sections.element)),
    trial.element,
  );
}

/** @type {import("../shell/router.js").Page} */
export async function editorPage(id) {
  const [item, { value, version }] = await Promise.all([
    api(path`library/${id}`),
    versioned(path`library/${id}/document`),
  ]);
  if (!Object.hasOwn(EDITORS, item.kind)) throw new Error("A chat has no editor. Resume it, and edit it as you play.");
  return [
    heading(`Edit ${item.name}`, linkButton("Done", path`#/library/${id}`)),
    editor(item.kind, value, { item, version }),
  ];
}

/** @type {import("../shell/router.js").Page} */
export async function newItemPage(kind) {
  const blank = await api(path`templates/${kind}`);
  return [heading(`New ${KINDS[kind].noun}`), note(KINDS[kind].about), editor(kind, blank)];
}
