// Reading and changing who may reach the proxy.

import { useQuery } from "@tanstack/preact-query";
import { makeHostKey } from "../players/host-keys.tsx";
import { api, bodyOf, freeName, type Schemas } from "../shell/index.ts";

export type Access = Schemas["AccessView"];
export type AllowedList = "allowed_origins" | "allowed_hosts";

/** Quick enough to watch a request arrive. */
const WATCH_MS = 1000;

const readAccess = () => bodyOf(api.GET("/access"));

export const useAccess = () => useQuery({ queryKey: ["access"], queryFn: readAccess, refetchInterval: WATCH_MS });

export const changeAccess = (body: Schemas["AccessForm"]) => bodyOf(api.PUT("/access", { body }));

/** Adds names to a list, and returns the list as the proxy spells it. */
export async function allow(list: AllowedList, names: string[]): Promise<string[]> {
  const others = (await readAccess())[list].filter((name) => !names.includes(name));
  return (await changeAccess({ [list]: [...others, ...names] }))[list];
}

export async function disallow(list: AllowedList, name: string) {
  await changeAccess({ [list]: (await readAccess())[list].filter((other) => other !== name) });
}

/** Makes a host key that is named after what it is for, with a number if there has been such a key. */
export async function makeKeyFor(purpose: string): Promise<string> {
  const name = freeName(purpose, (await bodyOf(api.GET("/keys"))).data);
  return (await makeHostKey(name)).key;
}
