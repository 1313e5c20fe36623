// A short form in a dialog.

import type { ComponentChildren } from "preact";
import { t } from "../shell/index.ts";
import { Button, Dialog } from "../widgets/index.ts";
import { Form } from "./form.tsx";

interface FormDialogProps {
  title: string;
  submitLabel: string;
  /** The dialog closes when it has ended. If it throws, the dialog says why and keeps what was typed. */
  onSubmit: () => unknown;
  onClose: () => void;
  children: ComponentChildren;
}

export function FormDialog({ title, submitLabel, onSubmit, onClose, children }: FormDialogProps) {
  async function submit() {
    await onSubmit();
    onClose();
  }

  const cancel = <Button onClick={() => onClose()}>{t("common-cancel")}</Button>;
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={submit} submitLabel={submitLabel} actions={cancel}>
        {children}
      </Form>
    </Dialog>
  );
}
