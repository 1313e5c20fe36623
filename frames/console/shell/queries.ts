// The one place that decides when what is shown is fetched again.

import { focusManager, QueryClient } from "@tanstack/preact-query";
import { onLanguageChange } from "../../common/words.js";

/** Options for a query whose subject changes elsewhere, as a story does while it is played. */
export const FOLLOW = { refetchInterval: 3000 };

export const queryClient = new QueryClient({
  // The proxy is often on this machine, so it answers when the browser is offline too.
  defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
});

// A chat client is often in a window beside this one, which then stays visible and only loses the focus.
addEventListener("focus", () => focusManager.onFocus());
// The proxy words its warnings and findings.
onLanguageChange(refresh);

let latest = Promise.resolve();
let isQueued = false;

/** Fetches all that is shown again, and forgets the rest. A burst of calls costs two rounds at most. */
export function refresh(): Promise<void> {
  queryClient.removeQueries({ predicate: (query) => query.getObserversCount() === 0 });
  if (!isQueued) {
    isQueued = true;
    latest = latest.then(refetch);
  }
  return latest;
}

/** Waits until the page shows every change that has been made from it. */
export const refreshed = () => latest;

async function refetch() {
  isQueued = false;
  // An answer that is on its way may be from before the change.
  await queryClient.cancelQueries({ type: "active" });
  await queryClient.invalidateQueries();
}
