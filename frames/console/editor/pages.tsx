// The pages that edit an item, and make a new one.

import { useQuery } from "@tanstack/preact-query";
import { useMemo, useRef } from "preact/hooks";
import { type Json, useDraft } from "../forms/index.ts";
import { aboutKind } from "../library/kinds.ts";
import { href, pageExit, type PageProps, t } from "../shell/index.ts";
import { Heading, Loaded, Notice, toast } from "../widgets/index.ts";
import { Editor } from "./editor.tsx";
import { type EditableKind, isEditable, named, unnamed } from "./kinds.ts";
import { loadBlank, loadForEditing, saveNew, saveRevision, type StoredItem } from "./storage.ts";

export function EditPage({ id }: PageProps) {
  // A document is large, and a kept one would be edited as it once was.
  const query = useQuery({ queryKey: ["library", id, "editing"], queryFn: () => loadForEditing(id), gcTime: 0 });
  return (
    <Loaded query={query}>
      {({ item, stored }) => (
        <>
          <Heading
            title={t("editor-title", { name: item.name })}
            back={{ href: href`#/library/${id}`, label: t("editor-back") }}
          />
          {isEditable(item.kind) && <ItemEditor kind={item.kind} item={item} stored={stored} />}
        </>
      )}
    </Loaded>
  );
}

function ItemEditor({ kind, item, stored }: StoredItem & { kind: EditableKind }) {
  const savedRevision = useRef(item.revision);
  const draft = useDraft({
    stored,
    load: async () => (await loadForEditing(item.id)).stored,
    async save(edited, { version }) {
      savedRevision.current = (await saveRevision(item.id, named(kind, edited), version)).revision;
    },
    savedMessage: () => t("editor-saved", { revision: savedRevision.current }),
  });
  return <Editor kind={kind} draft={draft} item={item} />;
}

export function NewItemPage({ id: kind }: PageProps) {
  if (isEditable(kind)) return <NewItem kind={kind} />;
  return (
    <>
      <Heading title={t("editor-new")} />
      <Notice tone="warning">{t("editor-no-such-kind")}</Notice>
    </>
  );
}

function NewItem({ kind }: { kind: EditableKind }) {
  const query = useQuery({ queryKey: ["templates", kind], queryFn: () => loadBlank(kind) });
  return (
    <>
      <Heading title={t(`editor-new-${kind}`)} about={aboutKind(kind)} />
      <Loaded query={query}>{(blank) => <NewItemEditor kind={kind} blank={blank} />}</Loaded>
    </>
  );
}

function NewItemEditor({ kind, blank }: { kind: EditableKind; blank: Json }) {
  const draft = useDraft({
    stored: useMemo(() => ({ value: unnamed(kind, blank) }), [kind, blank]),
    async save(edited) {
      const leaveFor = pageExit();
      const id = await saveNew(named(kind, edited));
      leaveFor(href`#/edit/${id}`);
      toast(t("editor-added"));
    },
  });
  return <Editor kind={kind} draft={draft} />;
}
