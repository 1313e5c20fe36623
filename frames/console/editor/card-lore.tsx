// A card's lore, which is edited where it plays: in its linked book, or else inside the card.

import { Pencil } from "lucide-preact";
import type { Json } from "../forms/index.ts";
import type { Item } from "../library/queries.ts";
import { href, t } from "../shell/index.ts";
import { LinkButton, Loaded } from "../widgets/index.ts";
import { BookLinkField, useLinkedBook } from "./book-link.tsx";
import { EntriesEditor } from "./book.tsx";
import { type Members, valueAt, withValueAt } from "./members.ts";

/** The specification requires a card's book to have `extensions`. */
const completeBook = (card: Json) =>
  withValueAt(card, "character_book.extensions", valueAt(card, "character_book.extensions") ?? {});

export function CardLore({ card, opened }: { card: Members; opened?: number }) {
  const link = card.text("extensions.world");
  const entries = card.amending(completeBook).json("character_book.entries");
  const ownCount = Object.keys(entries.value ?? {}).length;
  return (
    <>
      <BookLinkField label={t("editor-card-book")} hint={t("editor-card-book-hint")} {...link} />
      <Loaded query={useLinkedBook(link.value)}>
        {(book) =>
          book ? <LoreElsewhere book={book} ownCount={ownCount} /> : <EntriesEditor {...entries} opened={opened} />
        }
      </Loaded>
    </>
  );
}

function LoreElsewhere({ book, ownCount }: { book: Item; ownCount: number }) {
  return (
    <div class="stack tight">
      <p>{t("editor-link-plays", { name: book.name, count: book.entries ?? 0 })}</p>
      {ownCount > 0 && <p class="muted">{t("editor-link-own-lore-rests")}</p>}
      {!book.shared && (
        <div class="row">
          <LinkButton icon={Pencil} href={href`#/edit/${book.id}`}>
            {t("editor-link-edit")}
          </LinkButton>
        </div>
      )}
    </div>
  );
}
