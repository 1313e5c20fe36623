// The library: one kind of item at a time, searched and paged by the proxy.

import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import { FolderUp, Library, SearchX, Sparkles, Upload } from "lucide-preact";
import { api, bodyOf, isPlayer, setParams, t, useParam } from "../shell/index.ts";
import { importFiles } from "../uploads/queue.ts";
import {
  Button,
  EmptyState,
  FileButton,
  formatNumber,
  Heading,
  Loaded,
  PagedList,
  SearchBox,
  Tabs,
  useSettled,
} from "../widgets/index.ts";
import { AddressButton } from "./address.tsx";
import { aboutKind, KIND_ICONS, KINDS } from "./kinds.ts";
import { ExportButton } from "./export.tsx";
import { CardTile, ItemLine } from "./listing.tsx";
import { NewButton } from "./new-item.tsx";
import { type Order, pagedItems } from "./queries.ts";

/** The words of a search, and how many items of each kind have them. */
interface Found {
  q: string;
  counts: Record<string, number>;
}

const importChosen = (files: File[]) =>
  importFiles(files.map((file) => ({ file, path: file.webkitRelativePath || file.name })));

async function countMatches(q: string): Promise<Found> {
  const { kinds } = await bodyOf(api.GET("/library", { params: { query: { q, limit: 0 } } }));
  return { q, counts: kinds };
}

export function LibraryPage() {
  const [typed, setTyped] = useParam("q");
  const q = useSettled(typed.trim());
  const [order, setOrder] = useParam("sort");
  const sort = order === "name" ? "name" : "newest";
  const found = useQuery({
    queryKey: ["item-counts", q],
    queryFn: () => countMatches(q),
    placeholderData: keepPreviousData,
  });
  return (
    <>
      <Heading title={t("library-title")}>
        <ExportButton />
        <NewButton />
        <FileButton icon={FolderUp} isFolder onFiles={importChosen}>
          <span class="library-wide-label">{t("library-add-folder")}</span>
        </FileButton>
        <AddressButton />
        <FileButton icon={Upload} kind="primary" multiple onFiles={importChosen}>
          {t("library-add-files")}
        </FileButton>
      </Heading>
      <div class="row library-bar">
        <SearchBox label={t("library-search")} value={typed} onChange={setTyped} />
        <select aria-label={t("library-order")} value={sort} onChange={(event) => setOrder(event.currentTarget.value)}>
          <option value="newest">{t("library-order-newest")}</option>
          <option value="name">{t("library-order-name")}</option>
        </select>
      </div>
      <Loaded query={found}>{(data) => <Results {...data} sort={sort} />}</Loaded>
    </>
  );
}

function Results({ q, counts, sort }: Found & { sort: Order }) {
  const [named] = useParam("tab");
  const present = KINDS.filter((kind) => counts[kind] > 0);
  const kind = present.find((own) => own === named) ?? present.at(0);
  if (!kind && !q) return <EmptyLibrary />;
  if (!kind) return <EmptyState icon={SearchX} title={t("library-no-match")} advice={t("library-no-match-advice")} />;

  const tabs = present.map((id) => ({
    id,
    title: t(`library-tab-${id}`, { count: formatNumber(counts[id]) }),
    icon: KIND_ICONS[id],
  }));
  return (
    <Tabs label={t("library-kinds")} tabs={tabs} chosen={kind} onChoose={(tab) => setParams({ tab })}>
      <p class="muted library-about">{aboutKind(kind)}</p>
      <PagedList {...pagedItems({ kind, q, sort })} class={kind === "card" ? "library-gallery" : "lines"}>
        {(item) => (kind === "card" ? <CardTile key={item.id} card={item} /> : <ItemLine key={item.id} item={item} />)}
      </PagedList>
    </Tabs>
  );
}

function EmptyLibrary() {
  return (
    <EmptyState
      icon={Library}
      title={t("library-empty")}
      advice={t(isPlayer ? "library-empty-advice-player" : "library-empty-advice")}
    >
      <Button icon={Sparkles} onClick={() => api.POST("/samples")}>
        {t("library-add-samples")}
      </Button>
    </EmptyState>
  );
}
