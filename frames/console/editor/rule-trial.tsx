// What one regex rule does to a sample text.

import { useMemo, useState } from "preact/hooks";
import { type Json, TextAreaField } from "../forms/index.ts";
import { bodyOf, probe, type Schemas, t } from "../shell/index.ts";
import { useSettledQuery } from "./settled-query.ts";

const PAUSE_MS = 250;

function Outcome({ text, result }: { text: string; result: Schemas["RuleTrialResult"] }) {
  if ("problem" in result) return <p class="error">{result.problem}</p>;
  if (text === "") return null;
  if (result.matches === 0) return <p class="muted">{t("editor-rule-no-match")}</p>;
  return (
    <>
      <p class="muted">{t("editor-rule-matches", { count: result.matches })}</p>
      <pre>{result.output}</pre>
    </>
  );
}

export function RuleTrial({ rule }: { rule: Json }) {
  const [text, setText] = useState("");
  const question = useMemo(() => ({ rule, text }), [rule, text]);
  const { data, error } = useSettledQuery(question, PAUSE_MS, async (body, signal) => ({
    text: body.text,
    result: await bodyOf(probe.POST("/trial/rule", { body, signal })),
  }));
  return (
    <div class="rule-trial">
      <TextAreaField label={t("editor-rule-trial")} rows={2} value={text} onChange={setText} />
      <div role="status">{error ? <p class="error">{error.message}</p> : data && <Outcome {...data} />}</div>
    </div>
  );
}
