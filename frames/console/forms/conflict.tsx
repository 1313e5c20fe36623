// Saving over what a form loaded, and asking first if it has changed since.

import { RequestError, t } from "../shell/index.ts";
import { confirm } from "../widgets/index.ts";
import { Difference } from "./code.tsx";
import { isSame } from "./json.ts";

/** A value as the server has it. */
export interface Stored<Value> {
  value: Value;
  /** Its ETag. Where a route has none, the value is read again before each save. */
  version?: string;
}

interface Saving<Value> {
  value: Value;
  base: Stored<Value>;
  load?: () => Promise<Stored<Value>>;
  save: (value: Value, base: Stored<Value>) => Promise<unknown>;
}

const isStale = (error: unknown) => error instanceof RequestError && error.status === 412;

function mayReplace(theirs: unknown, mine: unknown): Promise<boolean> {
  return confirm({
    title: t("form-conflict-title"),
    body: (
      <>
        <p>{t("form-conflict")}</p>
        <Difference before={theirs} after={mine} />
      </>
    ),
    action: t("form-conflict-save"),
    isWide: true,
  });
}

/** Returns whether it saved, which it does not if the user chooses to keep a newer version. */
export async function saveUnlessStale<Value>({ value, base, load, save }: Saving<Value>): Promise<boolean> {
  if (!load) {
    await save(value, base);
    return true;
  }
  let known = base;
  let current = base.version === undefined ? await load() : base;
  for (;;) {
    // A new version may hold the same value, as when only a card's portrait was replaced.
    if (!isSame(current.value, known.value) && !(await mayReplace(current.value, value))) return false;
    known = current;
    try {
      await save(value, known);
      return true;
    } catch (error) {
      if (!isStale(error)) throw error;
      current = await load();
      if (isSame(current, known)) throw error;
    }
  }
}
