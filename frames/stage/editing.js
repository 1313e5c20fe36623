// Editing, hiding and deleting a message.

import { ask } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { iconButton } from "./icons.js";
import { play } from "./play.js";
import { story } from "./story.js";

/** @typedef {import("./schemas.d.ts").StagedMessage} StagedMessage */

/**
 * A box in which to rewrite a message. It stays open if saving fails, so that nothing is lost.
 * @param {StagedMessage} message
 * @param {() => void} close
 * @returns {HTMLElement}
 */
export function editor({ node, text }, close) {
  const box = h("textarea", { value: text, "aria-label": "Message text" });
  const failure = h("p", { class: "problem error", role: "alert", hidden: true });

  async function save() {
    try {
      if (!box.value.trim()) throw new Error("A message cannot be empty. Cancel, and delete it instead.");
      if (box.value !== text) play.noteSetbacks(await story.write("rewrite", { node, text: box.value }));
      await story.refresh();
      close();
      play.show();
    } catch (error) {
      failure.textContent = /** @type {Error} */ (error).message;
      failure.hidden = false;
    }
  }

  box.onkeydown = ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) save();
    if (key === "Escape" && box.value === text) close();
  };
  const hint = story.view.variables.message.stat_data && "An edit changes the text, never the game's state.";
  const buttons = h(
    "div",
    { class: "row" },
    h("button", { class: "primary", onclick: save }, "Save"),
    h("button", { onclick: close }, "Cancel"),
    h("span", { class: "muted" }, hint),
  );
  return h("div", { class: "editor" }, box, failure, buttons);
}

/** @type {(message: StagedMessage) => HTMLElement[]} Whether the model reads a message, and the button that changes that. */
export function hidingControls({ node, isHidden, canUnhide }) {
  if (!isHidden) return [iconButton("hide", "Hide from the model", () => play.act("hide", { node }))];
  const badge = h("span", { class: "badge", title: "The model does not read it." }, "hidden");
  return canUnhide ? [badge, iconButton("unhide", "Show to the model", () => play.act("unhide", { node }))] : [badge];
}

/** @param {StagedMessage} message Deleted if the player agrees. */
export async function deleteMessage({ node }) {
  const isLast = story.view.messages.at(-1)?.node === node;
  const effect = isLast
    ? "The story goes back to before it, and so does the game's state."
    : "The model will no longer see it. The game's state stays as it is.";
  if (!(await ask("Delete this message?", effect, ["Delete"]))) return;
  if (isLast) await play.act("takeBack", { node });
  else await play.act("rewrite", { node, text: null });
}
