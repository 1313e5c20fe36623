// The outcome of one drop, in words.

import type { ComponentChildren } from "preact";
import { FindingList } from "../library/findings.tsx";
import { kindName, KINDS } from "../library/kinds.ts";
import { KindMark } from "../library/listing.tsx";
import { Portrait } from "../library/portrait.tsx";
import { href, type Schemas, t } from "../shell/index.ts";
import { Badge, Bullets, Fold, LongList, ScrollBox } from "../widgets/index.ts";
import { type Outcome, totalsOf } from "./outcomes.ts";

const OPEN_UP_TO = 5;
const MOST_SOURCES = 20;
const THUMBNAIL_WIDTH = 96;
const TONES = { added: "good", revised: "accent", known: undefined } as const;

/** Returns what to call a file or folder of a drop. */
export const sourceName = (name: string) => name || t("uploads-data-folder");

const joined = (parts: string[]) => parts.join(t("uploads-comma"));

/** The totals in a line, and what was dropped. */
export function Headline({ outcome }: { outcome: Outcome }) {
  const totals = totalsOf(outcome);
  const results = (["added", "revised", "known", "skipped"] as const).filter((result) => totals[result] > 0);
  const summary = joined(results.map((result) => t(`uploads-total-${result}`, { count: totals[result] })));
  return (
    <span class="grow uploads-headline">
      <strong>{summary || t("uploads-nothing")}</strong>{" "}
      <span class="muted clip">{joined(outcome.sources.slice(0, MOST_SOURCES).map(sourceName))}</span>
    </span>
  );
}

export function Report({ outcome }: { outcome: Outcome }) {
  const { items, skipped, notes, groups } = outcome;
  const { kinds } = totalsOf(outcome);
  const present = KINDS.filter((kind) => kinds[kind] > 0);
  const contents = present.map((kind) => t(`uploads-count-${kind}`, { count: kinds[kind] }));
  if (groups.length > 0) contents.push(t("uploads-groups", { count: groups.length }));
  const noted = items.filter(({ other_warnings, findings }) => other_warnings.length + findings.length > 0);
  return (
    <div class="stack tight">
      {contents.length > 0 && <p class="muted">{joined(contents)}</p>}
      <Bullets lines={notes} />
      <Section title={t("uploads-skipped", { count: skipped.length })} things={skipped}>
        {({ path, reason }) => (
          <>
            <strong class="error">{sourceName(path)}</strong>
            <p>{reason}</p>
          </>
        )}
      </Section>
      <Section title={t("uploads-imported", { count: items.length })} things={items}>
        {(item) => <ItemRow item={item} />}
      </Section>
      <Section title={t("uploads-noted", { count: noted.length })} things={noted} isOpen={items.length === 1}>
        {(item) => (
          <>
            {items.length > 1 && <ItemRow item={item} />}
            <Bullets lines={item.other_warnings} />
            <FindingList findings={item.findings} />
          </>
        )}
      </Section>
    </div>
  );
}

interface SectionProps<Thing> {
  title: string;
  things: Thing[];
  isOpen?: boolean;
  children: (thing: Thing) => ComponentChildren;
}

function Section<Thing>({ title, things, isOpen = things.length <= OPEN_UP_TO, children: draw }: SectionProps<Thing>) {
  if (things.length === 0) return null;
  return (
    <Fold summary={title} isOpen={isOpen}>
      <ScrollBox label={title} class="uploads-section">
        <LongList items={things} class="uploads-rows">
          {(thing, index) => (
            <div key={index} class="stack tight">
              {draw(thing)}
            </div>
          )}
        </LongList>
      </ScrollBox>
    </Fold>
  );
}

function ItemRow({ item }: { item: Schemas["UploadedItem"] }) {
  const { id, name, kind, outcome } = item;
  return (
    <div class="uploads-item">
      {kind === "card" ? <Portrait item={item} width={THUMBNAIL_WIDTH} shape="square" /> : <KindMark kind={kind} />}
      <span class="grow uploads-headline">
        <a href={href`#/library/${id}`}>{name}</a>
        <span class="muted clip">
          {kindName(kind)} · {id}
        </span>
      </span>
      <Badge tone={TONES[outcome]}>{t(`uploads-outcome-${outcome}`)}</Badge>
    </div>
  );
}
