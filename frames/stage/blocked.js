// The origins that frames were refused, which wait for approval in the console.

import { fill, find, h } from "../common/dom.js";
import { t } from "../common/words.js";
import { story } from "./story.js";

/** @typedef {{script?: string, name: string, resourceClass: import("./schemas.d.ts").ResourceClass, origin: string}} GrantRequest */

const MAX_REPORTS = 64;
/** @type {Map<string, GrantRequest>} */
const waiting = new Map();
/** @type {Set<string>} What the proxy has been told, under which grants. */
const reported = new Set();

/** @type {(request: GrantRequest) => boolean} */
function isSettled({ script, resourceClass, origin }) {
  const policy = script ? story.view.scripts.find(({ key }) => key === script)?.policy : story.view.policy;
  return !policy || policy.isCompatibilityMode || policy.origins[resourceClass].includes(origin);
}

/** Lists what is still waiting. */
export function updateBlocked() {
  for (const [key, request] of waiting) {
    if (isSettled(request)) waiting.delete(key);
  }
  const items = [...waiting.values()].map(({ script, name, resourceClass, origin }) => {
    const what = t(`story-class-${resourceClass}`);
    const purpose = script ? t("story-request-of-script", { what, name }) : t("story-request-of-card", { what });
    return h("li", {}, h("span", {}, origin), h("span", { class: "muted" }, purpose));
  });
  fill(find("#requests ul"), items);
  find("#requests").hidden = items.length === 0;
}

/** @type {import("./frame.js").Handler<"blocked">} Has the console offer a grant for what a frame was refused. */
export async function noteBlocked({ plan }, details) {
  const { script, name, policy } = plan;
  const resourceClass = details.class;
  const url = new URL(details.url);
  const isForNothing = url.protocol !== "https:" || (script && ["script", "connect"].includes(resourceClass));
  // A browser names the address that was asked for, and not the one that it led to. The proxy follows it to find out.
  const isRedirect = policy.origins[resourceClass].includes(url.origin);
  const report = JSON.stringify([script, resourceClass, isRedirect ? [url, policy] : url.origin]);
  if (isForNothing || reported.has(report) || reported.size >= MAX_REPORTS) return;
  reported.add(report);
  const wanted = { script, class: resourceClass };
  const origin = isRedirect ? (await story.run("redirected", { ...wanted, url: url.href })).origin : url.origin;
  if (!origin) return;
  if (!isRedirect) await story.run("blocked", { ...wanted, origin });
  const request = { script, name, resourceClass, origin };
  waiting.set(JSON.stringify(request), request);
  updateBlocked();
}
