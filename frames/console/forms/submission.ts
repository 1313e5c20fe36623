// Sending a form: one time at once, only if it is valid, and saying why if it failed.

import { useEffect, useRef, useState } from "preact/hooks";
import { t } from "../shell/index.ts";
import { messageOf, toast } from "../widgets/index.ts";
import type { Blockers } from "./blockers.tsx";

export interface Submission {
  isBusy: boolean;
  failure?: string;
  /** Returns whether `send` ran and did not fail. */
  submit: () => Promise<boolean>;
  clearFailure: () => void;
}

/** Returns the state of a form that `send` sends. */
export function useSubmission(send: () => unknown, blockers: Blockers): Submission {
  const [isBusy, setIsBusy] = useState(false);
  const [failure, setFailure] = useState<string>();
  const isGone = useRef(false);
  useEffect(
    () => () => {
      isGone.current = true;
    },
    [],
  );

  function fail(reason: string) {
    const message = t("form-not-saved", { reason });
    if (isGone.current) toast(new Error(message));
    else setFailure(message);
  }

  async function submit() {
    if (blockers.all.length > 0) {
      fail(blockers.all[0].message);
      return false;
    }
    setFailure(undefined);
    setIsBusy(true);
    try {
      await send();
      return true;
    } catch (error) {
      fail(messageOf(error));
      return false;
    } finally {
      setIsBusy(false);
    }
  }

  return { isBusy, failure, submit, clearFailure: () => setFailure(undefined) };
}
