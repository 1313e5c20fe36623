// The page that a link shows once it leads to no story.

import { fill, h } from "../common/dom.js";
import { RequestError } from "../common/request.js";
import { onLanguageChange, t } from "../common/words.js";

/** @type {(error: unknown) => boolean} Returns whether the proxy has said that the page's link does not work. */
export const isDeadLink = (error) => error instanceof RequestError && error.code === "dead_link";

/** @param {string[]} unsent */
function draw(unsent) {
  const causes = [t("frames-dead-link-key"), t("frames-dead-link-deleted"), t("frames-dead-link-incomplete")];
  const explanation = h(
    "main",
    {},
    h("h1", {}, t("frames-dead-link-title")),
    h("p", {}, t("frames-dead-link-causes")),
    h("ul", {}, ...causes.map((cause) => h("li", {}, cause))),
    h("p", { class: "advice" }, t("frames-dead-link-advice")),
    unsent.length > 0 && h("h2", {}, t("frames-dead-link-unsent")),
    unsent.map((text) => h("blockquote", {}, text)),
  );
  fill(document.body, explanation);
  document.title = t("frames-dead-link-title");
}

/** Replaces all that the page shows, apart from what the player was writing. */
export function showDeadLink() {
  const unsent = [...document.querySelectorAll("textarea")].map(({ value }) => value.trim()).filter(Boolean);
  document.body.className = "dead-link";
  draw(unsent);
  onLanguageChange(() => draw(unsent));
}
