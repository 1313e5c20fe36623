// What the pages about players read.

import { useQuery } from "@tanstack/preact-query";
import { api, bodyOf, isPlayer, type Schemas } from "../shell/index.ts";

export type Player = Schemas["PlayerDetail"];
export type Limits = Schemas["PlayerLimits"];

/** The parameters of a route below `/players/{name}`. */
export const ofPlayer = (name: string) => ({ params: { path: { name } } });

export const loadPlayer = (name: string) => bodyOf(api.GET("/players/{name}", ofPlayer(name)));

/** Returns every player. A player is told of none. */
export function usePlayers(options?: { refetchInterval: number }) {
  const load = async (): Promise<Player[]> => (isPlayer ? [] : (await bodyOf(api.GET("/players"))).data);
  return useQuery({ queryKey: ["players"], queryFn: load, ...options });
}
