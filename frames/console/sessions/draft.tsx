// A draft of a part of a Session, which turns go on changing while its form is open.

import { useRef, useState } from "preact/hooks";
import { useBlockers } from "../forms/blockers.tsx";
import { type Draft, isSame, type JsonObject } from "../forms/index.ts";
import { RequestError, t } from "../shell/index.ts";
import { confirm } from "../widgets/index.ts";
import { ChangeTable } from "./changes.tsx";
import { type Change, changesBetween, merge, overlaps } from "./merge.ts";
import { readSummary } from "./queries.ts";

/** How often a save is tried while the Session changes under it. */
const ATTEMPTS = 3;

interface Options<Value> {
  session: string;
  /** What the page last fetched. It must stay the same object until that changes. */
  stored: Value;
  read: () => Promise<Value>;
  /** Stores `value` in place of `base`, and returns what was stored. It fails with 409 unless `version` is current. */
  write: (value: Value, base: Value, version: number) => Promise<Value>;
  nameOf: (path: string[]) => string;
}

interface Editing<Value> {
  base: Value;
  value: Value;
  /** Where a turn has changed a value that the player has changed too. */
  clashes: string[][];
  /** Set by a save, until the next change: where what was stored differs from what was sent. */
  adjusted?: Change[];
}

function rebased<Value extends JsonObject>(editing: Editing<Value>, theirs: Value): Editing<Value> {
  const { value, clashes } = merge({ base: editing.base, mine: editing.value, theirs });
  return { ...editing, base: theirs, value, clashes: [...editing.clashes, ...clashes] };
}

/** Returns a draft that takes in what is played meanwhile, so that a save changes only what the player did. */
export function useSessionDraft<Value extends JsonObject>(
  options: Options<Value>,
): Draft<Value> & { adjusted: Change[] } {
  const { session, stored, read, write, nameOf } = options;
  const [editing, setEditing] = useState<Editing<Value>>({ base: stored, value: stored, clashes: [] });
  const [discards, setDiscards] = useState(0);
  const [isSaving, setSaving] = useState(false);
  const blockers = useBlockers();
  const holdsText = blockers.all.some((block) => block.holdsText);

  const seen = useRef(stored);
  // A new value would replace text that is not valid yet.
  if (stored !== seen.current && !isSaving && !holdsText) {
    seen.current = stored;
    setEditing((current) => rebased(current, stored));
  }

  function mayOverrule({ base, value, clashes }: Editing<Value>) {
    const changes = changesBetween(base, value).filter(({ path }) => clashes.some((clash) => overlaps(clash, path)));
    const headings = { before: t("session-clash-theirs"), value: t("session-clash-mine") };
    const body = (
      <>
        <p>{t("session-clash")}</p>
        <ChangeTable changes={changes} headings={headings} nameOf={nameOf} />
      </>
    );
    return changes.length === 0 || confirm({ title: t("form-conflict-title"), body, action: t("form-conflict-save") });
  }

  async function store() {
    let sending = editing;
    for (let attempt = 1; ; attempt++) {
      const { version } = await readSummary(session);
      sending = rebased(sending, await read());
      if (!(await mayOverrule(sending))) return;
      try {
        const kept = await write(sending.value, sending.base, version);
        const adjusted = changesBetween(sending.value, kept);
        // What was typed while the save was under way stays.
        return setEditing(({ value }) => ({ ...rebased({ base: editing.value, value, clashes: [] }, kept), adjusted }));
      } catch (error) {
        if (attempt === ATTEMPTS || !(error instanceof RequestError && error.status === 409)) throw error;
        sending = { ...sending, clashes: [] };
      }
    }
  }

  return {
    value: editing.value,
    base: { value: editing.base },
    onChange: (value) => setEditing(({ base, clashes }) => ({ base, value, clashes })),
    isDirty: !isSame(editing.value, editing.base) || holdsText,
    discard() {
      setEditing(({ base }) => ({ base, value: base, clashes: [] }));
      setDiscards((count) => count + 1);
    },
    save() {
      setSaving(true);
      return store().finally(() => setSaving(false));
    },
    message: editing.adjusted && t("session-saved"),
    adjusted: editing.adjusted ?? [],
    blockers,
    discards,
  };
}
