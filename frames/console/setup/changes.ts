// What has been entered in the provider form, and the request that it makes.

import { useState } from "preact/hooks";
import { type Bound, isSame, type Json } from "../forms/index.ts";
import { secretError, t, tidySecret } from "../shell/index.ts";
import type { KnownProvider, Provider, ProviderChanges } from "./providers.ts";

export const PRICE_KINDS = ["input", "cached", "cache_write", "output"] as const;

type Prices = Partial<Record<(typeof PRICE_KINDS)[number], number | null>>;

/** A saved header is known only by its name, and an empty value keeps the one that is saved. */
export interface Header {
  key: string;
  name: string;
  value: string;
  isSaved: boolean;
}

type Settings = Omit<ProviderChanges, "prices" | "headers" | "extra_body"> & {
  extra_body?: Record<string, unknown> | Json;
  prices?: Prices | null;
  headers?: Header[];
};

export type FieldOf = <Key extends keyof Settings>(key: Key) => Bound<Settings[Key]>;

/** Holds the form's fields. Only those that were changed are sent, since the proxy keeps the rest as it has them. */
export function useChanges(known: KnownProvider, stored: Provider | undefined) {
  const start = stored ? {} : { base_url: known.hosting === "dedicated" ? "" : known.base_url, dialect: known.dialect };
  const [changes, setChanges] = useState<Settings>(start);
  const savedNames = stored?.header_names ?? [];
  const savedHeaders = savedNames.map((name) => ({ key: name, name, value: "", isSaved: true }));
  const shown: Settings = { ...stored, headers: savedHeaders, ...changes };

  const field: FieldOf = (key) => ({
    value: shown[key],
    onChange: (value) => setChanges((before) => ({ ...before, [key]: value })),
  });
  return { field, isDirty: !isSame(changes, start), toBody: () => toBody(changes, savedNames) };
}

function toBody(
  { api_key: typedKey, prices, headers, extra_body: added, ...rest }: Settings,
  savedNames: string[],
): ProviderChanges {
  const key = tidySecret(typedKey ?? "");
  const reason = secretError(key);
  if (reason) throw new Error(t("setup-bad-key", { reason }));
  if (Array.isArray(added) || (added !== undefined && typeof added !== "object"))
    throw new Error(t("setup-extra-not-object"));
  return {
    ...rest,
    extra_body: added,
    api_key: key || null,
    prices: prices && wholePrices(prices),
    headers: headers && headerChanges(headers, savedNames),
  };
}

function wholePrices(prices: Prices): ProviderChanges["prices"] {
  if (Object.values(prices).every((price) => price === null)) return null;
  const { input, output, cached, cache_write: written } = prices;
  if (typeof input !== "number" || typeof output !== "number") throw new Error(t("setup-half-prices"));
  return { input, output, cached: cached ?? undefined, cache_write: written ?? undefined };
}

function headerChanges(headers: Header[], savedNames: string[]): Record<string, string | null> {
  const removed = savedNames.filter((saved) => headers.every(({ name }) => name !== saved));
  const given = headers.filter(({ value }) => value !== "");
  return Object.fromEntries([
    ...removed.map((name) => [name, null]),
    ...given.map(({ name, value }) => [name.trim().toLowerCase(), tidySecret(value)]),
  ]);
}
