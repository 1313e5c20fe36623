// A card's portrait, or its initial if it has none.

import type { ComponentProps } from "preact";
import { href } from "../shell/index.ts";
import { Picture } from "../widgets/index.ts";
import type { Item } from "./queries.ts";

interface Look extends Pick<ComponentProps<typeof Picture>, "shape" | "class"> {
  /** How many pixels wide a picture to fetch. The size that it is drawn at comes from CSS. */
  width: number;
}

type Portrayed = Pick<Item, "id" | "name" | "has_portrait" | "saved_ms">;

export function Portrait({ item, width, ...look }: Look & { item: Portrayed }) {
  // The time of the save makes it another route when the picture may have changed.
  const route = href`/library/${item.id}/portrait?width=${width}&v=${item.saved_ms}`;
  return <Picture name={item.name} route={item.has_portrait ? route : undefined} {...look} />;
}
