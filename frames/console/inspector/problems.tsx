// The pieces of a turn that failed.

import { TriangleAlert } from "lucide-preact";
import { type Schemas, t } from "../shell/index.ts";
import { LongList, Panel } from "../widgets/index.ts";
import type { PieceNamer } from "./pieces.ts";

export function ProblemsPanel({ problems, nameOf }: { problems: Schemas["InspectedProblem"][]; nameOf: PieceNamer }) {
  if (problems.length === 0) return null;
  return (
    <Panel icon={TriangleAlert} title={t("inspector-problems")}>
      <LongList items={problems} class="inspected-lines">
        {({ piece, category, detail }, index) => (
          <div key={index} class="inspected-line">
            <strong>{nameOf(piece)}</strong>
            <p>{t(`inspector-problem-${category}`)}</p>
            <p class="muted">{detail}</p>
          </div>
        )}
      </LongList>
    </Panel>
  );
}
