// The address after `#`: a page's path, and parameters that hold the reader's place in it.

import { refresh } from "./queries.ts";
import { Store, useStore } from "./store.ts";
import { keepToken, tokenStatus } from "./token.ts";
import { hasUnsaved, mayLeave } from "./unsaved.ts";

const TOKEN_LINK = "#token=";

/** One stay on a page. The page is built anew for each. */
interface Visit {
  path: string;
  key: number;
  /** How far down the reader was, if they have come back. */
  scrollY: number;
}

const scrolledTo = new Map<number, number>();
let shownHash = "";
/** Names the entry of the history that is shown. */
let shownEntry = 0;

export const visit = new Store<Visit>({ path: "", key: 0, scrollY: 0 });
const params = new Store(new URLSearchParams());

/** Writes an address whose values are escaped, as in href`#/library/${id}`. */
export const href = (strings: TemplateStringsArray, ...values: (string | number)[]) =>
  String.raw({ raw: strings }, ...values.map(encodeURIComponent));

/**
 * Returns a way to leave the current page, without a question, for one that takes its place in the history. It is taken
 * before a request and used after it, and does nothing if the reader has gone elsewhere meanwhile.
 */
export function pageExit(): (address: string) => void {
  const start = visit.value;
  return (address) => {
    if (visit.value !== start) return;
    history.replaceState(null, "", address);
    arrive({ isAfresh: true });
  };
}

/** Changes parameters of the address in place, so that Back and a reload return to them. An empty one is removed. */
export function setParams(changes: Record<string, string>) {
  const changed = new URLSearchParams(params.value);
  for (const [name, value] of Object.entries(changes)) {
    if (value) changed.set(name, value);
    else changed.delete(name);
  }
  shownHash = changed.size > 0 ? `#${visit.value.path}?${changed}` : `#${visit.value.path}`;
  params.set(changed);
  history.replaceState(history.state, "", shownHash);
}

/** Returns a parameter of the address, which is empty if it is absent, and a way to change it. */
export function useParam(name: string): [string, (value: string) => void] {
  return [useStore(params).get(name) ?? "", (value) => setParams({ [name]: value })];
}

/** Shows the page that the address names, now and whenever it changes. */
export function followAddress() {
  history.scrollRestoration = "manual";
  addEventListener("hashchange", async () => {
    if (location.hash === shownHash) return;
    if (!hasUnsaved()) arrive({ isAfresh: false });
    else if (await mayLeave()) arrive({ isAfresh: true });
    else history.pushState({ entry: shownEntry }, "", shownHash);
  });
  arrive({ isAfresh: true });
}

function arrive({ isAfresh }: { isAfresh: boolean }) {
  if (location.hash.startsWith(TOKEN_LINK)) signInByLink();
  scrolledTo.set(shownEntry, scrollY);
  shownEntry = history.state?.entry ?? Math.random();
  history.replaceState({ entry: shownEntry }, "");
  shownHash = location.hash;
  const [, path, query] = /^#?\/?([^?]*)\??(.*)$/s.exec(shownHash) ?? [];
  if (isAfresh || `/${path}` !== visit.value.path) {
    visit.set({ path: `/${path}`, key: visit.value.key + 1, scrollY: scrolledTo.get(shownEntry) ?? 0 });
  }
  params.set(new URLSearchParams(query));
}

function signInByLink() {
  keepToken(decoded(location.hash.slice(TOKEN_LINK.length)));
  tokenStatus.set("trusted");
  history.replaceState(null, "", "#/");
  void refresh();
}

/** Decodes a part of an address. One that was typed with a bare `%` stays as it is. */
export function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}
