// A card's portrait, or its initial if it has none.

import type { ComponentProps } from "preact";
import { href } from "../shell/index.ts";
import { Picture } from "../widgets/index.ts";
import type { Item } from "./queries.ts";

interface PortraitProps extends Pick<ComponentProps<typeof Picture>, "shape"> {
  item: Pick<Item, "id" | "name" | "has_portrait"> & { saved_ms?: number };
  /** How many pixels wide a picture to fetch. The size that it is drawn at comes from CSS. */
  width: number;
  /** Whose library it is in, if the admin is reading another's. */
  player?: string;
}

export function Portrait({ item, width, player, shape }: PortraitProps) {
  const query = new URLSearchParams({ width: String(width) });
  // The time of the save makes it another route when the picture may have changed.
  if (item.saved_ms) query.set("v", String(item.saved_ms));
  if (player) query.set("player", player);
  const route = `${href`/library/${item.id}/portrait`}?${query}`;
  return <Picture name={item.name} route={item.has_portrait ? route : undefined} shape={shape} />;
}
