// The kinds of item, in words and icons.

import {
  BookOpen,
  Drama,
  FileCode,
  type LucideIcon,
  MessagesSquare,
  Replace,
  SlidersHorizontal,
  UserRound,
} from "lucide-preact";
import { t } from "../shell/index.ts";
import type { Item, Kind } from "./queries.ts";

/** In the order that they are offered. */
export const KINDS: Kind[] = ["card", "book", "preset", "persona", "regex", "script", "chat"];

/** Those that can load something from another site. */
export const KINDS_WITH_GRANTS: Kind[] = ["card", "preset", "regex", "script"];

export const KIND_ICONS: Record<Kind, LucideIcon> = {
  card: Drama,
  book: BookOpen,
  preset: SlidersHorizontal,
  persona: UserRound,
  regex: Replace,
  script: FileCode,
  chat: MessagesSquare,
};

/** Returns a label such as "World book". */
export const kindName = (kind: Kind) => t(`library-kind-${kind}`);

/** Returns a sentence on what items of a kind are for. */
export const aboutKind = (kind: Kind) => t(`library-about-${kind}`);

/** Returns how much an item holds, or nothing if it has nothing to count. */
export function sizeOf({ entries, rules, messages }: Item): string {
  if (messages) return t("library-size-messages", { count: messages });
  if (entries) return t("library-size-entries", { count: entries });
  return rules ? t("library-size-rules", { count: rules }) : "";
}

/** Joins short facts into a line, and leaves out those that are missing. */
export const factLine = (...facts: (string | false | undefined)[]) => facts.filter(Boolean).join(" · ");

/** Returns what tells an item from a namesake: who made it, and its id, which is unique. */
export const subtitleOf = ({ id, creator, profile }: Item) =>
  factLine(creator && t("library-by", { creator }), profile ?? id);
