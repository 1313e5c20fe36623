// A value to paste elsewhere.

import { Copy } from "lucide-preact";
import { useRef } from "preact/hooks";
import { toast } from "../../common/dialogs.js";
import { t } from "../../common/words.js";
import { IconButton } from "./buttons.tsx";

export function CopyBox({ label, value }: { label: string; value: string }) {
  const text = useRef<HTMLElement>(null);

  async function copy() {
    if (text.current) getSelection()?.selectAllChildren(text.current);
    // The clipboard API is missing on plain HTTP, other than on localhost, and a browser may refuse it.
    const isWritten = await navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    if (!isWritten && !document.execCommand("copy")) throw new Error(t("shell-copy-failed"));
    toast(t("shell-copied", { label }));
  }

  return (
    <div class="copy">
      <span class="muted">{label}</span>
      <div class="copy-value">
        <code ref={text}>{value}</code>
        <IconButton icon={Copy} label={t("shell-copy", { label })} onClick={copy} />
      </div>
    </div>
  );
}
