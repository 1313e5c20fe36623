// CodeMirror, which is loaded when a page first needs it.

import { h } from "../../common/dom.js";

/**
 * @typedef {typeof import("@codemirror/view") & typeof import("@codemirror/state")
 *   & typeof import("@codemirror/commands") & typeof import("@codemirror/search") & typeof import("@codemirror/merge")
 *   & typeof import("@codemirror/language") & typeof import("@codemirror/lang-json")
 *   & Pick<typeof import("@lezer/highlight"), "classHighlighter">
 *   & {toYaml: typeof import("yaml").stringify}} Library What `bundle-libraries.js` puts in the bundle.
 */
/** @typedef {import("@codemirror/state").Extension} Extension */

const BUNDLE = "/admin/files/libraries/editor.js";
const NOT_LOADED = "The editor did not load. The proxy has stopped, or it was built without Node.js and npm.";
const tint = (/** @type {string} */ colour) => `color-mix(in srgb, var(${colour}) 18%, transparent)`;

const THEME = {
  "&": { maxHeight: "var(--editor-height, 26rem)", fontSize: "var(--editor-font)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--editor-family, inherit)", lineHeight: "1.5", overflow: "auto" },
  ".cm-content": { padding: "0.45rem 0", minHeight: "3.5rem", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 0.8rem" },
  ".cm-panels, .cm-gutters": { background: "var(--sunken)", color: "inherit", border: "0" },
  ".cm-button, .cm-textfield": { background: "var(--panel)", color: "inherit" },
  ".macro, .tok-propertyName": { color: "var(--accent)" },
  ".template, .tok-number, .tok-bool": { color: "var(--warm)" },
  ".macro": { background: tint("--accent"), borderRadius: "3px" },
  ".cm-collapsedLines": { background: "var(--sunken) !important", color: "var(--muted) !important" },
  ".cm-deletedChunk, .cm-deletedText": { background: `${tint("--danger")} !important` },
  ".cm-changedLine, .cm-changedText": { background: `${tint("--accent")} !important` },
};

/**
 * An element that becomes an editor. It has a shadow root because there CodeMirror adopts its style sheet, where
 * elsewhere it writes a `<style>`, which the page's policy forbids.
 * @param {string} label
 * @param {(library: Library) => {doc: string, extensions: Extension[]}} configure
 */
export function editorHost(label, configure) {
  const host = h("div", { class: "editor" });
  const root = host.attachShadow({ mode: "open", delegatesFocus: true });
  const mount = (/** @type {Library} */ library) => {
    const { EditorView } = library;
    const { doc, extensions } = configure(library);
    const shared = [
      EditorView.lineWrapping,
      EditorView.theme(THEME),
      EditorView.contentAttributes.of({ "aria-label": label }),
    ];
    new EditorView({ root, parent: root, doc, extensions: [shared, extensions] });
  };
  import(BUNDLE).then(mount, () => root.append(NOT_LOADED));
  return host;
}
