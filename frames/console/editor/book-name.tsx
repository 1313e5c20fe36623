// The name of the world book that a card or a persona links to.

import { useQuery } from "@tanstack/preact-query";
import { type Bound, TextField } from "../forms/index.ts";
import { api, bodyOf } from "../shell/index.ts";

/** It suggests the library's books, and takes any other name too: the book may be added later. */
export function BookNameField(field: Bound<string> & { label: string; hint: string }) {
  const { data: books } = useQuery({
    queryKey: ["library", "book-names"],
    queryFn: () => bodyOf(api.GET("/library", { params: { query: { kind: "book" } } })),
  });
  return <TextField {...field} autocomplete="off" suggestions={[...new Set(books?.data.map(({ name }) => name))]} />;
}
