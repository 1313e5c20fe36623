// The words of index.html.

import { find } from "../common/dom.js";
import { t } from "../common/words.js";
import { icon, relabel } from "./icons.js";
import { labelChoices } from "./side.js";

find("#toggle").prepend(icon("details"));
find("#latest").prepend(icon("latest"));

/** Words the page's own elements in its language. */
export function labelPage() {
  // A dead link leaves nothing to word.
  if (!find("#input")) return;
  const texts = {
    "#connection": t("story-reconnecting"),
    "#state > summary": t("story-state"),
    "#scripts > summary": t("story-scripts"),
    "#requests > summary": t("story-requests"),
    "#requests > p": t("story-requests-advice"),
    "[for=tracker]": t("game-tracker"),
    "[for=choice-count]": t("game-choice-count-label"),
    "[for=language]": t("story-language"),
    "[for=picture]": t("story-picture"),
  };
  const labels = {
    "#scroller": t("story-story"),
    "#members": t("story-members"),
    "#tools": t("game-tools"),
    "#input": t("story-your-message"),
    "#side": t("story-details"),
  };
  for (const [selector, text] of Object.entries(texts)) find(selector).textContent = text;
  for (const [selector, label] of Object.entries(labels)) find(selector).ariaLabel = label;
  find("#input").placeholder = t("story-placeholder");
  relabel(find("#toggle"), t("story-details"));
  relabel(find("#latest"), t("story-latest"));
  labelChoices();
}
