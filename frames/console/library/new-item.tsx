// Choosing what kind of item to make.

import { Plus } from "lucide-preact";
import { href, t } from "../shell/index.ts";
import { Button, Dialog, showDialog } from "../widgets/index.ts";
import { aboutKind, kindName } from "./kinds.ts";
import { KindMark } from "./listing.tsx";
import type { Kind } from "./queries.ts";

const NEW_KINDS: Kind[] = ["card", "book", "preset", "persona", "regex"];

export function NewButton() {
  return (
    <Button icon={Plus} onClick={() => void showDialog((close) => <KindsDialog onClose={close} />)}>
      {t("library-new")}
    </Button>
  );
}

function KindsDialog({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title={t("library-new-question")} onClose={onClose}>
      <div class="lines">
        {NEW_KINDS.map((kind) => (
          <a key={kind} class="line" href={href`#/new/${kind}`}>
            <KindMark kind={kind} />
            <span class="grow library-line-text">
              <strong>{kindName(kind)}</strong> <span class="muted">{aboutKind(kind)}</span>
            </span>
          </a>
        ))}
      </div>
      <div class="dialog-buttons">
        <Button onClick={() => onClose()}>{t("common-cancel")}</Button>
      </div>
    </Dialog>
  );
}
