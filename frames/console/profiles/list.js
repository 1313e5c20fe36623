// The list of profiles.

import { emptyState, h } from "../../common/dom.js";
import { path } from "../shell/api.js";
import { isPlayer } from "../shell/role.js";
import { linkButton } from "../widgets/buttons.js";
import { count } from "../widgets/format.js";
import { heading, note } from "../widgets/layout.js";
import { searchedList } from "../widgets/searched-list.js";
import { playButton } from "./play.js";

/** @typedef {import("../shell/api.js").Dict} Dict */

/** @type {(profile: Dict) => HTMLElement} */
function line({ name, card, members, preset, books, persona }) {
  const played = card ? `plays ${card}` : "no card";
  const facts = [
    members.length > 0 ? `a group of ${members.length}` : card !== name && played,
    preset && `preset ${preset}`,
    books.length > 0 && count(books.length, "world book"),
    persona.name && `as ${persona.name}`,
  ];
  const caption = [
    h("strong", { class: "clip" }, name),
    h("span", { class: "muted clip" }, facts.filter(Boolean).join(" · ")),
  ];
  const link = h("a", { class: "grow", href: path`#/profiles/${name}` }, caption);
  return h("div", { class: "line row" }, link, playButton(name, { ariaLabel: `Play ${name}` }));
}

/** @type {import("../shell/router.js").Page} */
export async function profilesPage() {
  const { search, results } = await searchedList({
    label: "Search profiles",
    route: "profiles",
    draw: line,
    whenEmpty: emptyState("No profiles yet", "Every card that you add to the library gets one."),
    advice: "Try a profile's name, or its card's.",
  });
  return [
    heading(
      "Profiles",
      search,
      !isPlayer && linkButton("Defaults", "#/defaults"),
      linkButton("New group", "#/new-group"),
      linkButton("New profile", "#/new-profile", "primary"),
    ),
    note(
      "A profile is a card with the preset, books, persona and settings to play it with. Your chat client lists it as a model.",
    ),
    results,
  ];
}
