// The tokens of each of the last thirty days.

import { t } from "../shell/index.ts";
import { formatDate, formatNumber } from "../widgets/index.ts";
import { type LedgerLine, sumOf } from "./ledger-sums.ts";
import { useMoney } from "./money.ts";

const DAYS = 30;
const DAY_MS = 24 * 60 * 60 * 1000;

/** Writes a day of the ledger. With no zone the time is read as local, so it stays on that day. */
export const formatDay = (day: string) => formatDate(Date.parse(`${day}T12:00`));

export function LedgerChart({ lines }: { lines: LedgerLine[] }) {
  const money = useMoney();
  const byDay = Map.groupBy(lines, ({ day }) => day);
  const days = Array.from({ length: DAYS }, (_, index) => {
    const day = new Date(Date.now() - (DAYS - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    return { day, ...sumOf(byDay.get(day) ?? []) };
  });
  const tallest = Math.max(1, ...days.map(({ tokens }) => tokens));
  return (
    <div class="stack tight">
      <div class="row muted">
        <span class="grow">{t("ledger-tallest", { tokens: formatNumber(tallest) })}</span>
        <span class="chart-key cached">{t("ledger-cached")}</span>
        <span class="chart-key">{t("ledger-fresh")}</span>
      </div>
      <div class="bar-chart" role="img" aria-label={t("ledger-chart")}>
        {days.map(({ day, tokens, cached, cost }) => (
          <span
            key={day}
            title={t("ledger-day-sum", { day: formatDay(day), tokens: formatNumber(tokens), cost: money(cost) })}
            style={{ height: `${(100 * tokens) / tallest}%`, "--cached": `${(100 * cached) / Math.max(1, tokens)}%` }}
          />
        ))}
      </div>
      <div class="row muted">
        <span class="grow">{formatDay(days[0].day)}</span>
        <span>{t("ledger-today")}</span>
      </div>
    </div>
  );
}
