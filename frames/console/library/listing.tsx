// An item as it stands in a list.

import { href, t } from "../shell/index.ts";
import { Badge, formatAgo } from "../widgets/index.ts";
import { factLine, KIND_ICONS, sizeOf, subtitleOf } from "./kinds.ts";
import { Portrait } from "./portrait.tsx";
import type { Item, Kind } from "./queries.ts";
import "./listing.css";

const TILE_WIDTH = 400;

/** What a card's tile holds: its portrait and its caption. It goes in an element of the class `library-tile`. */
export function TileFace({ card }: { card: Item }) {
  return (
    <>
      <Portrait item={card} width={TILE_WIDTH} />
      <span class="library-caption">
        <strong class="clamp">{card.name}</strong>{" "}
        <span class="muted clip" title={subtitleOf(card)}>
          {subtitleOf(card)}
        </span>
      </span>
    </>
  );
}

/** A tile that leads to a card's page. */
export function CardTile({ card }: { card: Item }) {
  return (
    <a class="library-tile" href={href`#/library/${card.id}`}>
      <TileFace card={card} />
      {card.shared && <Badge>{t("library-shared")}</Badge>}
    </a>
  );
}

export function KindMark({ kind }: { kind: Kind }) {
  const Icon = KIND_ICONS[kind];
  return (
    <span class="library-mark">
      <Icon aria-hidden />
    </span>
  );
}

/** What an item's line holds. It goes in an element of the class `line`. */
export function LineFace({ item }: { item: Item }) {
  return (
    <>
      <KindMark kind={item.kind} />
      <span class="grow library-line-text">
        <strong class="clip">{item.name}</strong>{" "}
        <span class="muted clip">{factLine(sizeOf(item), formatAgo(item.saved_ms), subtitleOf(item))}</span>
      </span>
      {item.shared && <Badge>{t("library-shared")}</Badge>}
    </>
  );
}

/** A line that leads to an item's page. */
export function ItemLine({ item }: { item: Item }) {
  return (
    <a class="line" href={href`#/library/${item.id}`}>
      <LineFace item={item} />
    </a>
  );
}
