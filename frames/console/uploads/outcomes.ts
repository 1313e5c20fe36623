// What became of each drop. Every outcome is kept until the user closes them.

import type { Schemas } from "../shell/index.ts";
import { Store } from "../shell/store.ts";

export interface Outcome {
  /** The names of the files and folders that were dropped. An empty one is a data folder's. */
  sources: string[];
  items: Schemas["UploadedItem"][];
  skipped: Schemas["SkippedUpload"][];
  notes: string[];
  /** The profiles that a backup's groups became. */
  groups: string[];
  /** For an import whose items are not known here, since the page was loaded after it began. */
  totals?: Schemas["BackupTotals"];
}

/** Oldest first. */
export const outcomes = new Store<Outcome[]>([]);

export const emptyOutcome = (sources: string[]): Outcome => ({
  sources,
  items: [],
  skipped: [],
  notes: [],
  groups: [],
});

export const addOutcome = (outcome: Outcome) => outcomes.set([...outcomes.value, outcome]);

/** Returns how many files were added, revised, known and skipped, and how many items there are of each kind. */
export function totalsOf({ items, skipped, totals }: Outcome): Schemas["BackupTotals"] {
  if (totals) return totals;
  const counted = { added: 0, revised: 0, known: 0, skipped: skipped.length, kinds: {} as Record<string, number> };
  for (const { outcome, kind } of items) {
    counted[outcome] += 1;
    counted.kinds[kind] = (counted.kinds[kind] ?? 0) + 1;
  }
  return counted;
}
