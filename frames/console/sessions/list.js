// The list of Sessions, and searching their text.

import { emptyState, h } from "../../common/dom.js";
import { path } from "../shell/api.js";
import { isPlayer } from "../shell/role.js";
import { linkButton } from "../widgets/buttons.js";
import { when } from "../widgets/format.js";
import { heading, note } from "../widgets/layout.js";
import { searchedList } from "../widgets/searched-list.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {(session: Dict) => HTMLElement} */
const line = ({ id, title, profile, player, used_ms: used, preview, found }) =>
  h(
    "a",
    { class: "line", href: path`#/sessions/${id}` },
    h(
      "div",
      { class: "row" },
      h("strong", { class: "grow clip" }, title || profile),
      h("span", { class: "muted" }, when(used)),
    ),
    h(
      "div",
      { class: "muted clip" },
      !isPlayer && player && `${player} · `,
      title && `${profile} · `,
      found ? [found.before, h("mark", {}, found.match), found.after] : preview,
    ),
  );

/** @type {import("../shell/router.js").Page} Of one profile, or of all. */
export async function sessionsPage(profile) {
  const { search, results } = await searchedList({
    label: "Search titles and text",
    route: "sessions",
    filters: { profile },
    draw: line,
    whenEmpty: emptyState("No Sessions yet", "Press Play on a card, or pick it as the model in your chat client."),
    advice: "Try a word that was said, or a title.",
  });
  return [
    heading(
      profile ? `Sessions of ${profile}` : "Sessions",
      search,
      profile && linkButton("All Sessions", "#/sessions"),
    ),
    note("A Session is one story, with every branch that a regenerate or an edit made."),
    results,
  ];
}
