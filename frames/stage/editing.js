// The boxes in which messages are rewritten. What is typed in one stays until the player saves or discards it.

import { fill, h } from "../common/dom.js";
import { t } from "../common/words.js";
import { askOnce } from "./asking.js";
import { play } from "./play.js";
import { base, story } from "./story.js";

/**
 * @typedef {object} Edit
 * @property {number} node
 * @property {string} stored The message's text when the edit began.
 * @property {string} original What the box began with.
 * @property {string} text What it holds.
 */

const STORAGE_KEY = `${base} edits`;
/** @type {Map<number, Editor>} The open ones, by node. */
export const editors = new Map();

/** A phone may discard the tab, so edits outlive a reload. */
function remember() {
  const unsaved = [...editors.values()].filter((editor) => editor.isChanged);
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify(unsaved.map((editor) => editor.edit)));
}

class Editor {
  box = h("textarea");
  #warning = h("p", { class: "warning", role: "status" });
  #failure = h("p", { class: "problem error", role: "alert", hidden: true });
  /** @type {Promise<boolean> | undefined} */
  #saving;
  #save = h("button", { class: "primary", onclick: () => this.save() });
  #cancel = h("button", { onclick: () => this.close() });
  #hint = h("span", { class: "muted" });
  element = h(
    "div",
    { class: "editor" },
    this.#warning,
    this.box,
    this.#failure,
    h("div", { class: "row" }, this.#save, this.#cancel, this.#hint),
  );
  onClose = () => {};

  /** @param {Edit} edit */
  constructor(edit) {
    this.edit = edit;
    this.box.value = edit.text;
    this.box.oninput = () => {
      edit.text = this.box.value;
      remember();
    };
    this.box.onkeydown = ({ key, ctrlKey, metaKey, isComposing }) => {
      if (isComposing) return;
      if (key === "Enter" && (ctrlKey || metaKey)) this.save();
      if (key === "Escape" && !this.isChanged) this.close();
    };
    editors.set(edit.node, this);
  }

  get isChanged() {
    return this.edit.text !== this.edit.original;
  }

  /** Says what has become of its message since the edit began. */
  update() {
    const { messages, variables } = story.view;
    const message = messages.find(({ node }) => node === this.edit.node);
    const isOvertaken = message && message.text !== this.edit.stored;
    fill(this.#warning, !message && t("story-edit-stranded"), isOvertaken && t("story-edit-overtaken"));
    this.box.ariaLabel = t("story-edit-box");
    this.#save.textContent = t("story-save");
    this.#cancel.textContent = t(message ? "common-cancel" : "story-discard");
    this.#hint.textContent = variables.message.stat_data ? t("story-edit-hint") : "";
  }

  /** @returns {Promise<boolean>} Whether it was saved. If not, the box stays open and says why. */
  save() {
    this.#saving ??= this.#store().finally(() => (this.#saving = undefined));
    return this.#saving;
  }

  async #store() {
    const { node, text } = this.edit;
    // What was typed from here on would go with the box.
    this.box.readOnly = true;
    try {
      if (!text.trim()) throw new Error(t("story-edit-empty"));
      if (this.isChanged) play.noteNotices(await story.write("rewrite", { node, text }));
    } catch (error) {
      this.#failure.textContent = /** @type {Error} */ (error).message;
      this.#failure.hidden = false;
      this.box.readOnly = false;
      return false;
    }
    this.close();
    // If the proxy is out of reach by now, the header says so.
    await Promise.allSettled([story.refresh()]);
    play.show();
    return true;
  }

  close() {
    editors.delete(this.edit.node);
    remember();
    this.element.remove();
    this.onClose();
  }
}

/**
 * Returns a message's editor, which is opened with `text` if it is not open.
 * @param {import("./schemas.d.ts").StagedMessage} message
 * @param {string} text
 */
export function editorOf(message, text) {
  // A text box turns every line break into this one.
  const original = text.replace(/\r\n?/g, "\n");
  return (
    editors.get(message.node) ?? new Editor({ node: message.node, stored: message.text, original, text: original })
  );
}

/**
 * Asks what is to become of unsaved edits to messages that are about to leave the story.
 * @param {number[]} nodes
 * @returns {Promise<boolean>} Whether the move may go ahead.
 */
export async function settleEdits(nodes) {
  const unsaved = nodes.flatMap((node) => editors.get(node) ?? []).filter((editor) => editor.isChanged);
  if (unsaved.length === 0) return true;
  const [save, discard] = [t("story-save"), t("story-discard")];
  const answer = await askOnce(t("story-unsaved-title"), t("story-unsaved", { count: unsaved.length }), [
    save,
    discard,
  ]);
  if (answer === null) return false;
  for (const editor of unsaved) {
    if (answer === discard) editor.close();
    else if (!(await editor.save())) return false;
  }
  return true;
}

/** Asks about every unsaved edit, before a move that may leave the whole story. */
export const settleAllEdits = () => settleEdits(story.view.messages.map(({ node }) => node));

for (const edit of JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]")) new Editor(edit);
