// The lore, modules, rules and scripts in an item.

import { Boxes } from "lucide-preact";
import { api, bodyOf, href, t } from "../shell/index.ts";
import { Badge, Bullets, Fold, LongList, PagedList, Panel, ScrollBox } from "../widgets/index.ts";
import type { ItemInFull } from "./queries.ts";

/** They are folded on a card's page, where the character comes first. */
export function ContentsPanel({ item }: { item: ItemInFull }) {
  const { id, kind, entries = 0, details, parts, inert, defaults_used: defaults } = item;
  const modules = "modules" in details ? details.modules : [];
  const lists = [modules, parts.rules, parts.scripts, inert, defaults];
  if (entries === 0 && lists.every((list) => list.length === 0)) return null;
  return (
    <Panel title={t("library-contents")} icon={Boxes} class="library-contents">
      {entries > 0 && (
        <Fold summary={t("library-lore", { count: entries })} isOpen={kind === "book"}>
          {item.linked_book && (
            <a href={href`#/library/${item.linked_book.id}`}>
              {t("library-lore-linked", { name: item.linked_book.name })}
            </a>
          )}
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
      {defaults.length > 0 && (
        <Fold summary={t("library-defaults-used")}>
          <Bullets lines={defaults} />
        </Fold>
      )}
    </Panel>
  );
}

async function loadEntries(id: string, query: { offset: number; limit: number }, signal: AbortSignal) {
  return (await bodyOf(api.GET("/library/{id}/entries", { params: { path: { id }, query }, signal }))).data;
}

function Lore({ id }: { id: string }) {
  return (
    <ScrollBox>
      <PagedList
        queryKey={["entries", id]}
        load={(page, signal) => loadEntries(id, page, signal)}
        class="library-parts"
      >
        {(entry, index) => <LoreEntry key={index} entry={entry} />}
      </PagedList>
    </ScrollBox>
  );
}

function LoreEntry({ entry }: { entry: Awaited<ReturnType<typeof loadEntries>>[number] }) {
  const { uid, title, enabled, constant, keys = [], content } = entry;
  const summary = (
    <>
      <span class="grow library-line-text">
        <span class="clamp">{title || keys[0] || t("library-entry", { number: String(uid) })}</span>{" "}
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
      <ScrollBox label={title}>
        <LongList items={things} class="library-parts">
          {({ name, enabled }, index) => (
            <div key={index} class="row">
              <span class="grow">{name || t("library-unnamed")}</span>
              {!enabled && <Badge>{t("library-off")}</Badge>}
            </div>
          )}
        </LongList>
      </ScrollBox>
    </Fold>
  );
}
