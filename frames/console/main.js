// The console: signing in, and showing the page that the address names.

import { emptyState, fill, find, h } from "../common/dom.js";
import { token } from "./api.js";
import { itemPage } from "./item.js";
import { libraryPage } from "./library.js";
import { profilePage, profilesPage } from "./profiles.js";
import { sessionPage, sessionsPage } from "./sessions.js";
import { acceptDrops } from "./uploads.js";
import { action, field, panel } from "./widgets.js";

/** @type {Record<string, ((id: string) => Promise<import("../common/dom.js").Child[]>)[]>} Each section's list, then one of its things. */
const SECTIONS = {
  library: [libraryPage, itemPage],
  profiles: [profilesPage, profilePage],
  sessions: [sessionsPage, sessionPage],
};
let shown = 0;

function signIn() {
  const input = h("input", { type: "password", required: true, autocomplete: "off" });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    token.set(input.value);
    show();
  };
  const advice = h(
    "p",
    { class: "muted" },
    "Open the link that the proxy printed when it started, or paste the token from the file admin-token in its data folder.",
  );
  const refusal = token.get() && h("p", { class: "error" }, "That token was not accepted.");
  return panel(
    "Sign in",
    advice,
    refusal,
    h(
      "form",
      { class: "stack", onsubmit },
      field("Admin token", input),
      h("div", {}, h("button", { class: "primary" }, "Sign in")),
    ),
  );
}

async function show() {
  if (location.hash.startsWith("#token=")) {
    token.set(decodeURIComponent(location.hash.slice("#token=".length)));
    history.replaceState(null, "", "#/library");
  }
  const [, named, id] = location.hash.split("/");
  const section = Object.hasOwn(SECTIONS, named) ? named : "library";
  document
    .querySelectorAll("nav a")
    .forEach((link) => (link.ariaCurrent = link.getAttribute("href") === `#/${section}` ? "page" : null));
  const turn = ++shown;
  const failed = (/** @type {import("../common/request.js").RequestError} */ error) =>
    error.status === 401
      ? [signIn()]
      : [emptyState("This page cannot be shown", error.message, h("br"), h("br"), action("Try again", show))];
  const content = await SECTIONS[section][id === undefined ? 0 : 1](decodeURIComponent(id ?? "")).catch(failed);
  if (turn === shown) fill(find("main"), content);
}

addEventListener("hashchange", () => show().then(() => (find("main").focus({ preventScroll: true }), scrollTo(0, 0))));
acceptDrops(() => (["", "#/library"].includes(location.hash) ? show() : undefined));
show();
