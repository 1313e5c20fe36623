// Values that have changed, in a player's words.

import { t } from "../shell/index.ts";
import type { Change } from "./merge.ts";

const MOST_VALUE_LENGTH = 300;

/** Returns a variable's name, given its path from the scope on. */
export function variableName(path: string[]): string {
  const isInGame = path[1] === "stat_data" && path.length > 2;
  return path.slice(isInGame ? 2 : 0).join(" › ");
}

export function valueInWords(value: unknown): string {
  if (value === undefined) return t("session-value-removed");
  if (typeof value === "boolean") return value ? t("session-value-on") : t("session-value-off");
  if (value === null || value === "") return t("session-value-empty");
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return text.length > MOST_VALUE_LENGTH ? `${text.slice(0, MOST_VALUE_LENGTH)}…` : text;
}

interface TableProps {
  changes: Change[];
  headings: { before: string; value: string };
  nameOf: (path: string[]) => string;
}

export function ChangeTable({ changes, headings, nameOf }: TableProps) {
  return (
    <table class="session-changes">
      <thead>
        <tr>
          <th>{t("session-change-what")}</th>
          <th>{headings.before}</th>
          <th>{headings.value}</th>
        </tr>
      </thead>
      <tbody>
        {changes.map(({ path, before, value }, index) => (
          <tr key={index}>
            <th scope="row">{nameOf(path)}</th>
            <td>{valueInWords(before)}</td>
            <td>{valueInWords(value)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
