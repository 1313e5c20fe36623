// CodeMirror, set up for the console. It is large, so it is imported only when a page needs it.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { syntaxHighlighting } from "@codemirror/language";
import { unifiedMergeView } from "@codemirror/merge";
import { searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  keymap,
  lineNumbers,
  MatchDecorator,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { stringify as toYaml } from "yaml";
import { t } from "../shell/index.ts";

export type Syntax = "prose" | "code" | "json";

export interface TextEditor {
  /** Shows `text`, unless that is what was last typed. */
  show(text: string): void;
  describe(label: string, hint: string | undefined): void;
  destroy(): void;
}

const tint = (colour: string) => `color-mix(in srgb, var(${colour}) 16%, transparent)`;

const THEME = EditorView.theme({
  "&": { maxHeight: "var(--editor-height, 26rem)", fontSize: "var(--editor-font, 1rem)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--editor-family, inherit)", lineHeight: "1.5", overflow: "auto" },
  ".cm-content": { padding: "0.45rem 0", minHeight: "3.9rem", caretColor: "var(--text)" },
  ".cm-line": { padding: "0 0.8rem" },
  ".cm-panels, .cm-gutters": { background: "var(--sunken)", color: "inherit", border: "0" },
  ".cm-button, .cm-textfield": { background: "var(--panel)", color: "inherit" },
  ".macro, .tok-propertyName": { color: "var(--accent)" },
  ".template, .tok-number, .tok-bool": { color: "var(--warm)" },
  ".macro": { background: "var(--accent-soft)", borderRadius: "3px" },
  ".cm-collapsedLines": { background: "var(--sunken) !important", color: "var(--muted) !important" },
  // Few fonts have the zigzag that CodeMirror draws here.
  ".cm-collapsedLines::before, .cm-collapsedLines::after": { display: "none" },
  ".cm-deletedChunk": { padding: "0 0.8rem !important" },
  ".cm-deletedChunk, .cm-deletedText": { background: `${tint("--danger")} !important` },
  ".cm-changedLine, .cm-changedText": { background: `${tint("--good")} !important` },
});

const macros = new MatchDecorator({
  regexp: /\{\{[^{}]*\}\}|<%[-=_#]?|[-_]?%>/g,
  decoration: ([text]) => Decoration.mark({ class: text.startsWith("{") ? "macro" : "template" }),
});

const macroColours = ViewPlugin.define(
  (view) => ({
    marks: macros.createDeco(view),
    update(update: ViewUpdate) {
      this.marks = macros.updateDeco(update, this.marks);
    },
  }),
  { decorations: ({ marks }) => marks },
);

/** Marks a change that the user did not type. */
const fromOutside = Annotation.define<true>();

/** Returns CodeMirror's own words, in the page's language. */
function phrases(): Extension {
  return EditorState.phrases.of({
    Find: t("form-find"),
    Replace: t("form-replace-with"),
    next: t("form-find-next"),
    previous: t("form-find-previous"),
    all: t("form-find-all"),
    "match case": t("form-find-case"),
    regexp: t("form-find-pattern"),
    "by word": t("form-find-word"),
    replace: t("form-replace"),
    "replace all": t("form-replace-all"),
    close: t("form-find-close"),
    "$ unchanged lines": t("form-unchanged-lines", { count: "$" }),
  });
}

/** In a shadow root CodeMirror adopts its style sheet. Elsewhere it writes a `<style>`, which the page's policy forbids. */
function createView(host: HTMLElement, doc: string, extensions: Extension[]): EditorView {
  const root = host.shadowRoot ?? host.attachShadow({ mode: "open", delegatesFocus: true });
  return new EditorView({
    root,
    parent: root,
    doc,
    extensions: [THEME, EditorView.lineWrapping, phrases(), extensions],
  });
}

/** Makes `host` an editor of `text`. */
export function editText(host: HTMLElement, text: string, syntax: Syntax, onType: (text: string) => void): TextEditor {
  let current = text;
  const description = new Compartment();

  function report({ docChanged, state, transactions }: ViewUpdate) {
    if (!docChanged || transactions.some((transaction) => transaction.annotation(fromOutside))) return;
    current = state.doc.sliceString(0, state.doc.length, current.includes("\r\n") ? "\r\n" : "\n");
    onType(current);
  }

  const view = createView(host, text, [
    history(),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    description.of([]),
    EditorView.contentAttributes.of({ spellcheck: String(syntax === "prose"), tabindex: "0" }),
    syntax === "json" ? [json(), lineNumbers(), syntaxHighlighting(classHighlighter)] : macroColours,
    EditorView.updateListener.of(report),
  ]);

  return {
    show(next) {
      if (next === current) return;
      current = next;
      const doc = view.state.toText(next);
      view.dispatch({
        changes: { from: 0, to: view.state.doc.length, insert: doc },
        selection: { anchor: Math.min(view.state.selection.main.head, doc.length) },
        annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
      });
    },
    describe(label, hint) {
      const attributes = { "aria-label": label, ...(hint && { "aria-description": hint }) };
      view.dispatch({ effects: description.reconfigure(EditorView.contentAttributes.of(attributes)) });
    },
    destroy: () => view.destroy(),
  };
}

/** Makes `host` show how `after` differs from `before`, as YAML, in which a text keeps its lines. */
export function showDifference(host: HTMLElement, before: unknown, after: unknown): { destroy(): void } {
  const text = (value: unknown) => toYaml(value, { lineWidth: 0, aliasDuplicateObjects: false });
  return createView(host, text(after), [
    EditorState.readOnly.of(true),
    EditorView.contentAttributes.of({ "aria-label": t("form-differences"), tabindex: "0" }),
    unifiedMergeView({
      original: text(before),
      mergeControls: false,
      collapseUnchanged: { margin: 2 },
      diffConfig: { scanLimit: 5_000, timeout: 500 },
    }),
  ]);
}
