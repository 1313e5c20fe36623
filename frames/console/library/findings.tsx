// What may not play as its author meant.

import { type Schemas, t } from "../shell/index.ts";
import { Button } from "../widgets/index.ts";

type Finding = Schemas["ItemFinding"];

interface FindingsProps {
  findings: Finding[];
  /** Makes each place a link. */
  onSelect?: (finding: Finding) => void;
}

const placeOf = ({ place, line }: Finding) => (line ? t("library-place-and-line", { place, line }) : place);

/** Likely mistakes, each with its place. */
export function FindingList({ findings, onSelect }: FindingsProps) {
  if (findings.length === 0) return null;
  return (
    <ul class="bullets">
      {findings.map((finding, index) => (
        <li key={index} class="library-finding">
          {onSelect ? (
            <Button kind="link" onClick={() => onSelect(finding)}>
              {placeOf(finding)}
            </Button>
          ) : (
            <strong>{placeOf(finding)}</strong>
          )}
          <div>{finding.message}</div>
        </li>
      ))}
    </ul>
  );
}
