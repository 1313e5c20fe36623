// Choosing items from a library of thousands.

import { Check, SearchX } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../shell/index.ts";
import { Button, Dialog, EmptyState, PagedList, SearchBox, showDialog, useSettled } from "../widgets/index.ts";
import { KIND_ICONS } from "./kinds.ts";
import { LineFace, TileFace } from "./listing.tsx";
import { type Item, type Kind, pagedItems } from "./queries.ts";

/** Lets the user choose one item. Returns nothing if they give up. */
export function pickItem(kind: Kind): Promise<Item | undefined> {
  const isCard = kind === "card";
  return showDialog<Item>((close) => (
    <Dialog title={t(`library-choose-${kind}`)} onClose={close} isWide={isCard}>
      <Options kind={kind}>
        {(item) => (
          <button key={item.id} type="button" class={isCard ? "library-tile" : "line"} onClick={() => close(item)}>
            {isCard ? <TileFace card={item} /> : <LineFace item={item} />}
          </button>
        )}
      </Options>
      <div class="dialog-buttons">
        <Button onClick={() => close()}>{t("common-cancel")}</Button>
      </div>
    </Dialog>
  ));
}

/** Lets the user tick any number of cards. Returns their ids in the order of ticking, or nothing if they give up. */
export function pickCards(title: string, before: string[]): Promise<string[] | undefined> {
  return showDialog<string[]>((close) => <CardsDialog title={title} before={before} close={close} />);
}

function CardsDialog({ title, before, close }: { title: string; before: string[]; close: (ids?: string[]) => void }) {
  const [ticked, setTicked] = useState(before);
  const toggle = (id: string) =>
    setTicked((ids) => (ids.includes(id) ? ids.filter((own) => own !== id) : [...ids, id]));
  return (
    <Dialog title={title} onClose={close} isWide>
      <Options kind="card">
        {(card) => (
          <button
            key={card.id}
            type="button"
            class="library-tile"
            aria-pressed={ticked.includes(card.id)}
            onClick={() => toggle(card.id)}
          >
            <TileFace card={card} />
            {ticked.includes(card.id) && (
              <span class="library-tick">
                <Check aria-hidden />
              </span>
            )}
          </button>
        )}
      </Options>
      <div class="row">
        <p class="muted grow" role="status">
          {t("library-cards-chosen", { count: ticked.length })}
        </p>
        <Button onClick={() => close()}>{t("common-cancel")}</Button>
        <Button kind="primary" onClick={() => close(ticked)}>
          {t("library-done")}
        </Button>
      </div>
    </Dialog>
  );
}

/** A search box and its results. Enter in the box leads to the first of them. */
function Options({ kind, children }: { kind: Kind; children: (item: Item) => ComponentChildren }) {
  const [typed, setTyped] = useState("");
  const q = useSettled(typed.trim());

  function focusFirst(event: Event & { currentTarget: HTMLFormElement }) {
    event.preventDefault();
    event.currentTarget.querySelector("button")?.focus();
  }

  const empty = q ? (
    <EmptyState icon={SearchX} title={t("library-no-match")} advice={t("library-no-match-advice")} />
  ) : (
    <EmptyState icon={KIND_ICONS[kind]} title={t("library-none-of-kind")} advice={t("library-none-of-kind-advice")} />
  );
  return (
    <form class="stack" onSubmit={focusFirst}>
      <SearchBox label={t("library-search-short")} value={typed} onChange={setTyped} autofocus />
      <div class="library-options stack">
        <PagedList
          {...pagedItems({ kind, q, sort: "name" })}
          class={kind === "card" ? "library-gallery" : "lines"}
          empty={empty}
        >
          {children}
        </PagedList>
      </div>
    </form>
  );
}
