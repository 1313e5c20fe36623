// Asking for a name that the proxy may refuse.

import { useState } from "preact/hooks";
import { FormDialog, TextField } from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { showDialog } from "../widgets/index.ts";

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

  return (
    <FormDialog title={title} submitLabel={action} onSubmit={() => save(name.trim())} onClose={onClose}>
      <TextField label={t("player-name")} hint={hint} value={name} onChange={setName} required autocomplete="off" />
    </FormDialog>
  );
}

export function askForName(question: NameQuestion) {
  void showDialog((close) => <NameDialog {...question} onClose={close} />);
}
