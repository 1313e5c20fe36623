// Forms: labelled fields, lists that are edited, and saving.

import "./forms.css";
import "./lists.css";

export { Blocker } from "./blockers.tsx";
export { type Bound, member } from "./bound.ts";
export { ChoiceField, type Choices, SetField, SwitchField } from "./choices.tsx";
export { CodeField, Difference, JsonField } from "./code.tsx";
export type { Stored } from "./conflict.tsx";
export { FormDialog } from "./dialog.tsx";
export { type Draft, useDraft } from "./draft.ts";
export { DraftForm, Form, mayHideFields } from "./form.tsx";
export { NumberField, OptionalTextField, TextAreaField, TextField, WordsField } from "./inputs.tsx";
export { isObject, isSame, type Json, type JsonObject, parseJson } from "./json.ts";
export { FieldGroup, Fields } from "./layout.tsx";
export { ListEditor, TextsEditor } from "./list-editor.tsx";
export type { Caption } from "./list-member.tsx";
export { useTypedText } from "./typed-text.ts";
