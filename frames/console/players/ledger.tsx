// The last thirty days of the ledger, as a chart and as sums.

import { useQuery } from "@tanstack/preact-query";
import { ChartColumn, Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { ChoiceField } from "../forms/index.ts";
import { api, download, FOLLOW, t } from "../shell/index.ts";
import { Badge, Button, formatNumber, Loaded, Panel } from "../widgets/index.ts";
import { formatDay, LedgerChart } from "./ledger-chart.tsx";
import { type LedgerLine, loadLedger, type Sum, sumOf } from "./ledger-sums.ts";
import { useMoney } from "./money.ts";

type Grouping = "player" | "profile" | "model" | "day";

const headingOf = (grouping: Grouping) => t(`ledger-by-${grouping}`);

/** `player` is whose lines the admin wants. */
export function LedgerPanel({ groupings, player }: { groupings: Grouping[]; player?: string }) {
  const [grouping, setGrouping] = useState(groupings[0]);
  const ledger = useQuery({ queryKey: ["ledger", player], queryFn: () => loadLedger(player), ...FOLLOW });
  return (
    <Panel
      title={t("ledger-title")}
      icon={ChartColumn}
      about={t("ledger-about")}
      actions={<LedgerDownload player={player} />}
    >
      <Loaded query={ledger}>
        {(lines) =>
          lines.length === 0 ? (
            <p class="muted">{t("ledger-empty")}</p>
          ) : (
            <>
              <LedgerChart lines={lines} />
              <div class="ledger-grouping">
                <ChoiceField
                  label={t("ledger-grouping")}
                  choices={groupings.map((each) => [each, headingOf(each)])}
                  value={grouping}
                  onChange={setGrouping}
                />
              </div>
              <SumsTable lines={lines} grouping={grouping} />
            </>
          )
        }
      </Loaded>
    </Panel>
  );
}

export function LedgerDownload({ player }: { player?: string }) {
  const query = { format: "csv", from: "1970-01-01", player } as const;
  return (
    <Button icon={Download} onClick={() => download(api.GET("/ledger", { params: { query }, parseAs: "stream" }))}>
      {t("ledger-download")}
    </Button>
  );
}

function SumsTable({ lines, grouping }: { lines: LedgerLine[]; grouping: Grouping }) {
  const groups = Map.groupBy(lines, (line) => JSON.stringify([line[grouping], line.own_key]));
  const rows = [...groups].map(([key, own]) => ({ key, first: own[0], sum: sumOf(own) }));
  if (grouping === "day") rows.reverse();
  else rows.sort((left, right) => right.sum.tokens - left.sum.tokens);
  const hostPays = lines.filter((line) => !line.own_key);
  const nameOf = (line: LedgerLine) =>
    grouping === "day" ? formatDay(line.day) : line[grouping] || t("ledger-no-profile");
  return (
    <table class="ledger-table">
      <thead>
        <tr>
          <th scope="col">{headingOf(grouping)}</th>
          <th scope="col" class="number">
            {t("ledger-calls")}
          </th>
          <th scope="col" class="number">
            {t("ledger-tokens")}
          </th>
          <th scope="col" class="number">
            {t("ledger-cost")}
          </th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ key, first, sum }) => (
          <tr key={key}>
            <th scope="row">
              {nameOf(first)} {first.own_key && <Badge>{t("ledger-own-key")}</Badge>}
            </th>
            <Figures sum={sum} />
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row">{t(hostPays.length < lines.length ? "ledger-total-less-own" : "ledger-total")}</th>
          <Figures sum={sumOf(hostPays)} />
        </tr>
      </tfoot>
    </table>
  );
}

function Figures({ sum }: { sum: Sum }) {
  const money = useMoney();
  return (
    <>
      <td class="number">{formatNumber(sum.calls)}</td>
      <td class="number">{formatNumber(sum.tokens)}</td>
      <td class="number">{money(sum.cost)}</td>
    </>
  );
}
