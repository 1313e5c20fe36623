// Which lore is in a prompt, and why.

import { BookOpen } from "lucide-preact";
import { type Schemas, t } from "../shell/index.ts";
import { Fold, LongList, Panel, ScrollBox } from "../widgets/index.ts";

type Entry = Schemas["InspectedEntry"];

function Entries({ entries, label }: { entries: Entry[]; label: string }) {
  return (
    <ScrollBox label={label}>
      <LongList items={entries} class="inspected-lines">
        {({ piece, title, reason }) => (
          <div key={piece} class="inspected-line">
            <strong>{title}</strong>
            <p class="muted">{reason}</p>
          </div>
        )}
      </LongList>
    </ScrollBox>
  );
}

/** It goes by the prompt, since an entry that woke may have no text there, and one that did not may stand in the story. */
export function LorePanel({ lore, prompt }: { lore: Entry[]; prompt: Schemas["InspectedMessage"][] }) {
  if (lore.length === 0) return null;
  const present = new Set(prompt.flatMap(({ parts }) => parts.map(({ piece }) => piece)));
  const sent = lore.filter(({ piece }) => present.has(piece));
  const woken = lore.filter(({ piece, active }) => active && !present.has(piece));
  const leftOut = lore.filter(({ piece, active }) => !active && !present.has(piece));
  const leftOutTitle = t("inspector-lore-left-out", { count: leftOut.length });
  return (
    <Panel icon={BookOpen} title={t("inspector-lore", { sent: sent.length, count: lore.length })}>
      {sent.length === 0 && <p class="muted">{t("inspector-lore-none")}</p>}
      {sent.length > 0 && <Entries entries={sent} label={t("inspector-lore-sent")} />}
      {woken.length > 0 && (
        <div>
          <h3>{t("inspector-lore-woken")}</h3>
          <p class="muted">{t("inspector-lore-no-text")}</p>
          <Entries entries={woken} label={t("inspector-lore-woken")} />
        </div>
      )}
      {leftOut.length > 0 && (
        <Fold summary={leftOutTitle}>
          <Entries entries={leftOut} label={leftOutTitle} />
        </Fold>
      )}
    </Panel>
  );
}
