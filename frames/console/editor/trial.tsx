// Beside an editor: the findings, and what the unsaved document does to a sample line.

import { FlaskConical, ScanSearch, ScrollText } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { type Json, TextField } from "../forms/index.ts";
import { LorePanel, pieceNamer, ProblemsPanel, PromptView } from "../inspector/index.ts";
import { FindingList } from "../library/findings.tsx";
import { bodyOf, probe, type Schemas, t } from "../shell/index.ts";
import { Notice, Panel } from "../widgets/index.ts";
import { useSettledQuery } from "./settled-query.ts";

const PAUSE_MS = 500;

function Outcome({ trial }: { trial: Schemas["TrialResult"] }) {
  const nameOf = pieceNamer(trial);
  return (
    <>
      <ProblemsPanel problems={trial.problems} nameOf={nameOf} />
      <LorePanel lore={trial.lore} prompt={trial.prompt} />
      <Panel icon={ScrollText} title={t("editor-trial-prompt")}>
        <PromptView prompt={trial.prompt} nameOf={nameOf} />
      </Panel>
    </>
  );
}

interface TrialProps {
  document: Json;
  /** The id of the item that the document is to replace. */
  item?: string;
  onFinding: (finding: Schemas["ItemFinding"]) => void;
}

export function TrialPane({ document, item, onFinding }: TrialProps) {
  const [typed, setLine] = useState<string>();
  const line = typed ?? t("editor-trial-first-line");
  const question = useMemo(() => ({ document, item, line }), [document, item, line]);
  const { data: trial, error } = useSettledQuery(question, PAUSE_MS, (body, signal) =>
    bodyOf(probe.POST("/trial", { body, signal })),
  );
  // It goes through every entry of every book, which must not happen at each key.
  const outcome = useMemo(() => trial && <Outcome trial={trial} />, [trial]);
  return (
    <div class="stack">
      <Panel icon={ScanSearch} title={t("editor-findings")}>
        <div aria-live="polite">
          {error ? <Notice tone="warning">{error.message}</Notice> : <Findings trial={trial} onSelect={onFinding} />}
        </div>
      </Panel>
      <Panel icon={FlaskConical} title={t("editor-trial")}>
        <TextField label={t("editor-trial-line")} hint={t("editor-trial-line-hint")} value={line} onChange={setLine} />
      </Panel>
      {outcome}
    </div>
  );
}

function Findings({ trial, onSelect }: { trial?: Schemas["TrialResult"]; onSelect: TrialProps["onFinding"] }) {
  if (!trial) return <p class="muted">{t("editor-checking")}</p>;
  if (trial.findings.length === 0) return <p class="muted">{t("editor-no-findings")}</p>;
  return (
    <div class="editor-findings">
      <FindingList findings={trial.findings} onSelect={onSelect} />
    </div>
  );
}
