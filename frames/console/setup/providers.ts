// The providers that the proxy has, and those that it knows by name.

import { useQuery } from "@tanstack/preact-query";
import { api, bodyOf, type Schemas } from "../shell/index.ts";

export type ProviderChanges = Schemas["ProviderForm"];

/** A provider that is in use, or one that was saved and cannot be used, which has a `problem`. */
export type Provider = Pick<Schemas["RunningUpstream"], "name" | "source"> &
  Partial<Omit<Schemas["RunningUpstream"], "source"> & Schemas["UnusableProvider"]>;

type Listed = Awaited<ReturnType<typeof loadKnown>>[number];

/** One of the proxy's own list, or the form's stand-in for any other. */
export type KnownProvider = Pick<Listed, "id" | "name" | "base_url" | "hosting"> & Partial<Listed>;

async function loadProviders(): Promise<Provider[]> {
  const [running, setup] = await Promise.all([bodyOf(api.GET("/upstreams")), bodyOf(api.GET("/setup"))]);
  const unusable = setup.unusable_providers.map((provider) => ({ ...provider, source: "console" as const }));
  // The built-in `preview` has no host, and runs no model.
  return [...running.data.filter((upstream) => "host" in upstream), ...unusable];
}

const loadKnown = async () => (await bodyOf(api.GET("/providers"))).data;

export const useProviders = () => useQuery({ queryKey: ["setup", "providers"], queryFn: loadProviders });

export const useKnownProviders = () => useQuery({ queryKey: ["setup", "known"], queryFn: loadKnown });
