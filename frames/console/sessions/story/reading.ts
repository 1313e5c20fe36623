// The stretch of a branch that is being read, which grows at either end.

import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import { useMemo } from "preact/hooks";
import type { Schemas } from "../../shell/index.ts";
import { readWindow, type WindowQuery } from "../queries.ts";

type StoryWindow = Schemas["StoryWindow"];

const FIRST_SHOWN = 50;
const STEP = 200;
const MOST_PER_CALL = 1000;

/** Offsets into a branch. One that reaches its end is infinite, and so takes in what is played. */
interface Stretch {
  start: number;
  end: number;
}

async function readStretch(id: string, branch: WindowQuery, stretch: Stretch | undefined): Promise<StoryWindow> {
  if (!stretch) return readWindow(id, { ...branch, limit: FIRST_SHOWN });
  const from = (offset: number) => ({ offset, limit: Math.min(MOST_PER_CALL, stretch.end - offset) });
  const first = await readWindow(id, { ...branch, ...from(stretch.start) });
  // The story has gone on along a shorter branch.
  if (first.data.length === 0) return readStretch(id, branch, undefined);
  const data = [...first.data];
  const end = Math.min(stretch.end, first.total);
  for (let offset = stretch.start + MOST_PER_CALL; offset < end; offset += MOST_PER_CALL) {
    data.push(...(await readWindow(id, { q: branch.q, node: first.end, ...from(offset) })).data);
  }
  return { ...first, data };
}

function stretchOf({ offset, total, data }: StoryWindow): Stretch {
  const end = offset + data.length;
  return { start: offset, end: end < total ? end : Infinity };
}

/** Returns the query of the messages around `through`, or else the last, and ways to have more of them. */
export function useReading(id: string, { through, q }: Pick<WindowQuery, "through" | "q">) {
  const reached = useMemo<{ stretch?: Stretch }>(() => ({}), [through, q]);
  const query = useQuery({
    queryKey: ["session", id, "messages", through, q],
    async queryFn() {
      const wanted = reached.stretch;
      const read = await readStretch(id, { through, q }, wanted);
      if (reached.stretch === wanted) reached.stretch = stretchOf(read);
      return read;
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  function widen(before: number, after: number) {
    if (!query.data) return;
    const { start, end } = stretchOf(query.data);
    reached.stretch = { start: Math.max(0, start - before), end: end + after };
    return query.refetch();
  }

  return { query, showEarlier: () => widen(STEP, 0), showLater: () => widen(0, STEP) };
}
