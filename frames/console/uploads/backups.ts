// Following the proxy's own progress with a backup that has arrived.

import { useQuery } from "@tanstack/preact-query";
import { useEffect, useState } from "preact/hooks";
import { api, bodyOf, isPlayer, refresh, t } from "../shell/index.ts";
import { addOutcome, emptyOutcome, type Outcome } from "./outcomes.ts";

const POLL_MS = 500;

const listRuns = async () => (await bodyOf(api.GET("/imports"))).data;

export type ImportRun = Awaited<ReturnType<typeof listRuns>>[number];

const isRunning = ({ state }: ImportRun) => state === "running";

/** Returns the import that is running, if this page's upload has arrived and is waiting for one. */
export function useOwnImport(hasArrived: boolean): ImportRun | undefined {
  // Only the admin imports backups.
  const enabled = hasArrived && !isPlayer;
  const runs = useQuery({
    queryKey: ["imports", enabled],
    queryFn: listRuns,
    enabled,
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  return runs.data?.find(isRunning);
}

/** Returns an import that was under way when the page was loaded, until it ends and leaves its outcome. */
export function useEarlierImport(): ImportRun | undefined {
  const [watched, setWatched] = useState<ImportRun>();
  const [isOver, setOver] = useState(isPlayer);
  const { data: runs } = useQuery({
    queryKey: ["earlier-imports"],
    queryFn: listRuns,
    enabled: !isOver,
    refetchInterval: watched ? POLL_MS : false,
  });

  useEffect(() => {
    if (!runs || isOver) return;
    const run = runs.find((each) => (watched ? each.id === watched.id : isRunning(each)));
    if (run && isRunning(run)) return setWatched(run);
    setOver(true);
    if (!watched) return;
    addOutcome(outcomeOf(run ?? { ...watched, error: t("uploads-proxy-stopped") }));
    void refresh();
  }, [runs]);

  return isOver ? undefined : watched;
}

function outcomeOf({ filename, error, skipped, notes, totals }: ImportRun): Outcome {
  const outcome = emptyOutcome([filename]);
  if (error) return { ...outcome, skipped: [{ path: filename, reason: error }] };
  return { ...outcome, skipped, notes, totals: totals ?? undefined };
}
