// A Session's pins and chapters.

import { h } from "../../common/dom.js";
import { binder } from "../forms/binding.js";
import { codeField } from "../forms/code.js";
import { textsEditor } from "../forms/list-editor.js";
import { api, path } from "../shell/api.js";
import { count, money } from "../widgets/format.js";
import { folded, note, panel, stack } from "../widgets/layout.js";
import { sessionDraft } from "./changes.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {(memory: Dict) => Dict} */
const editablePart = ({ pins, summary, chapters }) => ({
  pins,
  summary: summary ?? "",
  chapters: chapters.map((/** @type {Dict} */ { start, end, text }) => ({ start, end, text })),
});

/** @type {(chapter: Dict) => string} */
const span = ({ start, end }) => `messages ${start + 1} to ${end}`;

/** @type {(memory: Dict) => HTMLElement} */
function overview({ cut, recall, chronicle, unembedded, failures, cost }) {
  const facts = [
    cut > 0 ? `The model no longer reads the first ${count(cut, "message")}.` : "The whole story still fits the model.",
    recall ? "Old passages are quoted when they matter." : "Quoting old passages is off.",
    chronicle ? "A chapter is written for each part that is cut." : "Writing chapters is off.",
    unembedded > 0 && `Yet to be indexed by meaning: ${count(unembedded, "passage")}.`,
    cost.calls > 0 &&
      `Memory has made ${count(cost.calls, "model call")}${cost.paid === null ? "" : `, which cost ${money(cost.paid)}`}.`,
  ];
  return stack(
    note(facts.filter(Boolean).join(" ")),
    failures.chronicle && h("p", { class: "error" }, `The last chapter could not be written: ${failures.chronicle}`),
    failures.embeddings && h("p", { class: "error" }, `Indexing by meaning failed: ${failures.embeddings}`),
  );
}

/** @type {(session: Dict) => Promise<HTMLElement>} */
export async function memoryView({ id }) {
  const route = path`sessions/${id}/memory`;
  const memory = await api(route);
  const value = editablePart(memory);
  const write = (/** @type {Dict} */ changed, /** @type {Dict} */ stored) => {
    const isCorrected = (/** @type {Dict} */ { text }, /** @type {number} */ index) =>
      text !== stored.chapters[index]?.text;
    const pins = changed.pins?.filter((/** @type {string} */ pin) => pin.trim());
    const corrected = changed.chapters?.filter(isCorrected);
    // An empty list would clear them all.
    const chapters = corrected?.length ? corrected : undefined;
    return api(route, { method: "PATCH", json: { ...changed, pins, chapters } });
  };
  const changes = sessionDraft({
    value,
    read: async () => editablePart(await api(route)),
    write,
    label: "Save the memory",
  });
  const at = binder(value, changes.touch);
  const chapterField = (/** @type {Dict} */ chapter, /** @type {number} */ index) =>
    codeField(`Chapter ${index + 1}: ${span(chapter)}`, binder(chapter, changes.touch)("text"));
  const waiting = (/** @type {Dict} */ chapter) =>
    folded(`Ready for the next cut: ${span(chapter)}`, () => h("div", { class: "text" }, chapter.text));
  return changes.form(
    overview(memory),
    panel(
      "Pins",
      note("Your own facts, which are in every prompt. In a chat, /rp remember adds one."),
      textsEditor(at("pins"), { noun: "pin", titleOf: (index) => `Pin ${index + 1}` }),
    ),
    panel(
      "Chapters",
      stack(
        note(
          value.chapters.length > 0
            ? "What the model reads in place of the story's beginning. Correct what is wrong."
            : "None is in use yet.",
        ),
        value.summary && codeField("The summary that came with the chat", at("summary")),
        value.chapters.map(chapterField),
        memory.waiting.map(waiting),
      ),
    ),
  );
}
