// What stands in for data while it loads, or when it cannot.

import { CloudOff, SearchX } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { RequestError } from "../../common/request.js";
import { t } from "../../common/words.js";
import { hasUnsaved } from "../shell/unsaved.ts";
import { Button } from "./buttons.tsx";
import { focusFirstField } from "./focus.ts";
import { EmptyState, Notice } from "./layout.tsx";

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

const isNotFound = (error: unknown) => error instanceof RequestError && error.status === 404;

const Loading = () => <div class="loading" role="progressbar" aria-label={t("shell-loading")} />;

export function Failure({ error, onRetry }: { error: unknown; onRetry: () => unknown }) {
  return (
    <div role="alert">
      <EmptyState icon={isNotFound(error) ? SearchX : CloudOff} title={t("shell-failed")} advice={messageOf(error)}>
        <Button onClick={onRetry}>{t("shell-try-again")}</Button>
      </EmptyState>
    </div>
  );
}

interface LoadedProps<Data> {
  query: { data: Data | undefined; error: Error | null; refetch: () => unknown };
  children: (data: Data) => ComponentChildren;
}

/** Draws a query's data. If a refresh fails, the data stays under a warning, unless its subject is gone. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>) {
  useLayoutEffect(focusFirstField, [data === undefined]);
  const isGone = isNotFound(error) && !hasUnsaved();
  if (error && (data === undefined || isGone)) return <Failure error={error} onRetry={() => refetch()} />;
  if (data === undefined) return <Loading />;
  return (
    <>
      {error && <Notice tone="danger">{t("shell-out-of-date", { reason: error.message })}</Notice>}
      {children(data)}
    </>
  );
}
