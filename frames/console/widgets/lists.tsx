// Lists. Those that may hold thousands are drawn as far as they are read.

import { keepPreviousData, type QueryKey, useInfiniteQuery } from "@tanstack/preact-query";
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { t } from "../../common/words.js";
import { FOLLOW } from "../shell/queries.ts";
import { Button } from "./buttons.tsx";
import { Loaded } from "./loaded.tsx";

const STEP = 60;

interface ListProps<Item> {
  /** The class of the element that holds the rows. */
  class?: string;
  /** What stands in for a list with no rows. */
  empty?: ComponentChildren;
  /** Draws a row, with a key. */
  children: (item: Item, index: number) => ComponentChildren;
}

/** A list that is all at hand. `atLeast` rows are drawn at once. */
export function LongList<Item>({ items, atLeast = 0, ...list }: ListProps<Item> & { items: Item[]; atLeast?: number }) {
  const [reached, setReached] = useState(STEP);
  const count = Math.max(reached, atLeast);
  const onMore = count < items.length ? () => setReached(count + STEP) : undefined;
  return <Rows {...list} items={items.slice(0, count)} onMore={onMore} />;
}

interface PagedProps<Item> extends ListProps<Item> {
  /** It holds all that `load` depends on, such as the words of a search. */
  queryKey: QueryKey;
  load: (page: { offset: number; limit: number }, signal: AbortSignal) => Promise<Item[]>;
  isFollowed?: boolean;
}

/** A list that the proxy gives a page at a time. When its key changes, the old rows stay until the new ones come. */
export function PagedList<Item>({ queryKey, load, isFollowed, ...list }: PagedProps<Item>) {
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam: offset, signal }) => load({ offset, limit: STEP }, signal),
    initialPageParam: 0,
    getNextPageParam: (page, _, offset) => (page.length < STEP ? undefined : offset + page.length),
    placeholderData: keepPreviousData,
    ...(isFollowed ? FOLLOW : {}),
  });
  const onMore = query.hasNextPage ? () => query.fetchNextPage() : undefined;
  return <Loaded query={query}>{({ pages }) => <Rows {...list} items={pages.flat()} onMore={onMore} />}</Loaded>;
}

function Rows<Item>(props: ListProps<Item> & { items: Item[]; onMore: (() => unknown) | undefined }) {
  const { items, class: kind = "lines", empty, onMore, children: draw } = props;
  const rows = useRef<HTMLDivElement>(null);
  const end = useRef<HTMLDivElement>(null);
  /** The first row that a press of the button adds, which takes the focus from it. */
  const rowToFocus = useRef<number>();

  useEffect(() => {
    const row = rows.current?.children[rowToFocus.current ?? -1];
    if (row instanceof HTMLElement) (row.querySelector<HTMLElement>("a, button, summary") ?? row).focus();
    rowToFocus.current = undefined;

    const button = end.current?.querySelector("button");
    if (!button) return;
    const observer = new IntersectionObserver((changes) => changes.at(-1)?.isIntersecting && onMore?.(), {
      rootMargin: "400px",
    });
    observer.observe(button);
    return () => observer.disconnect();
  }, [items.length, Boolean(onMore)]);

  function showMore() {
    rowToFocus.current = items.length;
    return onMore?.();
  }

  if (items.length === 0) return <>{empty}</>;
  return (
    <>
      <div ref={rows} class={kind}>
        {items.map(draw)}
      </div>
      {onMore && (
        <div ref={end} class="list-end">
          <Button onClick={showMore}>{t("shell-show-more")}</Button>
        </div>
      )}
    </>
  );
}

/** A few sentences, each with a bullet. With none, nothing is drawn. */
export function Bullets({ lines }: { lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <ul class="bullets">
      {lines.map((line, index) => (
        <li key={index}>{line}</li>
      ))}
    </ul>
  );
}
