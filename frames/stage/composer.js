// The input box, and playing a turn from the stage.

import { toast } from "../common/dialogs.js";
import { find } from "../common/dom.js";
import { story } from "./story.js";

/** @type {HTMLTextAreaElement} */
const input = find("#input");
/** @type {AbortController | null} */
let playing = null;

export const composer = {
  /** @param {string} text */
  fill(text) {
    input.value = text;
  },

  /** With an empty box, asks again for a reply that failed. */
  async send() {
    const text = input.value.trim();
    if (playing || (!text && story.view.messages.at(-1)?.role !== "user")) return;
    if (/^\/rp(\s|$)/i.test(text)) throw new Error("Commands work in your chat client, not on the stage.");
    if (text) await story.write("say", { role: "user", text });
    input.value = "";
    await composer.trigger();
  },

  async trigger() {
    if (playing) throw new Error("a reply is already being written");
    playing = new AbortController();
    [find("#send").hidden, find("#stop").hidden] = [true, false];
    try {
      await story.run("trigger", {}, playing.signal);
    } catch (error) {
      if (!playing.signal.aborted) toast(error);
    }
    playing = null;
    [find("#send").hidden, find("#stop").hidden] = [false, true];
  },
};

find("#stop").onclick = () => playing?.abort();
find("#composer").onsubmit = (/** @type {Event} */ event) => {
  event.preventDefault();
  composer.send().catch(toast);
};
input.onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  input.form?.requestSubmit();
};
