// Fields that are typed into.

import type { InputHTMLAttributes, TextareaHTMLAttributes } from "preact";
import { Field, type Labelled } from "./layout.tsx";
import { useTypedText } from "./typed-text.ts";

type Own = "value" | "onChange" | "onInput" | "label" | "role";
type InputProps = Labelled & Omit<InputHTMLAttributes<HTMLInputElement>, Own>;

/** One line of text. */
export function TextField({
  label,
  hint,
  value,
  onChange,
  ...input
}: InputProps & { value: string | null | undefined; onChange: (text: string) => void }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <input
          {...(input as InputHTMLAttributes<HTMLInputElement>)}
          {...control}
          value={value ?? ""}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

const showOptional = (value: string | number | null) => String(value ?? "");

/** One line of text, without the spaces around it. Empty is null. */
export function OptionalTextField({
  value,
  onChange,
  ...field
}: InputProps & { value: string | null | undefined; onChange: (text: string | null) => void }) {
  const [text, noteTyped] = useTypedText(value || null, showOptional);
  function type(typed: string) {
    const meaning = typed.trim() || null;
    noteTyped(typed, meaning);
    onChange(meaning);
  }
  return <TextField {...field} value={text} onChange={type} />;
}

type NumberChange =
  | { required: true; onChange: (number: number) => void }
  | { required?: false; onChange: (number: number | null) => void };

/** A number. Empty is null, unless the field is required: then the value stays, and the form cannot be sent. */
export function NumberField(props: Omit<InputProps, "required"> & { value: number | null | undefined } & NumberChange) {
  const value = props.value ?? null;
  const [text, noteTyped] = useTypedText(value, showOptional);
  function type(typed: string) {
    if (typed !== "") {
      noteTyped(typed, Number(typed));
      props.onChange(Number(typed));
    } else if (props.required) {
      noteTyped(typed, value);
    } else {
      noteTyped(typed, null);
      props.onChange(null);
    }
  }
  return <TextField type="number" step="any" {...props} value={text} onChange={type} />;
}

/** A comma inside a /pattern/ or a {{macro}} does not end a word. */
const WORD = /\s*\/(?:\\.|[^\\/])+\/[a-z]*\s*(?=[,，]|$)|(?:\{\{.*?\}\}|[^,，])+/;

const showWords = (words: readonly string[]) => words.join(", ");

/** A list, written with commas. */
export function WordsField({
  value,
  onChange,
  ...field
}: InputProps & { value: readonly string[] | null | undefined; onChange: (words: string[]) => void }) {
  const [text, noteTyped] = useTypedText(value ?? [], showWords);
  function type(typed: string) {
    const words = splitWords(typed, value ?? []);
    noteTyped(typed, words);
    onChange(words);
  }
  return <TextField {...field} value={text} onChange={type} />;
}

/** Returns the words of `text`. One of `known` stays whole even if it holds a comma, as another program may allow. */
function splitWords(text: string, known: readonly string[]): string[] {
  const words: string[] = [];
  let rest = text;
  while ((rest = rest.replace(/^[\s,，]+/, ""))) {
    const whole = known.find((word) => word && rest.startsWith(word) && /^\s*([,，]|$)/.test(rest.slice(word.length)));
    const word = whole ?? rest.match(WORD)?.[0] ?? rest;
    words.push(word.trim());
    rest = rest.slice(word.length);
  }
  return words;
}

/** A few lines of plain text. */
export function TextAreaField({
  label,
  hint,
  value,
  onChange,
  ...area
}: Labelled &
  Omit<TextareaHTMLAttributes<HTMLTextAreaElement>, Own> & {
    value: string | null | undefined;
    onChange: (text: string) => void;
  }) {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <textarea
          rows={3}
          {...area}
          {...control}
          value={value ?? ""}
          onInput={(event) => onChange(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}
