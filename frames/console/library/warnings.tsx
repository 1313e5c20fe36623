// The warnings on an item's page.

import { TriangleAlert } from "lucide-preact";
import { t } from "../shell/index.ts";
import { Bullets, Fold, Panel } from "../widgets/index.ts";
import { FindingList } from "./findings.tsx";
import type { Item } from "./queries.ts";

/** How many warnings, and how many findings, are shown before the fold. */
const SHOWN = 3;

/** Those about the whole item, such as a missing world book, come before slips in its text. */
export function WarningsPanel({ item: { other_warnings: warnings, findings } }: { item: Item }) {
  if (warnings.length + findings.length === 0) return null;
  const moreWarnings = warnings.slice(SHOWN);
  const moreFindings = findings.slice(SHOWN);
  const count = moreWarnings.length + moreFindings.length;
  return (
    <Panel title={t("library-warnings")} icon={TriangleAlert} class="library-warnings">
      <Bullets lines={warnings.slice(0, SHOWN)} />
      <FindingList findings={findings.slice(0, SHOWN)} />
      {count > 0 && (
        <Fold summary={t("library-warnings-more", { count })}>
          <Bullets lines={moreWarnings} />
          <FindingList findings={moreFindings} />
        </Fold>
      )}
    </Panel>
  );
}
