// Amounts in the currency that the host's prices are in.

import { useQuery } from "@tanstack/preact-query";
import { api, bodyOf } from "../shell/index.ts";
import { formatMoney } from "../widgets/index.ts";

/** Returns the ISO 4217 code, once it is known. */
export function useCurrency(): string | undefined {
  const query = useQuery({ queryKey: ["currency"], queryFn: () => bodyOf(api.GET("/currency")), staleTime: Infinity });
  return query.data?.currency;
}

/** Returns a way to write an amount with its currency. */
export function useMoney(): (amount: number) => string {
  const currency = useCurrency();
  return (amount) => formatMoney(amount, currency);
}
