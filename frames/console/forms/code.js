// Long text in an editor: prose with macros, code or JSON, and the difference between two documents.

import { h } from "../../common/dom.js";
import { editorHost } from "./codemirror.js";
import { labelled } from "./fields.js";

/** @typedef {import("./binding.js").Binding} Binding */
/** @typedef {import("./codemirror.js").Library} Library */
/** @typedef {"prose" | "code" | "json"} Syntax */

/** @type {(library: Library) => import("./codemirror.js").Extension} */
function macroColours({ Decoration, MatchDecorator, ViewPlugin }) {
  const matcher = new MatchDecorator({
    regexp: /\{\{[^{}]*\}\}|<%[-=_#]?|[-_]?%>/g,
    decoration: ([text]) => Decoration.mark({ class: text.startsWith("{") ? "macro" : "template" }),
  });
  return ViewPlugin.define(
    (view) => ({
      marks: matcher.createDeco(view),
      update(/** @type {import("@codemirror/view").ViewUpdate} */ update) {
        this.marks = matcher.updateDeco(update, this.marks);
      },
    }),
    { decorations: ({ marks }) => marks },
  );
}

/** @type {(label: string, binding: Binding, options?: {hint?: string, syntax?: Syntax}) => HTMLElement} */
export function codeField(label, binding, { hint, syntax = "prose" } = {}) {
  const doc = String(binding.get() ?? "");
  const lineBreak = doc.includes("\r\n") ? "\r\n" : "\n";
  const host = editorHost(label, (library) => ({
    doc,
    extensions: [
      library.history(),
      library.keymap.of([...library.defaultKeymap, ...library.historyKeymap, ...library.searchKeymap]),
      library.EditorView.contentAttributes.of({ spellcheck: String(syntax === "prose") }),
      syntax === "json"
        ? [library.json(), library.syntaxHighlighting(library.classHighlighter)]
        : macroColours(library),
      library.EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) binding.set(state.doc.sliceString(0, state.doc.length, lineBreak));
      }),
    ],
  }));
  host.classList.add(syntax);
  return labelled(label, host, hint);
}

/**
 * An object as JSON. Text that is not an object is reported, and stops its form from being saved.
 * @type {(label: string, binding: Binding, hint?: string) => HTMLElement}
 */
export function jsonField(label, binding, hint) {
  const fault = h("p", { class: "error", role: "status" });
  const set = (/** @type {string} */ text) => {
    try {
      const value = JSON.parse(text);
      if (typeof value !== "object" || value === null) throw new Error("it must be an object or a list");
      fault.textContent = "";
      binding.set(value);
    } catch (error) {
      fault.textContent = `This is not valid JSON: ${/** @type {Error} */ (error).message}`;
    }
    fault.classList.toggle("blocks-saving", fault.textContent !== "");
  };
  const get = () => JSON.stringify(binding.get(), null, 2);
  return h("div", {}, codeField(label, { get, set }, { hint, syntax: "json" }), fault);
}

/** @type {(before: unknown, after: unknown) => HTMLElement} As YAML, in which a text keeps its lines. */
export function differenceView(before, after) {
  const host = editorHost("Differences", ({ EditorState, toYaml, unifiedMergeView }) => {
    const text = (/** @type {unknown} */ value) => toYaml(value, { lineWidth: 0, aliasDuplicateObjects: false });
    const merge = unifiedMergeView({
      original: text(before),
      mergeControls: false,
      collapseUnchanged: { margin: 2 },
      diffConfig: { scanLimit: 5_000, timeout: 500 },
    });
    return { doc: text(after), extensions: [EditorState.readOnly.of(true), merge] };
  });
  host.classList.add("code");
  return host;
}
