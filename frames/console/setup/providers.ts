// The providers that the proxy has, and those that it knows by name.

import { useQuery } from "@tanstack/preact-query";
import { api, bodyOf, type Schemas } from "../shell/index.ts";

export type KnownProvider = Pick<Schemas["KnownProvider"], "id" | "name" | "base_url" | "hosting"> &
  Partial<Schemas["KnownProvider"]>;
export type ProviderChanges = Schemas["ProviderForm"];

/** A provider that is in use, or one that was saved and cannot be used, which has a `problem`. */
export type Provider = Schemas["Upstream"] & { problem?: string };

async function loadProviders(): Promise<Provider[]> {
  const [running, setup] = await Promise.all([bodyOf(api.GET("/upstreams")), bodyOf(api.GET("/setup"))]);
  const unusable = setup.unusable_providers.map((provider) => ({ ...provider, source: "console" as const }));
  // The built-in `preview` has no host, and runs no model.
  return [...running.data.filter(({ host }) => host), ...unusable];
}

export const useProviders = () => useQuery({ queryKey: ["setup", "providers"], queryFn: loadProviders });

export const useKnownProviders = () =>
  useQuery({ queryKey: ["setup", "known"], queryFn: async () => (await bodyOf(api.GET("/providers"))).data });
