// A form, with the bar that sends it.

import { Save } from "lucide-preact";
import { type ComponentChildren, Fragment } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { t, useUnsavedGuard } from "../shell/index.ts";
import { Button, confirm, isAsking } from "../widgets/index.ts";
import { AddBlocker, useBlockers } from "./blockers.tsx";
import type { Draft } from "./draft.ts";
import { type Submission, useSubmission } from "./submission.ts";

/** A browser cannot point at a wrong field while its section is folded. */
function unfoldAround({ target }: Event) {
  let fold = target instanceof Element ? target.closest("details") : null;
  for (; fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
}

function Status({ submission, children }: { submission: Submission; children?: string }) {
  return (
    <span class={submission.failure ? "form-status error" : "form-status"} role="status">
      {submission.failure ?? children}
    </span>
  );
}

interface FormProps {
  /** What it throws is shown beside the button. */
  onSubmit: () => unknown;
  submitLabel: string;
  /** What to say while `onSubmit` runs. */
  busyLabel?: string;
  /** Whether leaving the page would lose something. `onSubmit` may leave it all the same. */
  isDirty?: boolean;
  /** More buttons for the bar. */
  actions?: ComponentChildren;
  children: ComponentChildren;
}

/** A form for something that is not stored yet, or cannot be read back. */
export function Form({ onSubmit, submitLabel, busyLabel, isDirty = false, actions, children }: FormProps) {
  const blockers = useBlockers();
  const submission = useSubmission(onSubmit, blockers);
  const isSent = useRef(false);
  useUnsavedGuard(() => isDirty && !isSent.current);

  async function submit(event: Event) {
    event.preventDefault();
    if (submission.isBusy) return;
    isSent.current = true;
    if (!(await submission.submit())) isSent.current = false;
  }

  return (
    <form class="form" onSubmit={submit} onInvalidCapture={unfoldAround} onInput={() => (isSent.current = false)}>
      <AddBlocker.Provider value={blockers.add}>{children}</AddBlocker.Provider>
      <div class="form-bar">
        <Button type="submit" kind="primary" aria-busy={submission.isBusy}>
          {submitLabel}
        </Button>
        {actions}
        <Status submission={submission}>{submission.isBusy ? busyLabel : undefined}</Status>
      </div>
    </form>
  );
}

/** Returns the ref of a form that Ctrl+S sends, unless the focus is in another. */
function useSaveKey() {
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.key.toLowerCase() !== "s" || !(event.ctrlKey || event.metaKey) || event.shiftKey) return;
      event.preventDefault();
      const focused = document.activeElement?.closest("form, dialog");
      if (!focused || focused === form.current) form.current?.requestSubmit();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  return form;
}

interface DraftFormProps<Value> {
  draft: Draft<Value>;
  saveLabel?: string;
  children: ComponentChildren;
}

/** The form of a draft. Its bar stays in view, and it asks before changes are lost. */
export function DraftForm<Value>({ draft, saveLabel, children }: DraftFormProps<Value>) {
  const submission = useSubmission(draft.save, draft.blockers);
  const form = useSaveKey();
  const isSending = useRef(false);
  // A save may lead to another page. One that waits for an answer has stored nothing yet.
  useUnsavedGuard(() => draft.isDirty && (!isSending.current || isAsking()));
  useEffect(submission.clearFailure, [draft.value, draft.discards, draft.blockers.all.length]);

  async function submit(event: Event) {
    event.preventDefault();
    if (isSending.current) return;
    isSending.current = true;
    await submission.submit();
    isSending.current = false;
  }

  async function discard() {
    const question = {
      title: t("form-discard-title"),
      body: t("form-discard-effect"),
      action: t("form-discard-changes"),
    };
    if (await confirm({ ...question, isDangerous: true })) draft.discard();
  }

  const idleStatus = draft.isDirty ? t("form-unsaved") : draft.message;
  return (
    <form class="form" ref={form} onSubmit={submit} onInvalidCapture={unfoldAround}>
      <AddBlocker.Provider value={draft.blockers.add}>
        <Fragment key={draft.discards}>{children}</Fragment>
      </AddBlocker.Provider>
      <div class="form-bar save-bar">
        <Button type="submit" kind="primary" icon={Save} aria-busy={submission.isBusy}>
          {saveLabel ?? t("form-save")}
        </Button>
        <Status submission={submission}>{submission.isBusy ? t("form-saving") : idleStatus}</Status>
        {draft.isDirty && !submission.isBusy && (
          <Button kind="quiet" onClick={discard}>
            {t("form-discard")}
          </Button>
        )}
      </div>
    </form>
  );
}

/** Returns whether the draft's fields may be replaced by others, which would lose text that is not yet valid. */
export async function mayHideFields<Value>(draft: Draft<Value>): Promise<boolean> {
  const block = draft.blockers.all.find(({ holdsText }) => holdsText);
  return !block || confirm({ title: t("form-drop-invalid-title"), body: block.message, action: t("form-discard") });
}
