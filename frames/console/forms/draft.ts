// A copy of something stored, while it is being changed.

import { useRef, useState } from "preact/hooks";
import { t } from "../shell/index.ts";
import { type Blockers, useBlockers } from "./blockers.tsx";
import type { Bound } from "./bound.ts";
import { saveUnlessStale, type Stored } from "./conflict.tsx";
import { isSame } from "./json.ts";

interface DraftOptions<Value> {
  /** What the server has. The draft follows it while it holds no change. */
  stored: Stored<Value>;
  /** Reads it afresh. Something new has nothing to read. */
  load?: () => Promise<Stored<Value>>;
  /** Stores `value` in place of `base`, and fails with status 412 if that is no longer what is stored. */
  save: (value: Value, base: Stored<Value>) => Promise<unknown>;
  /** Says what came of a save. */
  savedMessage?: (stored: Value, sent: Value) => string;
}

export interface Draft<Value> extends Bound<Value> {
  /** What the changes were made to. */
  base: Stored<Value>;
  isDirty: boolean;
  /** Drops the changes. */
  discard: () => void;
  /** Saves, and shows what was stored. Does nothing if the user keeps another's newer save. */
  save: () => Promise<void>;
  /** What came of the last save, until the next change. */
  message?: string;
  blockers: Blockers;
  /** How often the changes were dropped. Fields start afresh each time. */
  discards: number;
}

interface State<Value> {
  base: Stored<Value>;
  value: Value;
  /** Words what came of the last save, in the language that the page has when it is drawn. */
  report?: () => string;
}

const unchanged = <Value>(base: Stored<Value>): State<Value> => ({ base, value: base.value });

/** Returns a draft of `stored`, for a `DraftForm`. */
export function useDraft<Value>({ stored, load, save, savedMessage }: DraftOptions<Value>): Draft<Value> {
  const [state, setState] = useState(unchanged(stored));
  const [discards, setDiscards] = useState(0);
  const blockers = useBlockers();
  const isSaving = useRef(false);
  const latest = useRef(stored);
  latest.current = stored;
  /** The last of `stored` that the draft has taken up, or that a save has outdated. */
  const seen = useRef(stored);

  const isDirty = !isSame(state.value, state.base.value) || blockers.all.some((block) => block.holdsText);
  if (!isDirty && !isSaving.current && !isSame(stored, seen.current)) {
    seen.current = stored;
    if (!isSame(stored, state.base)) setState(unchanged(stored));
  }

  /** Returns what is stored now, and what to say of it. */
  async function readBack(sent: Value): Promise<{ base: Stored<Value>; report: () => string }> {
    try {
      const base = load ? await load() : { value: sent };
      return { base, report: () => savedMessage?.(base.value, sent) ?? t("form-saved") };
    } catch {
      return { base: { ...state.base, value: sent }, report: () => t("form-saved-not-read") };
    }
  }

  async function saveDraft() {
    const sent = state.value;
    isSaving.current = true;
    try {
      if (!(await saveUnlessStale({ value: sent, base: state.base, load, save }))) return;
      const { base, report } = await readBack(sent);
      seen.current = latest.current;
      // What was typed while the save was under way stays.
      setState(({ value }) => (value === sent ? { base, value: base.value, report } : { base, value }));
    } finally {
      isSaving.current = false;
    }
  }

  return {
    base: state.base,
    value: state.value,
    message: state.report?.(),
    onChange: (value) => setState(({ base }) => ({ base, value })),
    isDirty,
    discard() {
      setState(({ base }) => unchanged(base));
      setDiscards((count) => count + 1);
    },
    save: saveDraft,
    blockers,
    discards,
  };
}
