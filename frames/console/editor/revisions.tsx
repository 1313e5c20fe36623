// An item's earlier saves: comparing them with the editor, and bringing one back.

import { useQuery } from "@tanstack/preact-query";
import { GitCompare, Undo2 } from "lucide-preact";
import { Difference, type Draft, isSame } from "../forms/index.ts";
import { ofItem } from "../library/queries.ts";
import { api, bodyOf, mayLeave, refreshed, type Schemas, t } from "../shell/index.ts";
import { Badge, Button, confirm, formatTime, Loaded, LongList, toast } from "../widgets/index.ts";
import { type Edited, loadRevision } from "./storage.ts";

export function Revisions({ id, draft }: { id: string; draft: Draft<Edited> }) {
  const query = useQuery({
    queryKey: ["library", id, "revisions"],
    queryFn: () => bodyOf(api.GET("/library/{id}/revisions", ofItem(id))),
    // An older list would call an older revision current.
    gcTime: 0,
  });

  async function restore(revision: number) {
    if (!(await mayLeave())) return;
    await api.POST("/library/{id}/revisions/{revision}/restore", { params: { path: { id, revision } } });
    await refreshed();
    draft.discard();
    toast(t("editor-restored", { revision }));
  }

  async function compare(revision: number) {
    const earlier = await loadRevision(id, revision);
    const body = isSame(earlier, draft.value.document) ? (
      t("editor-compare-same")
    ) : (
      <>
        <p>{t("editor-compare-colours", { revision })}</p>
        <Difference before={earlier} after={draft.value.document} />
      </>
    );
    const title = t("editor-compare-title", { revision });
    if (await confirm({ title, body, action: t("editor-restore-revision", { revision }), isWide: true })) {
      await restore(revision);
    }
  }

  /** The newest comes first. */
  const draw = ({ revision, cause, saved_ms: saved }: Schemas["LibraryItem"], index: number) => (
    <div key={revision} class="revision" role="group" aria-label={t("editor-revision", { revision })}>
      <div class="revision-name">
        <strong>{t("editor-revision", { revision })}</strong>{" "}
        {index === 0 && <Badge tone="accent">{t("editor-revision-current")}</Badge>}
        <div class="muted">
          {t(`editor-cause-${cause}`)} · {formatTime(saved)}
        </div>
      </div>
      <Button
        icon={GitCompare}
        aria-label={t("editor-compare-revision", { revision })}
        onClick={() => compare(revision)}
      >
        {t("editor-compare")}
      </Button>
      {index > 0 && (
        <Button icon={Undo2} aria-label={t("editor-restore-revision", { revision })} onClick={() => restore(revision)}>
          {t("editor-restore")}
        </Button>
      )}
    </div>
  );

  return (
    <>
      <p class="muted">{t("editor-revisions-note")}</p>
      <Loaded query={query}>
        {({ data }) => (
          <LongList items={data} class="revisions">
            {draw}
          </LongList>
        )}
      </Loaded>
    </>
  );
}
