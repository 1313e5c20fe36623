// Showing the page that the address names.

import { emptyState, fill, find, h } from "../../common/dom.js";
import { action } from "../widgets/buttons.js";
import { refill } from "../widgets/focus.js";
import { signIn } from "./sign-in.js";
import { token } from "./token.js";
import { forgetChanges, mayLeave } from "./unsaved.js";

/** @typedef {import("../../common/dom.js").Child} Child */
/** @typedef {(id: string) => Promise<Child[]>} Page Gets what the `*` of its address stands for. */

/** @type {Record<string, {section: string, page: Page}>} */
let routes = {};
let shownAddress = "";
let newestDraw = 0;

/** @returns {Promise<Child[] | undefined>} Nothing if another page has been asked for meanwhile. */
async function draw() {
  const [, name = "", id] = location.hash.split("/");
  const pattern = id ? `${name}/*` : name;
  const { section, page } = Object.hasOwn(routes, pattern) ? routes[pattern] : routes.library;
  for (const link of document.querySelectorAll("header a")) {
    link.ariaCurrent = link.getAttribute("href") === `#/${section}` ? "page" : null;
  }
  shownAddress = location.hash;
  const own = ++newestDraw;
  const content = await (async () => page(decodeURIComponent(id ?? "")))().catch(failure);
  return own === newestDraw ? content : undefined;
}

/** @type {(error: import("../../common/request.js").RequestError) => Child[]} */
function failure(error) {
  if (error.status === 401) return [signIn(arrive)];
  return [emptyState("This page cannot be shown", error.message, h("br"), h("br"), action("Try again", arrive))];
}

async function arrive() {
  if (location.hash.startsWith("#token=")) {
    token.set(decodeURIComponent(location.hash.slice("#token=".length)));
    history.replaceState(null, "", "#/");
  }
  const content = await draw();
  if (!content) return;
  fill(find("main"), content);
  document.title = [find("h1")?.textContent, "agentrp-proxy"].filter(Boolean).join(" · ");
  (find("main [autofocus]") ?? find("main")).focus({ preventScroll: true });
  scrollTo(0, 0);
}

/** Draws the current page afresh, and keeps the reader's place in it. */
export async function refresh() {
  if (!(await mayLeave())) return;
  const content = await draw();
  if (content) refill(find("main"), content);
}

/** Draws the current page afresh if it lists what an import adds. */
export async function refreshLists() {
  if (["#/library", "#/profiles"].includes(location.hash)) await refresh();
}

/**
 * Gives a way to leave the current page, without a question, for one that takes its place in the history. It is taken
 * before a request and used after it, and does nothing if the reader has gone elsewhere meanwhile.
 * @returns {(address: string) => Promise<void>}
 */
export function pageExit() {
  const start = location.hash;
  return async (address) => {
    if (location.hash !== start) return;
    forgetChanges();
    history.replaceState(null, "", address);
    await arrive();
  };
}

/** @param {typeof routes} table */
export function startRouter(table) {
  routes = table;
  addEventListener("hashchange", async () => {
    if (await mayLeave()) arrive();
    else history.pushState(null, "", shownAddress);
  });
  arrive();
}
