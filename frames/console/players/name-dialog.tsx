// Asking for a name that the proxy may refuse.

import { useState } from "preact/hooks";
import { Form, TextField } from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { Button, Dialog, showDialog } from "../widgets/index.ts";

interface NameQuestion {
  title: string;
  hint: string;
  action: string;
  value?: string;
  /** If it throws, the dialog says why and keeps what was typed. */
  save: (name: string) => Promise<unknown>;
}

function NameDialog({ title, hint, action, value = "", save, onClose }: NameQuestion & { onClose: () => void }) {
  const [name, setName] = useState(value);

  async function submit() {
    await save(name.trim());
    onClose();
  }

  const cancel = <Button onClick={() => onClose()}>{t("common-cancel")}</Button>;
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={submit} submitLabel={action} actions={cancel}>
        <TextField label={t("player-name")} hint={hint} value={name} onChange={setName} required autocomplete="off" />
      </Form>
    </Dialog>
  );
}

export function askForName(question: NameQuestion) {
  void showDialog((close) => <NameDialog {...question} onClose={close} />);
}
