// Sending what was dropped, one upload after another.

import { listOf, path, upload } from "../shell/api.js";
import { isPlayer } from "../shell/role.js";
import { refreshLists } from "../shell/router.js";
import { sortDrop } from "./folders.js";
import { emptyReport, showProgress, showReport } from "./report.js";

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {import("./folders.js").Dropped} Dropped */
/** @typedef {{name: string, route: string, body: Blob | FormData}} Job */

const POLL_MS = 500;

let queue = Promise.resolve();
let isSending = false;

addEventListener("beforeunload", (event) => {
  if (isSending) event.preventDefault();
});

/** Only the admin imports backups. A failure gives none, as the page itself reports a proxy that is down. */
const runningImports = async () => (isPlayer ? [] : listOf("imports").catch(() => []));

/** @type {(files: Dropped[]) => Job} */
function folderJob(files) {
  const body = new FormData();
  for (const { file, path } of files) body.append("file", file, path);
  return { name: "the data folder", route: "imports", body };
}

/** @type {(run: Dict) => void} */
const showImporting = ({ filename, done, total }) =>
  showProgress(
    `Importing ${filename || "the data folder"}: ${done.toLocaleString()} of ${total.toLocaleString()}`,
    done / total,
  );

/** @type {(isOver: () => boolean) => Promise<void>} Shows the proxy's own progress with a backup that has arrived. */
async function followImport(isOver) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    if (isOver()) return;
    // If the proxy is gone, the upload itself fails and says so.
    const running = (await runningImports()).find(({ state }) => state === "running");
    if (running && !isOver()) showImporting(running);
  }
}

/** @type {(job: Job, place: number, jobs: number) => Promise<Dict>} */
async function send({ name, route, body }, place, jobs) {
  let isOver = false;
  const onProgress = (/** @type {number} */ share) => {
    showProgress(jobs > 1 ? `File ${place + 1} of ${jobs}: ${name}` : `Sending ${name}`, (place + share) / jobs);
    if (share === 1) followImport(() => isOver);
  };
  onProgress(0);
  try {
    return await upload(route, body, onProgress);
  } finally {
    isOver = true;
  }
}

/** @param {Dropped[]} dropped */
async function sendAll(dropped) {
  const { data, loose } = sortDrop(dropped);
  /** @type {Job[]} */
  const jobs = loose.map(({ file, path: name }) => ({ name, route: path`library?filename=${file.name}`, body: file }));
  if (data.length > 0) jobs.unshift(folderJob(data));
  const report = emptyReport();
  isSending = true;
  for (const [place, job] of jobs.entries()) {
    try {
      const answer = await send(job, place, jobs.length);
      const isBackup = answer.kind === "backup";
      report.items = report.items.concat(isBackup ? answer.items : [answer, ...(answer.also ?? [])]);
      report.skipped = report.skipped.concat(answer.skipped ?? []);
      report.notes.push(...(answer.notes ?? []));
      if (isBackup) report.groups.push(...answer.profiles);
    } catch (error) {
      report.skipped.push({ path: job.name, reason: /** @type {Error} */ (error).message });
    }
  }
  isSending = false;
  showReport(report);
  await refreshLists();
}

/** @type {(dropped: Dropped[]) => Promise<void>} Waits for any drop that came before. */
export function importFiles(dropped) {
  const sent = queue.then(() => sendAll(dropped));
  // Its caller hears of a failure, which must not stop later drops.
  queue = sent.catch(() => {});
  return sent;
}

/** Picks up an import that was under way when the page was loaded. */
export async function watchRunningImport() {
  let run = (await runningImports()).find(({ state }) => state === "running");
  while (run?.state === "running") {
    showImporting(run);
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const { id, filename } = run;
    run = (await runningImports()).find((each) => each.id === id) ?? {
      filename,
      error: "the proxy stopped; drop it again",
    };
  }
  if (!run) return;
  const skipped = run.error ? [{ path: run.filename, reason: run.error }] : run.skipped;
  showReport({ ...emptyReport(), totals: run.totals, notes: run.notes ?? [], skipped });
  await refreshLists();
}
