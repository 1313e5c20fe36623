// Asking before unsaved changes are lost.

import { useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../../common/words.js";
import { confirm } from "../widgets/dialogs.tsx";

const guards = new Set<{ current: () => boolean }>();

export const hasUnsaved = () => [...guards].some((isDirty) => isDirty.current());

/** Guards a form for as long as it is shown. `isDirty` is asked at the moment of leaving. */
export function useUnsavedGuard(isDirty: () => boolean) {
  const guard = useRef(isDirty);
  guard.current = isDirty;
  useLayoutEffect(() => {
    guards.add(guard);
    return () => void guards.delete(guard);
  }, []);
}

/** Returns whether the forms that are shown may go. It asks if one has unsaved changes. */
export async function mayLeave(): Promise<boolean> {
  if (!hasUnsaved()) return true;
  return confirm({ title: t("shell-leave-title"), body: t("shell-leave-body"), action: t("shell-leave-discard") });
}

addEventListener("beforeunload", (event) => {
  if (hasUnsaved()) event.preventDefault();
});
