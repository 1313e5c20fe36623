// Sending what was dropped, one upload after another.

import { ofItem } from "../library/queries.ts";
import { api, bodyOf, href, type Schemas, t, upload } from "../shell/index.ts";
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
export const importFiles = (dropped: Dropped[]) =>
  enqueue(jobsFor(dropped), [...new Set(dropped.map(({ path }) => path.split("/")[0]))]);

/** Has the proxy fetch a file and import it, after any that came before. */
export const importAddress = (address: string) =>
  enqueue([{ name: address, route: href`/library?url=${address}`, body: new Blob() }], [address]);

function enqueue(jobs: Job[], sources: string[]): Promise<void> {
  // The progress and the report are at the top of the page.
  scrollTo(0, 0);
  const sent = queue.then(() => sendAll(jobs, emptyOutcome(sources)));
  // Its caller hears of a failure, which must not stop later drops.
  queue = sent.catch(() => {});
  return sent;
}

async function sendAll(jobs: Job[], outcome: Outcome) {
  for (const [index, { name, route, body }] of jobs.entries()) {
    const onProgress = (share: number) => sending.set({ name, index, count: jobs.length, share });
    onProgress(0);
    try {
      record(outcome, await upload<Schemas["UploadResult"]>(route, body, onProgress));
    } catch (error) {
      outcome.skipped.push({ path: name, reason: messageOf(error) });
    }
  }
  if (jobs.length > 1) await readLinksAgain(outcome.items);
  sending.set(undefined);
  addOutcome(outcome);
}

/** An item may have been warned of a book or a persona that came later in the same drop. */
async function readLinksAgain(items: Outcome["items"]) {
  const last = items.findLastIndex(({ kind, outcome }) => outcome === "added" && ["book", "persona"].includes(kind));
  for (const item of items.slice(0, Math.max(last, 0))) {
    if (item.other_warnings.length === 0 || !["card", "chat", "persona"].includes(item.kind)) continue;
    // If this fails, the report keeps what was true when the file came.
    Object.assign(item, await bodyOf(api.GET("/library/{id}", ofItem(item.id))).catch(() => ({})));
  }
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
    for (const item of [result, ...(result.also ?? [])]) {
      outcome.items.push(item);
      outcome.notes.push(...item.notes.map((note) => t("uploads-note-on-item", { name: item.name, note })));
    }
    return;
  }
  // A backup may list more than a call can take as arguments.
  outcome.items = outcome.items.concat(result.items);
  outcome.skipped = outcome.skipped.concat(result.skipped);
  outcome.notes = outcome.notes.concat(result.notes);
  outcome.groups = outcome.groups.concat(result.profiles);
}
