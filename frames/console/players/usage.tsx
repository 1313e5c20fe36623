// How much of each limit a player has used.

import { Ban, Gauge as GaugeIcon, TriangleAlert } from "lucide-preact";
import { t } from "../shell/index.ts";
import { Badge, formatNumber, Panel } from "../widgets/index.ts";
import { useMoney } from "./money.ts";
import type { Player } from "./queries.ts";

const MIB = 1 << 20;
/** The share of a limit from which it counts as near. */
const NEAR = 0.8;

interface Gauge {
  title: string;
  used: number;
  limit?: number | null;
  format: (amount: number) => string;
}

const formatSize = (bytes: number) => t("usage-size", { size: formatNumber(Math.round((10 * bytes) / MIB) / 10) });

function useGauges({ usage, limits, upload_quota: quota }: Player): Gauge[] {
  const money = useMoney();
  return [
    { title: t("usage-tokens"), used: usage.daily_tokens, limit: limits.daily_tokens, format: formatNumber },
    { title: t("usage-cost"), used: usage.monthly_cost, limit: limits.monthly_cost, format: money },
    { title: t("usage-uploads"), used: usage.upload_bytes, limit: quota, format: formatSize },
  ];
}

function shareOf({ used, limit }: Gauge): number {
  if (typeof limit !== "number") return 0;
  return limit > 0 ? Math.min(1, used / limit) : 1;
}

function toneOf(share: number) {
  if (share >= 1) return "danger";
  return share >= NEAR ? "warning" : "accent";
}

function GaugeBar({ gauge }: { gauge: Gauge }) {
  const { title, used, limit, format } = gauge;
  const isLimited = typeof limit === "number";
  return (
    <div class="usage-gauge" data-tone={toneOf(shareOf(gauge))}>
      <span class="muted">{title}</span>
      <span>
        <strong>{format(used)}</strong>{" "}
        <span class="muted">{isLimited ? t("usage-of", { limit: format(limit) }) : t("usage-unlimited")}</span>
      </span>
      <span class="usage-bar" aria-hidden>
        <span style={{ width: `${100 * shareOf(gauge)}%` }} />
      </span>
    </div>
  );
}

export function UsageGauges({ player }: { player: Player }) {
  return (
    <div class="usage-gauges">
      {useGauges(player).map((gauge) => (
        <GaugeBar key={gauge.title} gauge={gauge} />
      ))}
    </div>
  );
}

/** Says that a player is revoked, or at or near a limit, if they are. */
export function StandingBadge({ player }: { player: Player }) {
  // A limit of 0 switches something off, and is no news.
  const spent = useGauges(player).filter(({ limit }) => limit !== 0);
  const tone = toneOf(Math.max(0, ...spent.map(shareOf)));
  if (player.revoked) return <Badge icon={Ban}>{t("player-revoked")}</Badge>;
  if (tone === "accent") return null;
  return (
    <Badge tone={tone} icon={TriangleAlert}>
      {t(tone === "danger" ? "usage-at-limit" : "usage-near-limit")}
    </Badge>
  );
}

export function UsagePanel({ player }: { player: Player }) {
  return (
    <Panel title={t("usage-title")} icon={GaugeIcon} about={t("usage-about")}>
      <UsageGauges player={player} />
    </Panel>
  );
}
