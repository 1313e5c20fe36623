// Reading and adding up lines of the ledger.

import { api, bodyOf } from "../shell/index.ts";

export const loadLedger = async (player?: string) =>
  (await bodyOf(api.GET("/ledger", { params: { query: { player } } }))).data;

export type LedgerLine = Awaited<ReturnType<typeof loadLedger>>[number];

export interface Sum {
  calls: number;
  tokens: number;
  cached: number;
  cost: number;
}

export function sumOf(lines: LedgerLine[]): Sum {
  const sum = { calls: 0, tokens: 0, cached: 0, cost: 0 };
  for (const line of lines) {
    sum.calls += line.calls;
    sum.tokens += line.prompt_tokens + line.completion_tokens;
    sum.cached += line.cached_tokens;
    sum.cost += line.cost;
  }
  return sum;
}
