// Asking for the name and kind of a new variable.

import { useState } from "preact/hooks";
import { Blocker, ChoiceField, Form, TextField } from "../../forms/index.ts";
import { t } from "../../shell/index.ts";
import { Button, Dialog } from "../../widgets/index.ts";
import { BLANKS, type Kind } from "./values.ts";

interface NewValueProps {
  title: string;
  /** The names that the group has. An item of a list gets no name. */
  taken?: string[];
  onAdd: (kind: Kind, name: string) => void;
  onClose: () => void;
}

export function NewValueDialog({ title, taken, onAdd, onClose }: NewValueProps) {
  const [name, setName] = useState("");
  const [kind, setKind] = useState<Kind>(taken ? "number" : "text");
  const kinds = Object.keys(BLANKS) as Kind[];

  function add() {
    onAdd(kind, name.trim());
    onClose();
  }

  const cancel = <Button onClick={() => onClose()}>{t("common-cancel")}</Button>;
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={add} submitLabel={t("state-add")} actions={cancel}>
        {taken && <TextField label={t("state-name")} value={name} onChange={setName} required pattern=".*\S.*" />}
        {taken?.includes(name.trim()) && <Blocker>{t("state-name-taken")}</Blocker>}
        <ChoiceField
          label={t("state-kind")}
          choices={kinds.map((each) => [each, t(`state-kind-${each}`)])}
          value={kind}
          onChange={setKind}
        />
      </Form>
    </Dialog>
  );
}
