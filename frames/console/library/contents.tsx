// The lore, modules, rules and scripts in an item.

import { Boxes } from "lucide-preact";
import { api, bodyOf, type Schemas, t } from "../shell/index.ts";
import { Badge, Fold, LongList, PagedList, Panel } from "../widgets/index.ts";
import { Bullets } from "./findings.tsx";
import type { ItemInFull } from "./queries.ts";

/** They are folded on a card's page, where the character comes first. */
export function ContentsPanel({ item }: { item: ItemInFull }) {
  const { id, kind, entries = 0, details, parts, inert } = item;
  const modules = "modules" in details ? details.modules : [];
  if (entries + modules.length + parts.rules.length + parts.scripts.length + inert.length === 0) return null;
  return (
    <Panel title={t("library-contents")} icon={Boxes} class="library-contents">
      {entries > 0 && (
        <Fold summary={t("library-lore", { count: entries })} isOpen={kind === "book"}>
          <Lore id={id} />
        </Fold>
      )}
      <Switches title={t("library-modules", { count: modules.length })} things={modules} isOpen />
      <Switches
        title={t("library-rules", { count: parts.rules.length })}
        things={parts.rules}
        isOpen={kind === "regex"}
      />
      <Switches
        title={t("library-scripts", { count: parts.scripts.length })}
        things={parts.scripts}
        isOpen={kind === "script"}
      />
      {inert.length > 0 && (
        <Fold summary={t("library-inert", { count: inert.length })}>
          <Bullets lines={inert} />
        </Fold>
      )}
    </Panel>
  );
}

function Lore({ id }: { id: string }) {
  const load = async (query: { offset: number; limit: number }, signal: AbortSignal) =>
    (await bodyOf(api.GET("/library/{id}/entries", { params: { path: { id }, query }, signal }))).data;
  return (
    <PagedList queryKey={["entries", id]} load={load} class="library-parts">
      {(entry, index) => <LoreEntry key={index} entry={entry} />}
    </PagedList>
  );
}

function LoreEntry({ entry }: { entry: Schemas["LoreEntry"] }) {
  const { uid, title, enabled, constant, keys, content } = entry;
  const summary = (
    <>
      <span class="grow library-line-text">
        <span class="clip">{title || keys[0] || t("library-entry", { number: String(uid) })}</span>{" "}
        {!constant && <span class="muted clip">{keys.join(", ")}</span>}
      </span>
      {!enabled && <Badge>{t("library-off")}</Badge>}
      {enabled && constant && <Badge tone="accent">{t("library-constant")}</Badge>}
    </>
  );
  return (
    <Fold summary={summary}>
      <div class="text sunken">{content}</div>
    </Fold>
  );
}

interface SwitchesProps {
  title: string;
  things: { name: string; enabled: boolean }[];
  isOpen: boolean;
}

function Switches({ title, things, isOpen }: SwitchesProps) {
  if (things.length === 0) return null;
  return (
    <Fold summary={title} isOpen={isOpen}>
      <LongList items={things} class="library-parts">
        {({ name, enabled }, index) => (
          <div key={index} class="row">
            <span class="grow">{name || t("library-unnamed")}</span>
            {!enabled && <Badge>{t("library-off")}</Badge>}
          </div>
        )}
      </LongList>
    </Fold>
  );
}
