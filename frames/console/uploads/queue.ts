// Sending what was dropped, one upload after another.

import { href, type Schemas, upload } from "../shell/index.ts";
import { Store } from "../shell/store.ts";
import { messageOf } from "../widgets/index.ts";
import { type Dropped, sortDrop } from "./folders.ts";
import { addOutcome, emptyOutcome, type Outcome } from "./outcomes.ts";

interface Job {
  /** Empty for a data folder. */
  name: string;
  route: string;
  body: Blob | FormData;
}

export interface Sending {
  /** Empty for a data folder. */
  name: string;
  /** Which of the drop's uploads this is, from 0. */
  index: number;
  count: number;
  /** How much of this upload has left, from 0 to 1. */
  share: number;
}

/** The upload that is under way. */
export const sending = new Store<Sending | undefined>(undefined);

let queue = Promise.resolve();

addEventListener("beforeunload", (event) => {
  if (sending.value) event.preventDefault();
});

/** Imports files, after any that came before. */
export function importFiles(dropped: Dropped[]): Promise<void> {
  // The progress and the report are at the top of the page.
  scrollTo(0, 0);
  const sent = queue.then(() => sendAll(dropped));
  // Its caller hears of a failure, which must not stop later drops.
  queue = sent.catch(() => {});
  return sent;
}

async function sendAll(dropped: Dropped[]) {
  const jobs = jobsFor(dropped);
  const outcome = emptyOutcome([...new Set(dropped.map(({ path }) => path.split("/")[0]))]);
  for (const [index, { name, route, body }] of jobs.entries()) {
    const onProgress = (share: number) => sending.set({ name, index, count: jobs.length, share });
    onProgress(0);
    try {
      record(outcome, await upload<Schemas["UploadResult"]>(route, body, onProgress));
    } catch (error) {
      outcome.skipped.push({ path: name, reason: messageOf(error) });
    }
  }
  sending.set(undefined);
  addOutcome(outcome);
}

function jobsFor(dropped: Dropped[]): Job[] {
  const { data, loose } = sortDrop(dropped);
  const jobs = loose.map(({ file, path }) => ({ name: path, route: href`/library?filename=${file.name}`, body: file }));
  if (data.length === 0) return jobs;
  const body = new FormData();
  for (const { file, path } of data) body.append("file", file, path);
  return [{ name: "", route: "/imports", body }, ...jobs];
}

function record(outcome: Outcome, result: Schemas["UploadResult"]) {
  if (result.kind !== "backup") {
    outcome.items.push(result, ...(result.also ?? []));
    return;
  }
  // A backup may list more than a call can take as arguments.
  outcome.items = outcome.items.concat(result.items);
  outcome.skipped = outcome.skipped.concat(result.skipped);
  outcome.notes = outcome.notes.concat(result.notes);
  outcome.groups = outcome.groups.concat(result.profiles);
}
