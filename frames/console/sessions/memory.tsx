// A Session's pins and chapters.

import { useQuery } from "@tanstack/preact-query";
import { BookMarked, Pin } from "lucide-preact";
import { useMemo } from "preact/hooks";
import { Blocker, CodeField, DraftForm, isSame, member, TextsEditor } from "../forms/index.ts";
import { useMoney } from "../players/money.ts";
import { api, bodyOf, FOLLOW, type Schemas, t } from "../shell/index.ts";
import { Button, Fold, Loaded, Notice, Panel } from "../widgets/index.ts";
import { useSessionDraft } from "./draft.tsx";
import { about, type Session } from "./queries.ts";

type Memory = Schemas["SessionMemory"];

/** Each chapter is under the messages that it covers, as `START-END`, which stay the same when others are merged. */
type Editable = { pins: string[]; summary: string; chapters: Record<string, string> };

const readMemory = (id: string) => bodyOf(api.GET("/sessions/{id}/memory", about(id)));

function editablePart({ pins, summary, chapters }: Memory): Editable {
  const texts = chapters.map(({ start, end, text }) => [`${start}-${end}`, text]);
  return { pins, summary: summary ?? "", chapters: Object.fromEntries(texts) };
}

function spanOf(key: string) {
  const [start, end] = key.split("-").map(Number);
  return { start, end };
}

function changesTo(value: Editable, base: Editable): Schemas["MemoryRequest"] {
  const corrected = Object.entries(value.chapters).filter(([key, text]) => text !== base.chapters[key]);
  return {
    pins: isSame(value.pins, base.pins) ? undefined : value.pins,
    summary: value.summary === base.summary ? undefined : value.summary,
    // An empty list would clear them all.
    chapters: corrected.length > 0 ? corrected.map(([key, text]) => ({ ...spanOf(key), text })) : undefined,
  };
}

function nameOf([part, key]: string[]) {
  if (part !== "chapters") return part === "pins" ? t("memory-pins") : t("memory-summary");
  const { start, end } = spanOf(key);
  return t("memory-span", { first: start + 1, last: end });
}

export function MemoryTab({ session: { id } }: { session: Session }) {
  // Chapters are written in the background, which the Session's version does not show.
  const query = useQuery({ queryKey: ["session", id, "memory"], queryFn: () => readMemory(id), ...FOLLOW });
  return <Loaded query={query}>{(memory) => <MemoryForm id={id} memory={memory} />}</Loaded>;
}

function MemoryForm({ id, memory }: { id: string; memory: Memory }) {
  const draft = useSessionDraft({
    session: id,
    stored: useMemo(() => editablePart(memory), [memory]),
    read: () => readMemory(id).then(editablePart),
    async write(value, base, version) {
      const call = api.PATCH("/sessions/{id}/memory", { ...about(id, { version }), body: changesTo(value, base) });
      return editablePart(await bodyOf(call));
    },
    nameOf,
  });
  const chapters = member(draft, "chapters");
  const spans = Object.keys(chapters.value);

  function chapterField(key: string, index: number) {
    const { start, end } = spanOf(key);
    const label = t("memory-chapter", { number: index + 1, first: start + 1, last: end });
    const drop = () =>
      chapters.onChange(Object.fromEntries(Object.entries(chapters.value).filter(([of]) => of !== key)));
    return (
      <div key={key} class="stack tight">
        <CodeField label={label} {...member(chapters, key)} />
        {!(key in draft.base.value.chapters) && (
          <div class="row">
            <Blocker>{t("memory-chapter-gone")}</Blocker>
            <Button onClick={drop}>{t("memory-drop-correction")}</Button>
          </div>
        )}
      </div>
    );
  }

  return (
    <DraftForm draft={draft} saveLabel={t("memory-save")}>
      <Panel title={t("memory-pins")} icon={Pin} about={t("memory-pins-about")}>
        <TextsEditor
          {...member(draft, "pins")}
          addLabel={t("memory-add-pin")}
          titleOf={(index) => t("memory-pin", { number: index + 1 })}
        />
      </Panel>
      <Panel
        title={t("memory-chapters")}
        icon={BookMarked}
        about={spans.length > 0 ? t("memory-chapters-about") : t("memory-no-chapters")}
      >
        <Overview memory={memory} />
        {(memory.summary || draft.value.summary) && (
          <CodeField label={t("memory-summary")} {...member(draft, "summary")} />
        )}
        {spans.map(chapterField)}
        {memory.waiting.map(({ start, end, text }) => (
          <Fold key={`${start}-${end}`} summary={t("memory-waiting", { first: start + 1, last: end })}>
            <div class="text sunken">{text}</div>
          </Fold>
        ))}
        {memory.outdated_corrections.map(({ start, end, text }) => (
          <Fold key={`outdated-${start}-${end}`} summary={t("memory-outdated", { first: start + 1, last: end })}>
            <div class="text sunken">{text}</div>
          </Fold>
        ))}
      </Panel>
    </DraftForm>
  );
}

function Overview({ memory: { cut, recall, chronicle, unembedded, failures, cost } }: { memory: Memory }) {
  const money = useMoney();
  const { calls, paid } = cost;
  return (
    <>
      <ul class="bullets muted">
        <li>{cut > 0 ? t("memory-cut", { count: cut }) : t("memory-all-fits")}</li>
        <li>{chronicle ? t("memory-chronicle-on") : t("memory-chronicle-off")}</li>
        <li>{recall ? t("memory-recall-on") : t("memory-recall-off")}</li>
        {unembedded > 0 && <li>{t("memory-unembedded", { count: unembedded })}</li>}
        {calls > 0 && (
          <li>{paid === null ? t("memory-calls", { calls }) : t("memory-cost", { calls, cost: money(paid) })}</li>
        )}
      </ul>
      {failures.chronicle && (
        <Notice tone="warning">{t("memory-chapter-failed", { reason: failures.chronicle })}</Notice>
      )}
      {failures.embeddings && (
        <Notice tone="warning">{t("memory-index-failed", { reason: failures.embeddings })}</Notice>
      )}
    </>
  );
}
