// Modal questions.

import { type ComponentChildren, Fragment } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../common/words.js";
import { Store, useStore } from "../shell/store.ts";
import { Button } from "./buttons.tsx";

interface DialogProps {
  title: string;
  /** Called on Escape. */
  onClose: () => void;
  isWide?: boolean;
  children: ComponentChildren;
}

/** A modal dialog, which is open for as long as it is drawn. */
export function Dialog({ title, onClose, isWide, children }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    // Closing gives the focus back to what opened it.
    return () => element?.close();
  }, []);
  return (
    <dialog ref={dialog} class={isWide ? "wide" : undefined} aria-labelledby={titleId} onClose={() => onClose()}>
      <div class="stack">
        <h2 id={titleId}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

const shown = new Store<{ key: number; draw: () => ComponentChildren; dismiss: () => void }[]>([]);
let opened = 0;

/** Shows the `Dialog` that `draw` gives until it calls `close`, and returns what it was closed with. */
export function showDialog<Answer>(
  draw: (close: (answer?: Answer) => void) => ComponentChildren,
): Promise<Answer | undefined> {
  return new Promise((resolve) => {
    const key = ++opened;
    function close(answer?: Answer) {
      shown.set(shown.value.filter((dialog) => dialog.key !== key));
      resolve(answer);
    }
    shown.set([...shown.value, { key, draw: () => draw(close), dismiss: close }]);
  });
}

/** Draws the dialogs of `showDialog`. */
export function OpenDialogs() {
  return useStore(shown).map(({ key, draw }) => <Fragment key={key}>{draw()}</Fragment>);
}

/** Returns whether a dialog of `showDialog` waits for its answer. */
export const isAsking = () => shown.value.length > 0;

/** Closes every dialog of `showDialog` with no answer. */
export function dismissDialogs() {
  for (const { dismiss } of shown.value) dismiss();
}

interface Question {
  title: string;
  body?: ComponentChildren;
  isWide?: boolean;
}

interface Choice<Answer> {
  value: Answer;
  label: string;
  kind?: "primary" | "danger";
}

/** Asks for one of several choices, and returns nothing on Cancel. Cancel has the focus, so a stray Enter is safe. */
export function ask<const Answer>({ title, body, isWide, choices }: Question & { choices: Choice<Answer>[] }) {
  return showDialog<Answer>((close) => (
    <Dialog title={title} isWide={isWide} onClose={close}>
      {typeof body === "string" ? <p>{body}</p> : body}
      <div class="dialog-buttons">
        <Button autofocus onClick={() => close()}>
          {t("common-cancel")}
        </Button>
        {choices.map(({ value, label, kind }) => (
          <Button key={label} kind={kind} onClick={() => close(value)}>
            {label}
          </Button>
        ))}
      </div>
    </Dialog>
  ));
}

/** Asks whether to go ahead. `action` is the button's label. */
export async function confirm({
  action,
  isDangerous,
  ...question
}: Question & { action: string; isDangerous?: boolean }) {
  const kind = isDangerous ? "danger" : "primary";
  return (await ask({ ...question, choices: [{ value: true, label: action, kind }] })) ?? false;
}
