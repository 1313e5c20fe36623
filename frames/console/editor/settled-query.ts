// Asking the proxy about something that is being typed.

import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import { useMemo } from "preact/hooks";
import { useSettled } from "../widgets/index.ts";

let lastSerial = 0;

/**
 * Calls `ask` whenever typing pauses, and keeps the last answer meanwhile. `question` counts as changed when it is
 * another object: a document may have megabytes, which are too many for a query's key.
 */
export function useSettledQuery<Question, Answer>(
  question: Question,
  pauseMs: number,
  ask: (question: Question, signal: AbortSignal) => Promise<Answer>,
) {
  const settled = useSettled(question, pauseMs);
  const serial = useMemo(() => ++lastSerial, [settled]);
  return useQuery({
    queryKey: ["trial", serial],
    queryFn: ({ signal }) => ask(settled, signal),
    placeholderData: keepPreviousData,
    structuralSharing: false,
    staleTime: Infinity,
    gcTime: 0,
  });
}
