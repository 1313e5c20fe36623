// Reading the library.

import { useQuery } from "@tanstack/preact-query";
import { api, bodyOf, type Schemas } from "../shell/index.ts";

export type Item = Schemas["LibraryItem"];
export type ItemInFull = Schemas["LibraryItemInFull"];
export type Kind = Schemas["ItemKind"];
export type Order = "newest" | "name";

interface ItemFilter {
  kind: Kind;
  q?: string;
  sort?: Order;
  profile?: string;
}

/** Returns the options of a call that is about one item. */
export const ofItem = (id: string) => ({ params: { path: { id } } });

/** `player` is whose library it is in, if the admin is reading another's. */
export const useItem = (id: string, player?: string) =>
  useQuery({
    queryKey: ["item", id, player],
    queryFn: () => bodyOf(api.GET("/library/{id}", { params: { path: { id }, query: { player } } })),
  });

/** Returns what a `PagedList` needs to list the items that match. */
export const pagedItems = (filter: ItemFilter) => ({
  queryKey: ["items", filter],
  load: async (page: { offset: number; limit: number }, signal: AbortSignal) =>
    (await bodyOf(api.GET("/library", { params: { query: { ...filter, ...page } }, signal }))).data,
});
