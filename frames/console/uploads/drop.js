// Files and folders that are dropped anywhere on the console.

import { toast } from "../../common/dialogs.js";
import { importFiles, watchRunningImport } from "./queue.js";

/** @typedef {import("./folders.js").Dropped} Dropped */

/** They hold thousands of files, and none of ours. */
const UNREAD_FOLDERS = ["node_modules", ".git"];

/** @type {(entry: FileSystemEntry) => Promise<Dropped[]>} */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  if (UNREAD_FOLDERS.includes(entry.name)) return [];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  // A reader gives a hundred entries at a time.
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found.flat(2);
    found.push(await Promise.all(entries.map(filesIn)));
  }
}

/** @param {DataTransfer} transfer */
async function take(transfer) {
  const reads = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry) return filesIn(entry);
    return file ? [{ file, path: file.name }] : [];
  });
  await importFiles((await Promise.all(reads)).flat());
}

/** Starts to take drops. */
export function acceptDrops() {
  // A drop that comes just as the element under the pointer changes is allowed by `dragenter` alone.
  for (const type of /** @type {const} */ (["dragenter", "dragover", "dragleave", "drop"])) {
    const onDrag = (/** @type {DragEvent} */ event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      // An editor would otherwise take the file as text.
      event.stopPropagation();
      document.body.classList.toggle("dropping", type === "dragenter" || type === "dragover");
      if (type === "drop") take(event.dataTransfer).catch(toast);
    };
    addEventListener(type, onDrag, { capture: true });
  }
  addEventListener("load", watchRunningImport);
}
