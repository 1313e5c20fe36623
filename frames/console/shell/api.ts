// The typed client of the admin's API, or a player's. A call that fails throws a `RequestError`.

import createClient from "openapi-fetch";
import { request, RequestError } from "../../common/request.js";
import { t } from "../../common/words.js";
import type { components, paths } from "../../generated/admin.d.ts";
import { refresh } from "./queries.ts";
import { API } from "./role.ts";
import { secretError, storedToken, tokenStatus } from "./token.ts";

export type Schemas = components["schemas"];

/** Calls the API. Any call but a GET refreshes the page, so a query must not make one. */
export const api = createClient<paths>({ baseUrl: API, fetch: sendAndRefresh });

/** Calls a route that takes a POST and changes nothing, such as a check or a trial. */
export const probe = createClient<paths>({ baseUrl: API, fetch: send });

type Answer<Body> = Promise<{ data?: Body; response: Response }>;

/** Returns the body of a call's answer. */
export async function bodyOf<Body>(call: Answer<Body>): Promise<Body> {
  const { data, response } = await call;
  if (data === undefined) throw new RequestError(t("shell-empty-answer"), response.status);
  return data;
}

/** Returns the body of a call's answer, with the ETag that a later `If-Match` gives back. */
export async function versioned<Body>(call: Answer<Body>): Promise<{ value: Body; version: string }> {
  return { value: await bodyOf(call), version: (await call).response.headers.get("etag") ?? "" };
}

/** Sends a request with the token. */
export async function send(outgoing: Request): Promise<Response> {
  const token = storedToken();
  try {
    // No header can hold such a token.
    const reason = secretError(token);
    if (reason) throw new RequestError(reason, 401);
    outgoing.headers.set("authorization", `Bearer ${token}`);
    return await request(outgoing);
  } catch (error) {
    const isRefusal = error instanceof RequestError && error.status === 401 && outgoing.method === "GET";
    if (isRefusal && token === storedToken()) tokenStatus.set("refused");
    throw error;
  }
}

async function sendAndRefresh(outgoing: Request): Promise<Response> {
  try {
    return await send(outgoing);
  } finally {
    // A refused change often means that the page is out of date, so it refreshes too.
    if (outgoing.method !== "GET") void refresh();
  }
}
