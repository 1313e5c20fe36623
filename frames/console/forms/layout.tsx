// A control's label and hint, and arranging fields.

import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

export interface Labelled {
  label: string;
  hint?: string;
}

/** What ties a control to its label and its hint. */
interface ControlProps {
  id: string;
  "aria-describedby"?: string;
}

export function Hint({ id, text }: { id?: string; text?: string }) {
  return text ? (
    <small class="hint" id={id}>
      {text}
    </small>
  ) : null;
}

/** A label above any control, and a hint below it. */
export function Field({
  label,
  hint,
  children,
}: Labelled & { children: (control: ControlProps) => ComponentChildren }) {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": hintId })}
      <Hint id={hintId} text={hint} />
    </div>
  );
}

/** Several controls under one label. */
export function FieldGroup({ label, hint, children }: Labelled & { children: ComponentChildren }) {
  const hintId = useId();
  return (
    <fieldset class="field" aria-describedby={hint ? hintId : undefined}>
      <legend>{label}</legend>
      {children}
      <Hint id={hintId} text={hint} />
    </fieldset>
  );
}

/** Fields side by side, where there is room. */
export function Fields({ dense, children }: { dense?: boolean; children: ComponentChildren }) {
  return <div class={dense ? "fields dense" : "fields"}>{children}</div>;
}
