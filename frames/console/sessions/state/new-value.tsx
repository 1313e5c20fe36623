// Asking for the name and kind of a new variable.

import { useState } from "preact/hooks";
import { Blocker, ChoiceField, FormDialog, TextField } from "../../forms/index.ts";
import { t } from "../../shell/index.ts";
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

  return (
    <FormDialog title={title} submitLabel={t("state-add")} onSubmit={() => onAdd(kind, name.trim())} onClose={onClose}>
      {taken && <TextField label={t("state-name")} value={name} onChange={setName} required pattern=".*\S.*" />}
      {taken?.includes(name.trim()) && <Blocker>{t("state-name-taken")}</Blocker>}
      <ChoiceField
        label={t("state-kind")}
        choices={kinds.map((each) => [each, t(`state-kind-${each}`)])}
        value={kind}
        onChange={setKind}
      />
    </FormDialog>
  );
}
