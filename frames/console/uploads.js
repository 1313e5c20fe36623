// Uploading files, from anywhere in the console.

import { fill, find, h } from "../common/dom.js";
import { path, upload } from "./api.js";

/** @type {() => void} */
let onUploaded = () => {};

/** @param {Iterable<File>} files */
export async function uploadAll(files) {
  const jobs = [...files].map((file) => {
    const progress = h("progress", { value: 0, "aria-label": `Uploading ${file.name}` });
    return {
      file,
      progress,
      row: h("div", { class: "panel row" }, h("span", { class: "grow clip" }, file.name), progress),
    };
  });
  fill(
    find("#uploads"),
    jobs.map(({ row }) => row),
  );
  for (const { file, progress, row } of jobs) {
    try {
      const { id, name, kind, warnings } = await upload(file, (share) => (progress.value = share));
      const notes = warnings.length > 0 && h("span", { class: "muted" }, `${warnings.length} to note`);
      fill(
        row,
        h("a", { class: "grow clip", href: path`#/library/${id}` }, name),
        notes,
        h("span", { class: "badge" }, `${kind} added`),
      );
    } catch (error) {
      fill(row, h("span", { class: "error" }, `${file.name}: ${/** @type {Error} */ (error).message}`));
    }
  }
  onUploaded();
}

/** @param {() => unknown} afterUpload */
export function acceptDrops(afterUpload) {
  onUploaded = afterUpload;
  addEventListener("hashchange", () => find("#uploads progress") ?? fill(find("#uploads")));
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") uploadAll(event.dataTransfer.files);
    });
  }
}
