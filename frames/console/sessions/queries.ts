// Reading a Session, and following it while it is played.

import { useQuery } from "@tanstack/preact-query";
import { useEffect, useRef } from "preact/hooks";
import type { paths } from "../../generated/admin.d.ts";
import { api, bodyOf, FOLLOW, refresh, type Schemas } from "../shell/index.ts";

type ItemOf<Route extends keyof paths> = paths[Route]["get"] extends {
  responses: { 200: { content: { "application/json": { data: (infer Item)[] } } } };
}
  ? Item
  : never;

export type Session = Schemas["SessionSummary"];
export type ListedSession = ItemOf<"/sessions">;
export type ListedTurn = ItemOf<"/sessions/{id}/turns">;
export type WindowMessage = ItemOf<"/sessions/{id}/messages">;
export type WindowQuery = NonNullable<paths["/sessions/{id}/messages"]["get"]["parameters"]["query"]>;

/** Returns the options of a call about one Session. */
export const about = <Query extends object>(id: string, query?: Query) => ({ params: { path: { id }, query } });

export const readSummary = (id: string) => bodyOf(api.GET("/sessions/{id}/summary", { params: { path: { id } } }));

export const readWindow = (id: string, query: WindowQuery) =>
  bodyOf(api.GET("/sessions/{id}/messages", about(id, query)));

/** Returns the query of a Session's summary. Only that is polled, and all else is fetched again when it changes. */
export function useFollowedSession(id: string) {
  const query = useQuery({ queryKey: ["session", id], queryFn: () => readSummary(id), ...FOLLOW });
  const version = query.data?.version;
  const shown = useRef(version);
  useEffect(() => {
    if (shown.current !== undefined && shown.current !== version) void refresh();
    shown.current = version;
  }, [version]);
  return query;
}
