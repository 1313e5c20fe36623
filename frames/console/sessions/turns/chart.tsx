// The size of each turn's prompt, and how much of it was cached.

import { t } from "../../shell/index.ts";
import type { ListedTurn as Turn } from "../queries.ts";

const BYTES_PER_TOKEN = 4;

const sizeOf = ({ usage, prompt_bytes: bytes }: Turn) => usage.prompt_tokens ?? Math.round(bytes / BYTES_PER_TOKEN);

interface ChartProps {
  /** Consecutive ones. */
  turns: Turn[];
  chosen: number;
  onChoose: (node: number) => void;
}

/** Where the provider reports no cached tokens, the share that repeats the last request stands in. */
export function Chart({ turns, chosen, onChoose }: ChartProps) {
  const tallest = Math.max(1, ...turns.map(sizeOf));

  function drawBar(turn: Turn) {
    const { number, node, usage } = turn;
    const size = sizeOf(turn);
    const cached = Math.min(size, usage.cached_tokens ?? Math.round(size * turn.repeated_share));
    const isEstimated = usage.cached_tokens === null;
    return (
      <div
        key={node}
        class={isEstimated ? "estimated" : undefined}
        data-chosen={node === chosen || undefined}
        title={
          isEstimated ? t("turns-bar-estimated", { number, cached, size }) : t("turns-bar", { number, cached, size })
        }
        style={{ height: `${(100 * size) / tallest}%`, "--cached": `${(100 * cached) / Math.max(1, size)}%` }}
        onClick={() => onChoose(node)}
      />
    );
  }

  return (
    <div class="stack tight">
      <h3>{t("turns-chart", { first: turns[0].number, last: turns[turns.length - 1].number })}</h3>
      {/* The Turn menu is the keyboard's way to the same places. */}
      <div class="bar-chart turns-chart" aria-hidden>
        {turns.map(drawBar)}
      </div>
      <div class="row muted">
        <span class="chart-key cached">{t("turns-key-cached")}</span>
        <span class="chart-key">{t("turns-key-fresh")}</span>
        {turns.some(({ usage }) => usage.cached_tokens === null) && t("turns-key-estimated")}
      </div>
    </div>
  );
}
