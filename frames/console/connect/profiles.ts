// The profiles that a client may be given as its model.

import { useQuery } from "@tanstack/preact-query";
import { api, bodyOf, freeName, type Schemas } from "../shell/index.ts";

export type Profile = Schemas["ListedProfile"];

const readAll = async () => (await bodyOf(api.GET("/profiles"))).data;

export const useProfiles = () => useQuery({ queryKey: ["all-profiles"], queryFn: readAll });

export const hasCard = ({ card, members }: Profile) => Boolean(card || members?.length);

/** Makes a profile with no card, which plays whatever character its client brings, and returns its name. */
export async function makeSiteProfile(profiles: Profile[]): Promise<string> {
  const name = freeName("site", profiles);
  await api.PUT("/profiles/{name}", { params: { path: { name }, header: { "if-none-match": "*" } }, body: {} });
  return name;
}
