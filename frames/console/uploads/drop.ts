// Files and folders that are dropped anywhere on the console.

import { useLayoutEffect, useState } from "preact/hooks";
import { t } from "../shell/index.ts";
import { toast } from "../widgets/index.ts";
import type { Dropped } from "./folders.ts";
import { importFiles } from "./queue.ts";

/** They hold thousands of files, and none of ours. */
const UNREAD_FOLDERS = ["node_modules", ".git"];

/** Imports what is dropped. Returns whether files are being dragged over the page. */
export function useDrops(): boolean {
  const [isDragging, setDragging] = useState(false);
  useLayoutEffect(() => {
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (event.target instanceof Element && event.target.closest("[data-takes-files]")) return setDragging(false);
      // An editor would otherwise take the file as text.
      event.stopPropagation();
      setDragging(event.type === "dragenter" || event.type === "dragover");
      if (event.type === "drop") take(event.dataTransfer).catch(toast);
    }
    const leaving = new AbortController();
    // A drop that comes just as the element under the pointer changes is allowed by `dragenter` alone.
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const) {
      addEventListener(type, onDrag, { capture: true, signal: leaving.signal });
    }
    return () => leaving.abort();
  }, []);
  return isDragging;
}

/** Returns the props of an element that takes the files dropped on it, which are then not imported. */
export function useDropTarget(onFiles: (files: File[]) => Promise<void> | undefined) {
  const [isOver, setOver] = useState(false);
  function onDrop({ dataTransfer }: DragEvent) {
    setOver(false);
    if (dataTransfer?.files.length) onFiles([...dataTransfer.files])?.catch(toast);
  }
  return {
    "data-takes-files": true,
    "data-drag": isOver || undefined,
    onDragOver: () => setOver(true),
    onDragLeave: () => setOver(false),
    onDrop,
  };
}

async function take(transfer: DataTransfer) {
  const reads = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry) return filesIn(entry);
    return file ? [{ file, path: file.name }] : [];
  });
  await importFiles((await Promise.all(reads)).flat());
}

async function filesIn(entry: FileSystemEntry): Promise<Dropped[]> {
  const path = entry.fullPath.slice(1);
  const read = <Result>(start: (resolve: (result: Result) => void, reject: () => void) => void) =>
    new Promise<Result>((resolve, reject) =>
      start(resolve, () => reject(new Error(t("uploads-unreadable", { path })))),
    );

  if (entry.isFile) {
    return [
      { path, file: await read<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)) },
    ];
  }
  if (UNREAD_FOLDERS.includes(entry.name)) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Dropped[][][] = [];
  // A reader gives a hundred entries at a time.
  for (;;) {
    const entries = await read<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found.flat(2);
    found.push(await Promise.all(entries.map(filesIn)));
  }
}
