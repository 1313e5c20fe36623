// The inspector: what went into one reply, and what it changed.

import { Dices, PenLine, ScrollText, Swords } from "lucide-preact";
import { LorePanel, pieceNamer, ProblemsPanel, PromptView, RecallPanel } from "../../inspector/index.ts";
import { type Schemas, t } from "../../shell/index.ts";
import { Bullets, formatPercent, Notice, Panel } from "../../widgets/index.ts";
import { valueInWords, variableName } from "../changes.tsx";
import { Figures } from "./figures.tsx";

type Turn = Schemas["InspectedTurn"];
type SessionNode = Schemas["SessionNode"];

const AMENDERS = ["command", "admin", "stage", "script", "import", "client", "settings", "tracker"];

export function TurnDetails({ node, turn }: { node: SessionNode; turn: Turn | undefined }) {
  const nameOf = pieceNamer(turn ?? {});
  const facts = (
    <div class="stack">
      {turn ? <Summary turn={turn} nameOf={nameOf} /> : <Notice>{t("turns-no-call")}</Notice>}
      <ProblemsPanel problems={node.problems} nameOf={nameOf} />
      <Changes node={node} />
      {turn?.tracker && <TrackerCall call={turn.tracker} />}
      {turn && <LorePanel lore={turn.lore} prompt={turn.prompt} />}
      <RecallPanel recalled={turn?.recalled} />
      <Panel title={t("turns-raw")} icon={PenLine}>
        <div class="text">{node.text}</div>
      </Panel>
    </div>
  );
  if (!turn) return facts;
  return (
    <div class="columns">
      {facts}
      <Panel title={t("inspector-prompt")} icon={ScrollText}>
        {!turn.exact && <Notice tone="warning">{t("turns-not-exact")}</Notice>}
        <PromptView prompt={turn.prompt} nameOf={nameOf} breaker={turn.broken_by ?? undefined} />
      </Panel>
    </div>
  );
}

function Summary({ turn, nameOf }: { turn: Turn; nameOf: (piece: string) => string }) {
  const { number, upstream, model, usage, repeated_share: share, broken_by: breaker, adjustments } = turn;
  return (
    <Panel title={t("turns-title", { number })} about={t("turns-model", { model, upstream })}>
      <Figures usage={{ ...turn, ...usage }} />
      {share > 0 && <p>{t("turns-repeats", { share: formatPercent(share) })}</p>}
      {share > 0 && breaker && <p>{t("turns-cache-ends", { piece: nameOf(breaker) })}</p>}
      {adjustments.length > 0 && (
        <div class="stack tight">
          <h3>{t("turns-adjustments")}</h3>
          <Bullets lines={adjustments} />
        </div>
      )}
    </Panel>
  );
}

function TrackerCall({ call }: { call: Schemas["InspectedTracker"] }) {
  const { purpose, upstream, model, messages, usage, cost, answer, failure } = call;
  const title = t(purpose === "repair" ? "turns-repair" : "turns-tracker");
  return (
    <Panel title={title} about={t("turns-tracker-about", { model, upstream, messages })} icon={Swords}>
      <Figures usage={{ ...usage, cost, saved: null, fresh_tokens: null }} />
      {failure && <Notice tone="warning">{t("turns-tracker-failed", { cause: failure })}</Notice>}
      {answer && <div class="text">{answer}</div>}
    </Panel>
  );
}

function Changes({ node }: { node: SessionNode }) {
  const later = node.amendments.flatMap(({ by, changes }) => changes.map((change) => ({ ...change, by })));
  const rows: (Schemas["VariableChange"] & { by?: string })[] = [...node.changes, ...later];
  if (rows.length === 0) return null;
  return (
    <Panel title={t("turns-changes")} icon={Dices}>
      <table class="session-changes">
        <tbody>
          {rows.map(({ path, value, by }, index) => (
            <tr key={index}>
              <th scope="row">{variableName(path)}</th>
              <td>
                {valueInWords(value)}
                {by && <div class="muted">{AMENDERS.includes(by) ? t(`turns-by-${by}`) : by}</div>}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Panel>
  );
}
