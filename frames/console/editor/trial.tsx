// Beside an editor: the findings, and what the unsaved document does to a sample turn.

import { FlaskConical, ScanSearch, ScrollText } from "lucide-preact";
import { useMemo, useState } from "preact/hooks";
import { isObject, type Json, JsonField, TextAreaField, TextField } from "../forms/index.ts";
import { LorePanel, pieceNamer, ProblemsPanel, PromptView } from "../inspector/index.ts";
import { FindingList } from "../library/findings.tsx";
import { bodyOf, probe, type Schemas, t } from "../shell/index.ts";
import { Button, Fold, Notice, Panel } from "../widgets/index.ts";
import { useSettledQuery } from "./settled-query.ts";
import { CardPanel, StatePanel } from "./trial-turn.tsx";

const PAUSE_MS = 500;

function Outcome({ trial, onLine }: { trial: Schemas["TrialResult"]; onLine: (line: string) => void }) {
  const nameOf = pieceNamer(trial);
  return (
    <>
      {trial.panel && <CardPanel panel={trial.panel} onLine={onLine} />}
      <StatePanel trial={trial} />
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
  const [reply, setReply] = useState("");
  const [state, setState] = useState<Json>();
  const question = useMemo(
    () => ({ document, item, line, reply, state: state !== undefined && isObject(state) ? state : undefined }),
    [document, item, line, reply, state],
  );
  const { data: trial, error } = useSettledQuery(question, PAUSE_MS, (body, signal) =>
    bodyOf(probe.POST("/trial", { body, signal })),
  );
  // It goes through every entry of every book, which must not happen at each key.
  const outcome = useMemo(() => trial && <Outcome trial={trial} onLine={setLine} />, [trial]);
  return (
    <div class="stack">
      <Panel icon={ScanSearch} title={t("editor-findings")}>
        <div aria-live="polite">
          {error ? <Notice tone="warning">{error.message}</Notice> : <Findings trial={trial} onSelect={onFinding} />}
        </div>
      </Panel>
      <Panel icon={FlaskConical} title={t("editor-trial")}>
        <TextField label={t("editor-trial-line")} hint={t("editor-trial-line-hint")} value={line} onChange={setLine} />
        <TextAreaField
          label={t("editor-trial-reply")}
          hint={t("editor-trial-reply-hint")}
          value={reply}
          onChange={setReply}
        />
        {(state ?? trial?.state_before) && (
          <Fold summary={t("editor-trial-from-state")}>
            <JsonField label={t("editor-trial-state")} value={state ?? trial?.state_before} onChange={setState} />
            {state && (
              <Button kind="link" onClick={() => setState(undefined)}>
                {t("editor-trial-initial-state")}
              </Button>
            )}
          </Fold>
        )}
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
