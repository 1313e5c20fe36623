// What a Session or a turn used and cost.

import { useMoney } from "../../players/money.ts";
import { type Schemas, t } from "../../shell/index.ts";
import { formatNumber, formatPercent } from "../../widgets/index.ts";

type Totals = Schemas["SessionTotals"];
type Usage = Omit<Totals, "turns" | "unreported_tokens"> & Partial<Totals>;

function Figure({ label, children }: { label: string; children: string }) {
  return (
    <div>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** A figure that the provider did not give is left out. */
export function Figures({ usage }: { usage: Usage }) {
  const money = useMoney();
  const { turns, cached_tokens: cached, fresh_tokens: fresh, unreported_tokens: unreported = 0, cost, saved } = usage;
  const sent = usage.prompt_tokens ?? 0;
  const written = usage.completion_tokens ?? 0;
  return (
    <dl class="turns-figures">
      {turns !== undefined && <Figure label={t("turns-count")}>{formatNumber(turns)}</Figure>}
      {sent > 0 && <Figure label={t("turns-sent")}>{formatNumber(sent)}</Figure>}
      {sent > 0 && cached !== null && (
        <Figure label={t("turns-cached")}>{formatPercent(Math.min(1, cached / sent))}</Figure>
      )}
      {sent > 0 && fresh !== null && <Figure label={t("turns-fresh")}>{formatNumber(fresh)}</Figure>}
      {written > 0 && <Figure label={t("turns-written")}>{formatNumber(written)}</Figure>}
      {unreported > 0 && <Figure label={t("turns-unreported")}>{`≈ ${formatNumber(unreported)}`}</Figure>}
      {cost !== null && <Figure label={t("turns-cost")}>{money(cost)}</Figure>}
      {saved !== null && (
        <Figure label={saved < 0 ? t("turns-cache-filled") : t("turns-saved")}>{money(Math.abs(saved))}</Figure>
      )}
    </dl>
  );
}
