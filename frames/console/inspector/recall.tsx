// The old passages that a turn quoted.

import { Quote } from "lucide-preact";
import { type Schemas, t } from "../shell/index.ts";
import { Panel, ScrollBox } from "../widgets/index.ts";

export function RecallPanel({ recalled = [] }: { recalled?: Schemas["InspectedRecall"][] }) {
  if (recalled.length === 0) return null;
  return (
    <Panel icon={Quote} title={t("inspector-recall")}>
      <ScrollBox label={t("inspector-recall")}>
        {recalled.map(({ speaker, text, reason }, index) => (
          <div key={index} class="inspected-line">
            <strong>{speaker}</strong>
            <p>{text}</p>
            <p class="muted">{reason}</p>
          </div>
        ))}
      </ScrollBox>
    </Panel>
  );
}
