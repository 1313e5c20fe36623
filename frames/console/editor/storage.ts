// Reading and saving what an editor works on.

import { type Json, parseJson, type Stored } from "../forms/index.ts";
import { ofItem } from "../library/queries.ts";
import { api, bodyOf, type Schemas, versioned } from "../shell/index.ts";

/** A document, with the name that the library lists it under. */
export interface Edited {
  name: string;
  document: Json;
}

export interface StoredItem {
  item: Schemas["LibraryItem"];
  stored: Stored<Edited>;
}

/** The API's types know a document only as unknown, and whatever was parsed from JSON is JSON. */
const asJson = (parsed: unknown) => parsed as Json;

export async function loadForEditing(id: string): Promise<StoredItem> {
  const { value, version } = await versioned(api.GET("/library/{id}/document", { ...ofItem(id), parseAs: "text" }));
  const item = await bodyOf(api.GET("/library/{id}", ofItem(id)));
  return { item, stored: { value: { name: item.name, document: parseJson(value) }, version } };
}

export async function loadRevision(id: string, revision: number): Promise<Json> {
  const params = { path: { id }, query: { revision } };
  return parseJson(await bodyOf(api.GET("/library/{id}/document", { params, parseAs: "text" })));
}

export async function loadBlank(kind: Schemas["ItemKind"]): Promise<Json> {
  return asJson(await bodyOf(api.GET("/templates/{kind}", { params: { path: { kind } } })));
}

/** Saves a new revision, unless the item is no longer at `version`. */
export function saveRevision(id: string, { name, document }: Edited, version: string | undefined) {
  const params = { path: { id }, query: { name }, header: { "If-Match": version } };
  return bodyOf(api.PUT("/library/{id}", { params, body: document }));
}

/** Adds an item to the library, even if another has the same content, and returns its id. */
export async function saveNew({ name, document }: Edited): Promise<string> {
  const added = await bodyOf(api.POST("/library", { params: { query: { new: true, name } }, body: document }));
  // The route's other answer is a backup's report, and a backup is a zip.
  return (added as Schemas["UploadedItem"]).id;
}
