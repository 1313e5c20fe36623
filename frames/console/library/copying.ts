// Making a player's own copy of an item that the host shares.

import { api, bodyOf, href, pageExit, upload } from "../shell/index.ts";
import { type Item, ofItem } from "./queries.ts";

/** Copies an item, and opens the copy in the editor. */
export async function copyItem(item: Item) {
  const leaveFor = pageExit();
  const copy = await upload<Item>(href`/library?name=${item.name}`, await fileOf(item), () => {});
  leaveFor(href`#/edit/${copy.id}`);
}

function fileOf({ id, has_portrait: hasPortrait, revision }: Item): Promise<Blob> {
  // Once a card has been edited, its pictures are kept apart from its file.
  if (hasPortrait && revision > 1) {
    const params = { path: { id }, query: { format: "charx" as const } };
    return bodyOf(api.GET("/library/{id}/export", { params, parseAs: "blob" }));
  }
  return bodyOf(api.GET("/library/{id}/original", { ...ofItem(id), parseAs: "blob" }));
}
