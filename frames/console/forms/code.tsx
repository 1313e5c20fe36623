// Long text in an editor: prose with macros, code or JSON, and the difference between two values.

import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { t } from "../shell/index.ts";
import { Blocker } from "./blockers.tsx";
import type { Syntax, TextEditor } from "./codemirror.ts";
import { TextAreaField } from "./inputs.tsx";
import { type Json, parseJson } from "./json.ts";
import { Hint, type Labelled } from "./layout.tsx";
import { useTypedText } from "./typed-text.ts";

type CodeMirror = typeof import("./codemirror.ts");

/** Kept so that later editors appear at once, with no jump in the page. */
let loaded: CodeMirror | undefined;

function useCodeMirror(): { codeMirror?: CodeMirror; hasFailed: boolean } {
  const [codeMirror, setCodeMirror] = useState(loaded);
  const [hasFailed, setHasFailed] = useState(false);
  useEffect(() => {
    import("./codemirror.ts").then(
      (module) => {
        loaded = module;
        setCodeMirror(module);
      },
      () => setHasFailed(true),
    );
  }, []);
  return { codeMirror, hasFailed };
}

interface CodeProps extends Labelled {
  value: string | null | undefined;
  onChange: (text: string) => void;
  syntax?: Syntax;
}

/** Long text, with its macros marked. It is a plain box if the editor cannot be loaded. */
export function CodeField({ label, hint, value, onChange, syntax = "prose" }: CodeProps) {
  const { codeMirror, hasFailed } = useCodeMirror();
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<TextEditor>();
  const text = value ?? "";
  const latest = useRef({ text, onChange });
  latest.current = { text, onChange };

  useLayoutEffect(() => {
    if (!codeMirror || !host.current) return;
    const made = codeMirror.editText(host.current, latest.current.text, syntax, (typed) =>
      latest.current.onChange(typed),
    );
    editor.current = made;
    return () => made.destroy();
  }, [codeMirror, syntax]);
  useLayoutEffect(() => editor.current?.describe(label, hint), [codeMirror, syntax, label, hint]);
  useLayoutEffect(() => editor.current?.show(text), [text]);

  if (hasFailed) return <TextAreaField label={label} hint={hint} value={value} onChange={onChange} rows={6} />;
  return (
    <div class="field">
      {/* A <label> cannot reach into the editor's shadow root, where the same words name the text box. */}
      <span class="label" aria-hidden="true" onClick={() => host.current?.focus()}>
        {label}
      </span>
      <div ref={host} class={`code-editor syntax-${syntax}`} />
      <Hint text={hint} />
    </div>
  );
}

const showJson = (value: unknown) => JSON.stringify(value, null, 2);

/** The reason is worded when it is drawn, since the language can change. */
function readJson(text: string): { value: Json } | { reason: () => string } {
  try {
    const value = parseJson(text);
    return typeof value === "object" && value !== null ? { value } : { reason: () => t("form-json-not-object") };
  } catch (error) {
    const line = /line (\d+)/.exec(String(error))?.[1];
    return { reason: () => (line ? t("form-json-invalid-at", { line }) : t("form-json-invalid")) };
  }
}

/** An object or a list, as JSON. Other text is reported, and stops the form from being saved. */
export function JsonField({
  value,
  onChange,
  ...field
}: Labelled & { value: unknown; onChange: (json: Json) => void }) {
  const shown = useMemo(() => value ?? {}, [value]);
  const [text, noteTyped] = useTypedText<unknown>(shown, showJson);
  const [wrong, setWrong] = useState<{ text: string; reason: () => string }>();

  function type(typed: string) {
    const read = readJson(typed);
    if ("reason" in read) {
      noteTyped(typed, shown);
      setWrong({ text: typed, reason: read.reason });
      return;
    }
    noteTyped(typed, read.value);
    onChange(read.value);
  }

  return (
    <div class="field">
      <CodeField {...field} syntax="json" value={text} onChange={type} />
      {wrong?.text === text && (
        <Blocker holdsText inBar={t("form-json-error-in", { reason: wrong.reason(), field: field.label })}>
          {wrong.reason()}
        </Blocker>
      )}
    </div>
  );
}

/** What only `before` has, in red, and what only `after` has, in green. */
export function Difference({ before, after }: { before: unknown; after: unknown }) {
  const { codeMirror, hasFailed } = useCodeMirror();
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!codeMirror || !host.current) return;
    const view = codeMirror.showDifference(host.current, before, after);
    return () => view.destroy();
  }, [codeMirror, before, after]);
  if (hasFailed) return <p class="error">{t("form-difference-not-loaded")}</p>;
  return <div ref={host} class="code-editor syntax-code difference" />;
}
